"""Samples of a large table keep its rare classes, its rates and its folds."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from castwise.models.fitting import Problem, TrainingSet
from castwise.models.oversampling import Rows
from castwise.models.tuning import FoldFitter
from castwise.samples import sample, sample_labelled
from castwise.schema import Feature, Schema
from castwise.settings import ModelSettings, Tuning
from castwise.task import Task
from castwise.validation.folds import Splitter

TASK, SCHEMA = Task("binary", "Cracked", ("0", "1")), Schema(tuple(map(Feature, "abcd")))


def rare_cracks(seed, rows=60_000):
    """About three in a thousand."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 4))
    return X, (random.random(rows) < expit(1.5 * X[:, 0] - X[:, 1] - 7.3)).astype(int)


def test_only_a_rare_class_changes_the_sample():
    y = np.arange(10_000) % 3
    assert np.array_equal(sample_labelled(y, 600, 0, True), sample(10_000, 600, 0))
    y[:20] = 3
    kept = sample_labelled(y, 600, 0, True)
    assert (len(np.unique(kept)), (y[kept] == 3).sum()) == (600, 20)


@pytest.mark.parametrize("model", ["svm", "random_forest", "warped_linear"])
def test_a_sampled_model_finds_a_rare_event_and_predicts_its_true_rate(model):
    (X, y), (new, truth) = rare_cracks(0), rare_cracks(1, 30_000)
    risks = TrainingSet(Problem(SCHEMA, TASK, row_scale=0.1), X, y).fit(model, {}).predict(new)[:, 0]
    assert roc_auc_score(truth, risks) > 0.82
    assert 0.5 < risks.mean() / y.mean() < 2


def test_synthetic_rows_balance_the_sample_and_not_the_table():
    X, y = rare_cracks(0)
    lacking = len(y) - 2 * y.sum()
    synthetic = Rows(np.resize(X[y == 1], (lacking, 4)), np.ones(lacking, dtype=int))
    fitted = TrainingSet(Problem(SCHEMA, TASK, oversampling="ctgan", row_scale=0.1), X, y, synthetic).fit("qda", {})
    assert fitted.estimator.priors_.tolist() == [0.5, 0.5]


def test_inner_folds_hold_enough_cases_at_their_true_rate():
    _, y = rare_cracks(0)
    inner = y[Splitter(TASK, y, np.arange(len(y)) // 5, 3, 0).k_fold(5)[0].inner_rows]
    assert inner.sum() >= 35
    assert inner.mean() == pytest.approx(y.mean(), rel=0.3)


def test_trials_on_a_sample_see_no_test_label():
    X, y = rare_cracks(0)
    fold = Splitter(TASK, y, np.arange(len(y)) // 5, 3, 0).k_fold(5)[0]

    def scores(labels, rows):
        fitter, tuning = (
            FoldFitter(Problem(SCHEMA, TASK), fold, X, labels),
            Tuning(trials=3, rows=rows, objective="roc_auc"),
        )
        return [trial.score for trial in fitter.tune("logistic", tuning, ModelSettings(), {})[1]]

    flipped = y.copy()
    flipped[fold.test] ^= 1
    assert scores(flipped, 300) == scores(y, 300) != scores(y, 3_000)
    assert min(scores(y, 300)) > 0.8
