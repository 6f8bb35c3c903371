"""Decisions and scores with and without oversampling, and whether it helped."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from castwise.report.figures.decisions import counts_of, draw_confusion
from castwise.report.labels import METHOD_LABELS, METRIC_LABELS, PROCEDURE_LABELS, decision_metrics
from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, GREEN, GREY, ORANGE, VERMILION, stacked

MARKS = {"none": (BLUE, "o"), "class_weights": (GREEN, "s"), "smote": (ORANGE, "D"), "ctgan": (VERMILION, "^")}
# One score for the decisions and one for the ranking, fixed so that none is picked for its result.
JUDGED_ON = {"f1": "F1", "average_precision": "average precision"}


def _by_method(sheet: Sheet) -> dict[str, pd.DataFrame]:
    """The whole procedure's scores. The method that the others are paired with comes first."""
    table = sheet["oversampling"]
    found = dict(list(table[table["model"].isin(list(PROCEDURE_LABELS))].groupby("method", sort=False)))
    return {method: found[method].set_index("metric") for method in sorted(found, key=lambda name: name != "none")}


def _intervals(ax: Axes, rows: pd.DataFrame, columns: list[str], method: str, shift: float) -> None:
    (colour, marker), places = MARKS[method], np.arange(len(rows)) + shift
    ax.hlines(places, rows[columns[1]], rows[columns[2]], color=colour, linewidth=1)
    ax.scatter(rows[columns[0]], places, 16, colour, marker=marker, zorder=3, label=METHOD_LABELS[method])


def draw(sheet: Sheet) -> Figure:
    methods, metrics = _by_method(sheet), [*decision_metrics(sheet.task), "average_precision"]
    heights = [2.3 + 0.5 * (len(sheet.task.classes) > 3), 3.2]
    figure, (top, bottom) = stacked(heights)
    for ax, method in zip(top.subplots(1, len(methods), sharey=True), methods, strict=True):
        draw_confusion(ax, counts_of(sheet["confusion"], method), sheet.task.classes)
        ax.set(title=METHOD_LABELS[method], aspect="auto")
        ax.label_outer()
        for count in ax.texts if len(sheet.task.classes) > 3 else []:
            count.set_fontsize(5)
    left, right = bottom.subplots(1, 2, sharey=True)
    for number, (method, rows) in enumerate(methods.items()):
        shift = 0.18 * (number - (len(methods) - 1) / 2)
        _intervals(left, rows.loc[metrics], ["value", "low", "high"], method, shift)
        if number:
            _intervals(right, rows.loc[metrics], ["gain", "gain_low", "gain_high"], method, shift)
    left.set_yticks(range(len(metrics)), [METRIC_LABELS[name] for name in metrics])
    left.set(xlabel="Score on held-out rows", ylim=(len(metrics) - 0.5, -0.5))
    right.axvline(0, color=GREY, linestyle="--", linewidth=1)
    right.set_xlabel(f"Paired gain on: {METHOD_LABELS[next(iter(methods))]}")
    right.locator_params("x", nbins=5)
    bottom.legend(*left.get_legend_handles_labels(), loc="outside upper center", ncols=len(methods))
    return figure


def _verdict(rows: pd.DataFrame) -> str:
    clear = {"helped": rows.index[rows["gain_low"] > 0], "did harm": rows.index[rows["gain_high"] < 0]}
    if whole := next((verb for verb, names in clear.items() if len(names) == len(rows)), None):
        return whole
    parts = [f"{verb} on {name}" for verb, names in clear.items() for name in names]
    return f"{parts[0]} only" if len(parts) == 1 else " and ".join(parts) or "made no clear difference"


def _judge(method: str, scores: pd.DataFrame) -> str:
    rows = scores.loc[list(JUDGED_ON)].rename(JUDGED_ON)
    gains = ", ".join(
        f"{name} {row['gain']:+.3f} ({row['gain_low']:+.3f} to {row['gain_high']:+.3f})"
        for name, row in rows.iterrows()
    )
    return f"{METHOD_LABELS[method]} {_verdict(rows)}: {gains.replace('-', '−')}."


def describe(sheet: Sheet) -> str:
    methods = _by_method(sheet)
    reference, *others = methods
    own_first = [method for method in sheet["confusion"]["method"].unique() if method in others]
    return (
        f"{' '.join(_judge(method, methods[method]) for method in own_first)} These are gains on "
        f"“{METHOD_LABELS[reference]}” for the same held-out rows, with paired 95% intervals. Each method has its own "
        "calibration and threshold, set on real training rows."
    )
