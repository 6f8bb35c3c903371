"""SHAP importance, each row's values, and how the ranks hold over refits."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from castwise.report.effects import explained_label, with_unit
from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, GREY, PALE, SKY, VERMILION, WIDTH, fit
from castwise.wording import joined

SWARM_BINS = 60
LEADERS = 3


def _shown(sheet: Sheet) -> pd.DataFrame:
    return sheet["drivers"].head(sheet["explanation"]["top"])


def _bars(ax: Axes, drivers: pd.DataFrame, unit: str) -> None:
    ax.barh(
        range(len(drivers)), drivers["importance"], color=[SKY if lead else BLUE for lead in drivers["counted_with"]]
    )
    ax.plot(drivers["joint_importance"], range(len(drivers)), "D", color=VERMILION, markersize=4)
    ax.set(xlabel=with_unit("Mean |SHAP|", fit(unit, 14, 1)), xlim=(0, None))
    ax.locator_params("x", nbins=3)


def _swarm(ax: Axes, values: pd.DataFrame, names: list[str], unit: str) -> None:
    values = values[values["feature"].isin(names)].sample(frac=1, random_state=0)
    line = values["feature"].map({name: at for at, name in enumerate(names)})
    bins = (values["shap"] / (np.ptp(values["shap"]) or 1) * SWARM_BINS).round()
    place = values.groupby([line, bins]).cumcount()
    offsets = (place + 1) // 2 * (-1) ** place
    heights = line + 0.4 * offsets / offsets.abs().groupby(line).transform("max").clip(lower=4)
    shades = values.groupby("feature")["value"].rank(pct=True)
    look: dict[str, Any] = {"s": 6, "linewidths": 0, "rasterized": True}
    ax.axvline(0, color=PALE, linewidth=1, zorder=0)
    ax.scatter(values["shap"][shades.isna()], heights[shades.isna()], color=GREY, **look)
    dots = ax.scatter(values["shap"], heights, c=shades, cmap="coolwarm", vmin=0, vmax=1, **look)
    scale = ax.figure.colorbar(dots, ax=ax, aspect=4 + 1.6 * len(names), pad=0.01, ticks=[0, 1])
    scale.set_ticklabels(["low", "high"])
    scale.set_label("Value", labelpad=-16)
    ax.set_xlabel(with_unit("SHAP value", fit(unit, 14, 1)))
    ax.locator_params("x", nbins=4)


def _ranks(ax: Axes, stability: pd.DataFrame, names: list[str]) -> None:
    ranks = stability.groupby("feature")["rank"].agg(["min", "median", "max"]).loc[names]
    ax.hlines(range(len(names)), ranks["min"], ranks["max"], color=BLUE)
    ax.plot(ranks["median"], range(len(names)), "o", color=BLUE, markersize=4)
    worst = ranks["max"].max()
    ax.set(xlabel="Rank over refits", xticks=np.unique(np.linspace(1, worst, 4).round()))


def draw(sheet: Sheet) -> Figure:
    drivers, unit = _shown(sheet), sheet["explanation"]["unit"]
    names = labels = drivers["feature"].tolist()
    if sheet.task.kind == "multiclass":
        labels = [
            f"{fit(name, 20, 1)} → {fit(outcome, 11, 1)}"
            for name, outcome in zip(names, drivers["outcome"], strict=True)
        ]
    figure = Figure((WIDTH, 1.0 + 0.23 * len(names)), layout="constrained")
    bars, swarm, ranks = figure.subplots(1, 3, sharey=True, width_ratios=[1.1, 2, 1])
    _bars(bars, drivers, unit)
    _swarm(swarm, sheet["shap_values"], names, unit)
    _ranks(ranks, sheet["rank_stability"], names)
    bars.set(
        yticks=range(len(names)), yticklabels=[fit(label, 34, 1) for label in labels], ylim=(len(names) - 0.4, -0.6)
    )
    for ax in (swarm, ranks):
        ax.tick_params(left=False)
    return figure


def describe(sheet: Sheet) -> str:
    drivers, record = _shown(sheet), sheet["explanation"]
    model = f"The model ({explained_label(record['models'])})"
    if not drivers["importance"].any():
        return f"{model} predicts the same for every row, so no column matters to it."
    leaders = drivers["feature"][drivers["importance"] > 0].head(LEADERS).tolist()
    worst = sheet["rank_stability"].query("feature in @leaders")["rank"].max()
    notes = {
        " Diamonds add in the strongly correlated columns, whose own bars are pale.": any(drivers["counted_with"]),
        " Grey dots are categories or blanks.": sheet["shap_values"]["value"].isna().any(),
        " Dots are for the class after the arrow; bars average all classes.": sheet.task.kind == "multiclass",
    }
    return (
        f"{model} relies most on {joined(leaders)}. In {record['refits']} refits, each without some groups of rows, "
        f"{'none of them falls' if len(leaders) > 1 else 'it never falls'} below rank {worst}. Each dot is one of "
        f"{record['rows']:,} rows; right of zero, the column raises its prediction."
        + "".join(note for note, applies in notes.items() if applies)
    )
