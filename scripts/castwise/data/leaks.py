"""Columns that give the target away. Each test asks for more than any real process shows, so strong causes stay."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import lgamma, log

import numpy as np
import pandas as pd

from castwise.data.columns import Column
from castwise.data.names import listed
from castwise.data.outcomes import is_named_as_setting
from castwise.ranks import ranks
from castwise.task import Task

MAX_ROWS = 20_000
_MAX_JOINT_COLUMNS = 600
_EXACT, _COPY, _NEAR_COPY = 0.9998, 0.999, 0.99  # correlation with a measured target
_CLEAR, _SUSPECT = 0.02, 0.06  # errors that remain of those made by guessing the most frequent class
_CHANCE = log(1e-3)  # a pattern likelier than this may be luck


@dataclass(frozen=True)
class Leak:
    code: str
    evidence: str
    is_clear: bool = True


def find_leak(column: Column, labels: np.ndarray, task: Task) -> Leak | None:
    blank = column.blank
    if blank.any() and not column.element and (evidence := _told_by_blanks(blank, labels, task)):
        return Leak("leak_by_blank", evidence)
    values, known_labels = column.floats[~blank], labels[~blank]
    if len(values) < 10 or np.ptp(values) == 0 or np.ptp(known_labels) == 0:
        return None
    if task.is_classification:
        evidence, is_clear = _tells_class(values, known_labels, column.is_numeric)
    else:
        evidence, is_clear = _tells_value(values, known_labels, column.is_numeric)
    if not evidence:
        return None
    # A composition or a setting is known before the result is, however well it sorts the classes.
    if column.element or (task.is_classification and is_named_as_setting(column.name)):
        is_clear = False
    return Leak("leak_by_value" if is_clear else "possible_leak", evidence, is_clear)


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    first, second = first - first.mean(), second - second.mean()
    scale = np.sqrt((first @ first) * (second @ second))
    return float(first @ second / scale) if scale else 0.0


def _log_ways(total: int, chosen: int) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)


def _told_by_blanks(blank: np.ndarray, labels: np.ndarray, task: Task) -> str:
    for side, state in ((~blank, "filled in"), (blank, "blank")):
        size = int(side.sum())
        if not 3 <= size <= len(side) - 3:
            continue
        value = pd.Series(labels[side]).mode()[0]
        has_value = labels == value
        hits, total = int((side & has_value).sum()), int(has_value.sum())
        if _log_ways(total, hits) - _log_ways(len(side), hits) > _CHANCE:
            continue
        # A repair cost may be entered for only some of the cracked casts, but never for a sound one.
        only_there = state == "filled in" and hits >= max(0.98 * size, 0.25 * total, 8) and total <= 0.7 * len(side)
        if only_there or correlation(side, has_value) >= 0.85:
            spelt = task.classes[int(value)] if task.is_classification else f"{value:g}"
            return f"of the {size:,} rows where it is {state}, {hits:,} have the result {spelt}"
    if not task.is_classification and _is_cut_from(blank.astype(float), labels):
        return "it is filled in only on one side of a value of the target"
    return ""


def _tells_value(values: np.ndarray, labels: np.ndarray, is_numeric: bool) -> tuple[str, bool]:
    if is_numeric:
        linear, ordered = abs(correlation(values, labels)), abs(correlation(ranks(values), ranks(labels)))
        # A short series of trials often rises without exception, and one far point can make a line of anything.
        is_long = len(np.unique(values)) >= 30
        is_line = linear >= (_COPY if is_long else _EXACT) and ordered >= 0.95
        is_copy = is_line or (is_long and ordered >= _EXACT)
        if is_copy or min(linear, ordered) >= _NEAR_COPY:
            return f"its correlation with the target is {max(linear, ordered):.4f}", is_copy
    if _is_cut_from(values, labels):
        return "its values are ranges of the target", True
    return "", False


def _is_cut_from(values: np.ndarray, labels: np.ndarray) -> bool:
    """Whether a few levels slice the target like a pass mark. A real cause leaves an overlap or else a gap."""
    if len(values) < 30 or len(np.unique(values)) > 6:
        return False
    ranges = pd.Series(labels).groupby(values).agg(["min", "max", "size"]).sort_values("min")
    gaps = ranges["min"].to_numpy()[1:] - ranges["max"].to_numpy()[:-1]
    distinct = np.unique(labels)
    if not len(gaps) or (gaps <= 0).any() or ranges["size"].min() < 5 or len(distinct) < 10:
        return False
    if (ranges["min"] == ranges["max"]).any():  # `Cracked` beside a crack length that is 0 for the sound
        return True
    # A pass mark lies where values are as dense as elsewhere; two populations thin out where they meet.
    cuts = np.searchsorted(distinct, ranges["min"].to_numpy()[1:])
    low, high = np.maximum(cuts - 4, 0), np.minimum(cuts + 3, len(distinct) - 1)
    steps = (distinct[high] - distinct[low]) / (high - low)
    return bool((steps <= np.diff(distinct).mean() * (1.2 if len(distinct) < 200 else 4)).all())


def _tells_class(values: np.ndarray, labels: np.ndarray, is_numeric: bool) -> tuple[str, bool]:
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    rarer = int(len(labels) - sizes.max())
    if -_log_ways(len(labels), rarer) > _CHANCE:
        return "", False
    levels, position = np.unique(values, return_inverse=True)
    counts = np.bincount(position * len(sizes) + labels, minlength=len(levels) * len(sizes)).reshape(len(levels), -1)
    errors = _errors_of_thresholds(counts) if is_numeric else len(labels)
    if len(levels) <= len(labels) / 4:
        errors = min(errors, int((counts.sum(axis=1) - counts.max(axis=1)).sum() + (counts.sum(axis=1) == 1).sum()))
    if errors > _SUSPECT * rarer:
        return "", False
    # A record of the result has one value for a whole class: no crack, so no length and no defect code.
    marks_a_class = (counts.max(axis=0) >= 0.95 * sizes)[sizes >= 4].any()
    # In a small table a strong cause parts the classes by luck, but it leaves no wide gap between them.
    is_parted = is_numeric and not errors and len(levels) > 10
    has_gap = np.diff(levels)[np.diff(counts.argmax(axis=1)) != 0].min(initial=np.inf) > np.ptp(levels) / 4
    is_clear = errors <= _CLEAR * rarer and (marks_a_class or (is_parted and (rarer >= 60 or has_gap)))
    return f"it alone gives the class in {len(labels) - errors:,} of {len(labels):,} rows", bool(is_clear)


def _errors_of_thresholds(counts: np.ndarray) -> int:
    """`counts` is (ascending values, classes). Classes are lined up by their mean position, and cut apart."""
    sizes = counts.sum(axis=0)
    order = np.argsort(np.arange(len(counts)) @ counts / sizes)
    below = np.vstack([np.zeros_like(sizes), counts.cumsum(axis=0)])
    return int(sum((sizes[low] - below[:, low] + below[:, high]).min() for low, high in pairwise(order)))


def find_joint_leak(columns: Sequence[Column], labels: np.ndarray, task: Task) -> tuple[list[str], str]:
    """Columns of which the target is the exact sum or difference, such as the other columns of a one-hot set."""
    usable = [column for column in columns if not column.element and not column.blank.any()]
    if task.is_classification:
        usable = [column for column in usable if len(np.unique(column.floats)) == 2]
    else:
        usable = [column for column in usable if column.is_numeric]
    if task.kind == "multiclass":
        classes = [flags for flags in task.ideal(labels).T if flags.sum() >= 5]
        marks = [
            column.name for column in usable if any(abs(correlation(column.floats, flags)) > _COPY for flags in classes)
        ]
        return marks, "it marks the rows of one class"
    if not 2 <= len(usable) <= min(len(labels) / 2, _MAX_JOINT_COLUMNS):
        return [], ""
    weights, misses = _whole_weights(np.column_stack([column.floats for column in usable]), labels)
    names = [column.name for column, weight in zip(usable, weights, strict=True) if weight]
    cases = np.bincount(labels).min() if task.is_classification else len(labels)
    if len(names) < 2 or np.abs(weights).max() > 1 or misses > _CLEAR * cases:
        return [], ""
    return names, f"the target follows exactly from {listed(names)} together"


def _whole_weights(matrix: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, int]:
    """The least-squares weights rounded to whole numbers, and how many rows they fail to reproduce."""
    matrix, wanted = matrix - matrix.mean(axis=0), labels - labels.mean()
    scales = np.where((spread := matrix.std(axis=0)) > 0, spread, 1.0)
    standard = matrix / scales
    weights = (np.linalg.lstsq(standard.T @ standard, standard.T @ wanted, rcond=1e-10)[0] / scales).round()
    residuals = wanted - matrix @ weights
    return weights, int((np.abs(residuals - np.median(residuals)) > 1e-6 * wanted.std()).sum())
