import numpy as np
import pytest
from sklearn import metrics as reference

from castwise.task import Task
from castwise.validation.bootstrap import NO_SKILL, bootstrap, interval, resample_counts
from castwise.validation.metrics import METRICS, Outcome, score

TASKS = {
    "binary": Task("binary", "y", ("a", "b")),
    "multiclass": Task("multiclass", "y", ("a", "b", "c")),
    "regression": Task("regression", "y"),
}


def scikit_scores(outcome):
    y, p, decided = outcome.y, outcome.predictions, outcome.decisions
    if outcome.task.kind == "regression":
        found = {"mae": reference.mean_absolute_error, "rmse": reference.root_mean_squared_error}
        return {name: compute(y, p) for name, compute in (found | {"r2": reference.r2_score}).items()}
    is_binary = outcome.task.kind == "binary"
    average, truth = "binary" if is_binary else "macro", outcome.task.ideal(y)
    scores = {
        "average_precision": reference.average_precision_score(truth, p),
        "roc_auc": reference.roc_auc_score(truth, p),
        "brier": reference.brier_score_loss(y, p),
        "accuracy": reference.accuracy_score(y, decided),
        "precision": reference.precision_score(y, decided, average=average, zero_division=0),
        "f1": reference.f1_score(y, decided, average=average),
        "macro_recall": reference.balanced_accuracy_score(y, decided),
    }
    if is_binary:
        scores["recall"] = reference.recall_score(y, decided)
        scores["specificity"] = reference.recall_score(y, decided, pos_label=0)
    return scores


def outcome_of(task, rows=90):
    random = np.random.default_rng(0)
    if task.kind == "regression":
        y = random.normal(1000, 30, rows)
        predictions = (y + random.normal(0, 20, rows))[:, None]
    else:
        y = random.integers(len(task.classes), size=rows)
        votes = random.integers(1, 4, (rows, len(task.classes))) + np.eye(len(task.classes))[y]  # with many ties
        predictions = (votes / votes.sum(axis=1, keepdims=True))[:, -task.width :]
    return Outcome(task, y, predictions, task.decide(predictions))


def rows_of(outcome, rows):
    return Outcome(outcome.task, outcome.y[rows], outcome.predictions[rows], outcome.decisions[rows])


@pytest.mark.parametrize("kind", TASKS)
@pytest.mark.parametrize("rows_per_unit", [1, 3])
def test_scores_and_intervals_equal_scikit_learns_on_the_same_resamples(kind, rows_per_unit):
    outcome = outcome_of(TASKS[kind])
    rows = np.arange(len(outcome.y))
    draws = bootstrap({"model": outcome}, rows // rows_per_unit, list(METRICS[kind]), 30, seed=1)["model"]
    counts = np.vstack(list(resample_counts(rows // rows_per_unit, 30, seed=1))).astype(int)
    expected = [scikit_scores(rows_of(outcome, np.repeat(rows, drawn))) for drawn in counts]
    assert draws.keys() == expected[0].keys()
    for name, value in scikit_scores(outcome).items():
        low, high = np.percentile([scores[name] for scores in expected], [2.5, 97.5])
        assert interval(draws[name]) == pytest.approx({"value": value, "low": low, "high": high})


def test_units_are_drawn_whole():
    counts = np.vstack(list(resample_counts(np.array([5, 5, 9, 9, 9, 2]), 50, seed=0)))
    assert (counts[:, 0] == counts[:, 1]).all()
    assert (counts[:, [0, 2, 5]].sum(axis=1) == 3).all()


def test_a_ranking_of_one_class_is_undefined():
    assert np.isnan(score("roc_auc", Outcome(TASKS["binary"], np.ones(4), np.full((4, 1), 0.7), np.ones(4))))


def test_the_hot_tearing_papers_folds_give_its_no_skill_levels():
    sizes, cracked = np.array([48, 17, 10, 17, 16]), np.array([21, 8, 2, 13, 11])
    y = np.concatenate([np.arange(size) < count for size, count in zip(sizes, cracked, strict=True)]).astype(int)
    fold = np.repeat(range(5), sizes)
    training_rates = ((55 - cracked) / (108 - sizes))[fold, None]
    baseline = Outcome(TASKS["binary"], y, training_rates, np.zeros(108))
    by_fold = [score("brier", rows_of(baseline, fold == number)) for number in range(5)]
    assert np.round(by_fold, 3).tolist() == [0.263, 0.251, 0.276, 0.272, 0.259]
    pooled = bootstrap({NO_SKILL: baseline}, np.arange(108), ["brier", "average_precision", "roc_auc"], 20, 0)[NO_SKILL]
    assert [round(draws[0], 3) for draws in pooled.values()] == [0.263, 0.509, 0.5]
