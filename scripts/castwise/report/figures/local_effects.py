"""Accumulated local effects of the main drivers."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from castwise.explain.shapes import spans_decades
from castwise.report.effects import notice, prediction_label
from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, PALE, WIDTH, fit, panels
from castwise.wording import number, quantity

NOTHING = "No column varies enough to follow its effect."


def _effect(ax: Axes, rows: pd.DataFrame) -> None:
    ax.axhline(0, color=PALE, linewidth=1, zorder=0)
    if rows["value"].notna().all():
        ax.fill_between(rows["value"], rows["low"], rows["high"], color=BLUE, alpha=0.2, linewidth=0)
        ax.plot(rows["value"], rows["effect"], ".-", color=BLUE, markersize=4)
        if spans_decades(rows["value"].to_numpy()):
            ax.set_xscale("log")
            ax.xaxis.set_major_formatter(lambda value, _: number(value))
            ax.minorticks_off()
            ax.locator_params("x", numticks=4)
        else:
            ax.locator_params("x", nbins=4)
        return
    ax.vlines(range(len(rows)), rows["low"], rows["high"], color=BLUE, alpha=0.3, linewidth=5)
    ax.plot(range(len(rows)), rows["effect"], "o", color=BLUE, markersize=4)
    ax.set_xticks(range(len(rows)), [fit(level, 14, 1) for level in rows["level"]], rotation=45, ha="right")
    ax.set_xlim(-0.5, len(rows) - 0.5)


def draw(sheet: Sheet) -> Figure:
    effects = sheet["local_effects"].groupby("feature", sort=False)
    if not len(effects):
        return notice(NOTHING)
    figure, axes = panels(len(effects), height=2.3, width=WIDTH if len(effects) > 1 else WIDTH / 2, sharey=True)
    for at, (ax, (name, rows)) in enumerate(zip(axes, effects, strict=True)):
        _effect(ax, rows)
        ax.set_xlabel(fit(sheet.schema[name].label, 30))
        if at % 3 == 0 or sheet.task.kind == "multiclass":
            ax.set_ylabel(fit(f"Change in {prediction_label(sheet.task, rows['outcome'].iloc[0])}", 18, 3))
    return figure


def describe(sheet: Sheet) -> str:
    if sheet["local_effects"].empty:
        return NOTHING
    spans = sheet["local_effects"].groupby("feature", sort=False)["effect"].agg(np.ptp)
    in_points = f"{number(100 * spans.max(), 2)} percentage points"
    return (
        f"Of these columns, {spans.idxmax()} moves the prediction furthest: by "
        f"{in_points if sheet.task.is_classification else quantity(spans.max(), sheet.task.unit)} over its range. "
        "Each curve adds up small moves of real rows, so it holds when columns are correlated. Shading is the range "
        "over the refits."
    )
