"""Scores under row weights. A bootstrap resample is a row of counts, so all resamples are scored at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from castwise.task import Task


@dataclass(frozen=True)
class Outcome:
    """True labels beside a model's predictions and the labels that it decided on."""

    task: Task
    y: np.ndarray
    predictions: np.ndarray
    decisions: np.ndarray

    @cached_property
    def rankings(self) -> list["Ranking"]:
        """Of each class against the rest."""
        return list(map(Ranking, self.task.ideal(self.y).T, self.predictions.T))


@dataclass(frozen=True)
class Metric:
    compute: Callable[[Outcome, np.ndarray], np.ndarray]  # weights (resamples, rows) -> (resamples,)
    sign: int = 1  # 1 if higher is better
    ranks_only: bool = False


def _ratio(top: np.ndarray, bottom: np.ndarray, otherwise: float = np.nan) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(np.shape(top), otherwise), where=bottom > 0)


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ values.astype(float) / weights.sum(axis=1)


def _mean_of_defined(per_class: list[np.ndarray]) -> np.ndarray:
    stacked = np.array(per_class)
    return _ratio(np.nansum(stacked, axis=0), np.isfinite(stacked).sum(axis=0))


def _running_totals(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Column k holds the weight of the first k of these rows."""
    totals = np.zeros((len(weights), len(rows) + 1))
    np.cumsum(weights.take(rows, axis=1), axis=1, out=totals[:, 1:])
    return totals


class Ranking:
    """The positive and the negative rows from the highest score down, sorted once for all resamples."""

    def __init__(self, truth: np.ndarray, scores: np.ndarray) -> None:
        order = np.argsort(-scores)
        self.positives, self.negatives = order[truth[order] > 0], order[truth[order] == 0]
        own, others = -scores[self.positives], -scores[self.negatives]
        # For each positive row, how many rows score higher than it does, or at least as high.
        self.positives_as_high = np.searchsorted(own, own, "right")
        self.negatives_higher = np.searchsorted(others, own, "left")
        self.negatives_as_high = np.searchsorted(others, own, "right")

    def average_precision(self, weights: np.ndarray) -> np.ndarray:
        hits = _running_totals(weights, self.positives).take(self.positives_as_high, axis=1)
        false = _running_totals(weights, self.negatives).take(self.negatives_as_high, axis=1)
        own = weights.take(self.positives, axis=1)
        return _ratio((own * _ratio(hits, hits + false, 0.0)).sum(axis=1), own.sum(axis=1))

    def roc_auc(self, weights: np.ndarray) -> np.ndarray:
        own, false = weights.take(self.positives, axis=1), _running_totals(weights, self.negatives)
        ahead = (false.take(self.negatives_higher, axis=1) + false.take(self.negatives_as_high, axis=1)) / 2
        return 1 - _ratio((own * ahead).sum(axis=1), own.sum(axis=1) * false[:, -1])


def _ranking(curve_score: Callable[[Ranking, np.ndarray], np.ndarray]) -> Metric:
    def one_against_rest(outcome: Outcome, weights: np.ndarray) -> np.ndarray:
        return _mean_of_defined([curve_score(ranking, weights) for ranking in outcome.rankings])

    return Metric(one_against_rest, ranks_only=True)


def _per_class(score: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray], binary: tuple[int, ...]) -> Metric:
    """Averages `score(hits, actual, called)` over all classes, or over those named for a binary task."""

    def averaged(outcome: Outcome, weights: np.ndarray) -> np.ndarray:
        labels = binary if outcome.task.kind == "binary" else range(outcome.task.width)
        sides = [(outcome.y == label, outcome.decisions == label) for label in labels]
        return _mean_of_defined([score(*np.array([a & c, a, c], dtype=float) @ weights.T) for a, c in sides])

    return Metric(averaged)


def _recall(hits: np.ndarray, actual: np.ndarray, called: np.ndarray) -> np.ndarray:
    return _ratio(hits, actual)


def _squared_error(outcome: Outcome, weights: np.ndarray) -> np.ndarray:
    return _mean(outcome.task.squared_error(outcome.y, outcome.predictions), weights)


def _r2(outcome: Outcome, weights: np.ndarray) -> np.ndarray:
    centred = outcome.y - outcome.y.mean()
    variance = _mean(centred**2, weights) - _mean(centred, weights) ** 2
    return 1 - _ratio(_squared_error(outcome, weights), variance * (variance > 1e-12 * centred.var()))


CLASSIFICATION = {
    "average_precision": _ranking(Ranking.average_precision),
    "roc_auc": _ranking(Ranking.roc_auc),
    "brier": Metric(_squared_error, sign=-1),
    "accuracy": Metric(lambda outcome, weights: _mean(outcome.y == outcome.decisions, weights)),
    "precision": _per_class(lambda hits, actual, called: _ratio(hits, called, 0.0), binary=(1,)),
    "recall": _per_class(_recall, binary=(1,)),
    "f1": _per_class(lambda hits, actual, called: _ratio(2 * hits, actual + called), binary=(1,)),
    "macro_recall": _per_class(_recall, binary=(0, 1)),
}
METRICS = {
    "binary": {**CLASSIFICATION, "specificity": _per_class(_recall, binary=(0,))},
    "multiclass": {name: metric for name, metric in CLASSIFICATION.items() if name != "recall"},
    "regression": {
        "mae": Metric(lambda outcome, weights: _mean(np.abs(outcome.y - outcome.predictions[:, 0]), weights), sign=-1),
        "rmse": Metric(lambda outcome, weights: np.sqrt(_squared_error(outcome, weights)), sign=-1),
        "r2": Metric(_r2),
    },
}


def objective_for(task: Task, wanted: str | None) -> str:
    """The wanted metric if it suits the task, so that any preset works on any target."""
    if wanted in METRICS[task.kind]:
        return str(wanted)
    return "brier" if task.is_classification else "rmse"


def score(name: str, outcome: Outcome) -> float:
    """One metric on the rows as they are; NaN where it is undefined."""
    return float(METRICS[outcome.task.kind][name].compute(outcome, np.ones((1, len(outcome.y))))[0])


def score_all(outcome: Outcome) -> dict[str, float]:
    return {name: score(name, outcome) for name in METRICS[outcome.task.kind]}


def no_skill(name: str, baseline: Outcome, weights: np.ndarray) -> np.ndarray:
    """The level to beat, given the outcome of predicting each training set's mean.

    Pooled over folds, those means rank rows worse than chance, so ranking metrics get one constant instead.
    """
    metric = METRICS[baseline.task.kind][name]
    if metric.ranks_only:
        baseline = Outcome(baseline.task, baseline.y, np.zeros_like(baseline.predictions), baseline.decisions)
    return metric.compute(baseline, weights)
