"""Tables of scores from pooled predictions (columns: fold, model, row, decision, p0, p1, ...)."""

from itertools import combinations

import numpy as np
import pandas as pd

from castwise.task import Task
from castwise.validation.bootstrap import NO_SKILL, Draws, interval
from castwise.validation.metrics import METRICS, Outcome, no_skill, score_all

RELIABILITY_BINS = 10
ROWS_PER_BIN = 20


def as_frame(predictions: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(predictions).add_prefix("p")


def as_array(frame: pd.DataFrame) -> np.ndarray:
    return frame.filter(regex=r"^p\d+$").to_numpy()


def outcomes_by(column: str, pooled: pd.DataFrame, task: Task, y: np.ndarray) -> dict[str, Outcome]:
    return {
        str(name): Outcome(task, y[rows["row"]], as_array(rows), rows["decision"].to_numpy())
        for name, rows in pooled.groupby(column, sort=False, observed=True)
    }


def score_and_gain(task: Task, name: str, draws: np.ndarray, reference: np.ndarray) -> dict[str, float]:
    """A score, and its paired gain on a reference (positive is better), each with its interval."""
    gain = interval(METRICS[task.kind][name].sign * (draws - reference))
    return {**interval(draws), "gain": gain["value"], "gain_low": gain["low"], "gain_high": gain["high"]}


def metric_table(task: Task, draws: Draws) -> pd.DataFrame:
    """Each model's scores, the no-skill level, and the gain on it."""
    return pd.DataFrame(
        {
            "model": model,
            "metric": name,
            **score_and_gain(task, name, values, draws[NO_SKILL][name]),
            "no_skill": draws[NO_SKILL][name][0],
        }
        for model, found in draws.items()
        if model != NO_SKILL
        for name, values in found.items()
    )


def difference_table(draws: Draws, names: list[str]) -> pd.DataFrame:
    """The first model's score less the second's, for every pair."""
    return pd.DataFrame(
        {"model": one, "other": other, "metric": name, **interval(draws[one][name] - draws[other][name])}
        for one, other in combinations([model for model in draws if model != NO_SKILL], 2)
        for name in names
    )


def fold_table(pooled: pd.DataFrame, task: Task, y: np.ndarray) -> pd.DataFrame:
    """Each model's scores on each fold and side, with the no-skill levels there."""
    table = []
    for (fold, side), rows in pooled.groupby(["fold", "side"], sort=False, observed=True):
        outcomes = outcomes_by("model", rows, task, y)
        baseline = outcomes.pop(NO_SKILL)
        names = ("average_precision", "brier") if task.is_classification else ("mae", "rmse")
        levels = {f"no_skill_{name}": no_skill(name, baseline, np.ones((1, len(baseline.y))))[0] for name in names}
        table += [
            {"model": model, "fold": fold, "side": side, "rows": len(outcome.y), **score_all(outcome), **levels}
            for model, outcome in outcomes.items()
        ]
    return pd.DataFrame(table)


def confusion_table(outcome: Outcome) -> pd.DataFrame:
    classes = outcome.task.classes
    counts = np.bincount((outcome.y * len(classes) + outcome.decisions).astype(int), minlength=len(classes) ** 2)
    cells = pd.MultiIndex.from_product([classes, classes], names=["actual", "predicted"])
    return pd.Series(counts, cells, name="rows").reset_index()


def reliability_table(outcome: Outcome) -> pd.DataFrame:
    """Predicted against observed rates, in bins of equal size, over every predicted probability."""
    predicted, observed = outcome.predictions.ravel(), outcome.task.ideal(outcome.y).ravel()
    bins = np.array_split(np.argsort(predicted), np.clip(len(predicted) // ROWS_PER_BIN, 2, RELIABILITY_BINS))
    return pd.DataFrame(
        {"predicted": predicted[rows].mean(), "observed": observed[rows].mean(), "rows": len(rows)} for rows in bins
    )
