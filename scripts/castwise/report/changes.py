"""What a data update changed: the rows, the scores, the drivers, and how the earlier model did on the new rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from castwise.report.labels import METRIC_LABELS, headline_metrics
from castwise.task import Task
from castwise.validation.metrics import Outcome, score
from castwise.wording import joined, number

TOP_DRIVERS = 5


@dataclass(frozen=True)
class Run:
    task: Task
    features: pd.DataFrame
    y: np.ndarray
    scores: dict[str, float]
    drivers: list[str]


def _row_keys(run: Run, columns: list[str], with_label: bool) -> pd.Index:
    """Equal for rows that are equal and are the same occurrence, so that a further repeat counts as new."""
    keys = pd.util.hash_pandas_object(run.features[columns], index=False)
    if with_label:
        keys = pd.util.hash_pandas_object(pd.DataFrame({"row": keys, "label": run.task.spell(run.y)}), index=False)
    return pd.MultiIndex.from_arrays([keys, keys.groupby(keys).cumcount()])


def shared_columns(one: Run, other: Run) -> list[str]:
    """Not those that new rows have turned from numbers into labels, or back."""
    both = sorted(set(one.features) & set(other.features))
    return [name for name in both if one.features[name].dtype == other.features[name].dtype]


def _unmatched(run: Run, other: Run, with_label: bool = False) -> np.ndarray:
    shared = shared_columns(run, other)
    return ~_row_keys(run, shared, with_label).isin(_row_keys(other, shared, with_label))


def new_rows(before: Run, now: Run) -> np.ndarray:
    return _unmatched(now, before)


def is_comparable(before: Run, now: Run) -> bool:
    return before.task == now.task and bool(shared_columns(before, now))


def compare(before: Run, now: Run) -> list[str]:
    added, removed = new_rows(before, now).sum(), _unmatched(before, now).sum()
    relabelled = _unmatched(now, before, with_label=True).sum() - added
    sentences = [
        f"Rows: {len(now.y):,}, from {len(before.y):,} ({added:,} new or edited, {removed:,} gone or edited, "
        f"{relabelled:,} with another {now.task.target})."
    ]
    for verb, one, other in (("added", now, before), ("removed", before, now)):
        if names := [name for name in one.features if name not in other.features]:
            sentences.append(f"Columns {verb}: {joined(names)}.")
    moves = [
        f"{METRIC_LABELS[name]} {number(now.scores[name])}, from {number(before.scores[name])}"
        for name in headline_metrics(now.task)
    ]
    was, order = before.drivers[:TOP_DRIVERS], now.drivers[:TOP_DRIVERS]
    drivers = f"keep their order: {joined(order)}" if was == order else f"are {joined(order)}; they were {joined(was)}"
    return [*sentences, f"Scores: {'; '.join(moves)}.", f"The main drivers {drivers}."]


def judge_earlier_model(before: Run, outcome: Outcome) -> str:
    """`outcome` is the earlier model's on the new rows, which it had never seen."""
    names = ["accuracy", "brier"] if outcome.task.is_classification else ["mae", "rmse"]
    found = [f"{METRIC_LABELS[n]} {number(score(n, outcome))} (it expected {number(before.scores[n])})" for n in names]
    return f"On the {len(outcome.y):,} new rows, which it had never seen, the previous model had {joined(found)}."
