"""Order in time: from a column, or from a production log whose neighbouring rows are near copies."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from castwise.data.columns import Column
from castwise.data.dates import ordering_days, ordering_numbers
from castwise.data.kinds import is_named_as_date
from castwise.data.leaks import MAX_ROWS, correlation
from castwise.data.names import listed
from castwise.data.target import Target
from castwise.errors import UserError
from castwise.finding import Finding
from castwise.ranks import ranks

_MIN_ROWS = 40
_DRIFTING = 0.5  # rank correlation of a column with its value one row earlier
_SERIAL = re.compile(r"(\D*)(\d{1,15})")


def _moments(column: Column) -> np.ndarray | None:
    if column.is_numeric:
        return ordering_numbers(column.values, is_named_as_date(column.name))
    levels = list(column.values.categories)
    if column.kind == "date":
        return ordering_days(column.values)
    serials = [serial for serial in map(_SERIAL.fullmatch, levels) if serial]
    if len(serials) == len(levels) and len({serial[1] for serial in serials}) == 1:  # H998, H999, H1000
        numbers = np.array([*(float(serial[2]) for serial in serials), np.nan])[column.values.codes]
        return numbers if serials[0][1] else ordering_numbers(numbers, is_named_as_date(column.name))
    return None


def time_of(column: Column) -> np.ndarray:
    """Sortable floats, NaN where the cell is blank or unreadable."""
    moments = _moments(column)
    if moments is None:
        raise UserError(
            f"time: the order of '{column.name}' is unclear, with values such as "
            f"{listed(list(column.labels.categories), 3)}. Write dates as 2024-01-31, or give a running number."
        )
    return moments


def default_timing(
    features: Sequence[Column], dates: Sequence[Column], target: Target | None, has_groups: bool
) -> tuple[np.ndarray | None, list[Finding]]:
    """The time that folds follow when the user names none: only a production log without groups has one."""
    order, clock = _dated_order(dates)
    is_dated = order is not None
    if order is None:
        if has_groups or not features or (target and _is_sorted_by(target.labels)):
            return None, []
        order = np.arange(len(features[0].values), dtype=float)
    drifting = _drifting_settings(features, order)
    findings = target_drift(target, order, clock) if drifting or is_dated else []
    if not drifting:
        return None, findings
    drift = f"{listed(drifting, 4)} drift from row to row in the order of {clock}"
    if has_groups:
        return None, [Finding("drift", f"{drift}. --time holds out blocks in time.", drifting), *findings]
    message = f"{drift}, so neighbours are near copies and are held out in blocks. --group or --time overrides that."
    return order, [Finding("production_log", message, drifting), *findings]


def _dated_order(dates: Sequence[Column]) -> tuple[np.ndarray | None, str]:
    """The first usable date column. A row without a date takes its neighbour's."""
    for column in dates:
        moments = _moments(column)
        if moments is None or np.isnan(moments).mean() > 0.1:
            continue
        # A time of day orders nothing across days.
        if len(np.unique(moments)) >= 10 and np.nanmax(moments) > 3:
            return pd.Series(moments).ffill().bfill().to_numpy(), f"'{column.name}'"
    return None, "the file"


def _is_sorted_by(labels: np.ndarray) -> bool:
    steps = np.diff(labels.astype(float))
    changes = np.count_nonzero(steps)
    distinct = len(np.unique(labels))
    is_monotonic = max((steps > 0).sum(), (steps < 0).sum()) >= 0.98 * changes
    return bool(is_monotonic or changes <= distinct <= 30)


def _drifting_settings(features: Sequence[Column], time: np.ndarray) -> list[str]:
    """The columns that wander from row to row, if there are enough of them to make neighbours near copies."""
    if len(time) < _MIN_ROWS:
        return []
    order = np.argsort(time, kind="stable")[:MAX_ROWS]
    measured, drifting = 0, []
    for column in features:
        values = column.values[order] if column.is_numeric and column.source == "column" else np.empty(0)
        values = values[~np.isnan(values)]
        if len(values) < _MIN_ROWS or len(np.unique(values)) < 8:
            continue
        measured += 1
        ranked = ranks(values)
        if correlation(ranked[1:], ranked[:-1]) > _DRIFTING and not _is_sorted_by(values):
            drifting.append(column.name)
    return drifting if len(drifting) >= max(2, measured / 4) or len(drifting) >= 8 else []


def target_drift(target: Target | None, time: np.ndarray, clock: str) -> list[Finding]:
    """Compares the first third of the rows with the last."""
    if target is None or len(time) < _MIN_ROWS:
        return []
    task = target.task
    early, _, late = np.array_split(task.ideal(target.labels)[np.argsort(time, kind="stable")], 3)
    spread = np.sqrt((early.var(axis=0) + late.var(axis=0)) / 2)
    shifts = np.abs(late.mean(axis=0) - early.mean(axis=0))
    excess = shifts - spread * max(0.3, 3.5 * np.sqrt(2 / len(late)))
    at = int(excess.argmax())
    if excess[at] <= 0:
        return []
    if task.is_classification:
        what, style = f"The share of '{task.classes[at if task.width > 1 else 1]}' in '{task.target}'", ".0%"
    else:
        what, style = f"The mean of '{task.target}'", ".4g"
    message = (
        f"{what} moves from {early[:, at].mean():{style}} in the first third of {clock} to "
        f"{late[:, at].mean():{style}} in the last. A model of the past may not hold for the next casts."
    )
    return [Finding("drift", message, [task.target])]
