"""Impurity importance, the score of the top k features, and the search of subsets."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from castwise.data.names import counted
from castwise.report.labels import METRIC_LABELS, metric_label, model_label
from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, GREY, VERMILION, fit, stacked
from castwise.wording import joined, number

MOST_BARS = 12


def _shown_metrics(sheet: Sheet) -> list[str]:
    return ["average_precision", "brier"] if sheet.task.is_classification else ["r2", "mae"]


def _importance(ax: Axes, table: pd.DataFrame) -> None:
    ax.barh(range(len(table)), table["importance"], color=BLUE)
    ax.hlines(range(len(table)), table["lowest"], table["highest"], color="k", linewidth=1)
    ax.set_yticks(range(len(table)), [fit(name, 40, 1) for name in table["feature"]])
    ax.set(xlabel="Impurity importance (lines: range over folds)", ylim=(len(table) - 0.4, -0.6))


def _curve(ax: Axes, scores: pd.DataFrame) -> None:
    top, winner = scores[scores["choice"] == "top_k"], scores[scores["choice"] == "winner"]
    places = np.arange(len(top))
    ax.vlines(places, top["low"], top["high"], color=BLUE, linewidth=1)
    ax.plot(places, top["value"], "o-", color=BLUE, markersize=4)
    ax.vlines(len(top) + 0.5, winner["low"], winner["high"], color=VERMILION, linewidth=1)
    ax.plot(len(top) + 0.5, winner["value"].iloc[0], "D", color=VERMILION, markersize=5)
    ax.axhline(top["no_skill"].iloc[0], color=GREY, linestyle="--", linewidth=1)
    ax.set_xticks([*places, len(top) + 0.5], [*map(str, top["size"]), "Search"])


def _search(ax: Axes, searched: pd.DataFrame, metric: str) -> None:
    places = searched["size"] + np.random.default_rng(0).uniform(-0.15, 0.15, len(searched))
    ax.scatter(places, searched[metric], 12, GREY, alpha=0.6, linewidths=0)
    ax.plot(places.iloc[0], searched[metric].iloc[0], "D", color=VERMILION, markersize=5)
    ax.set_xticks(searched["size"].unique())


def draw(sheet: Sheet) -> Figure:
    importance, scores = sheet["impurity_importance"].head(MOST_BARS), sheet["subset_scores"]
    heights = [0.7 + 0.16 * len(importance), 4.2]
    figure, (top, bottom) = stacked(heights)
    _importance(top.subplots(), importance)
    axes = bottom.subplots(2, 2, sharex="col", sharey="row")
    for (left, right), metric in zip(axes, _shown_metrics(sheet), strict=True):
        _curve(left, scores[scores["metric"] == metric])
        _search(right, sheet["subset_search"], metric)
        left.set_ylabel(metric_label(metric, sheet.task))
    axes[0, 0].set_title("On folds that did not choose the columns")
    axes[0, 1].set_title("As the search saw them (flatters the best)")
    axes[1, 0].set_xlabel("Most important columns used")
    axes[1, 1].set_xlabel("Columns in the subset")
    return figure


def _searched(found: dict[str, Any]) -> str:
    if found["possible"] > found["cap"]:
        return f"A greedy search (the {found['possible']:,} subsets exceed the cap of {found['cap']:,})"
    return f"A full search of {counted(found['possible'], 'subset')}"


def _against_all(gain: dict[str, float]) -> str:
    if gain["gain_low"] > 0:
        return "better than"
    return "worse than" if gain["gain_high"] < 0 else "not clearly better or worse than"


def describe(sheet: Sheet) -> str:
    found, best, metric = sheet["subsets"], sheet["subset_search"].iloc[0], _shown_metrics(sheet)[0]
    scores = sheet["subset_scores"].query("metric == @metric")
    winner = scores[scores["choice"] == "winner"].iloc[0]
    steady = sheet["impurity_importance"].query("share_of_winners >= 0.75")["feature"].tolist()
    return (
        f"{_searched(found)}, each on {counted(found['repeats'], 'hold-out')} ({model_label(found['model'])}), picks "
        f"{joined(found['winner'])} (orange), at {METRIC_LABELS[metric]} {number(best[metric], 2)}. Redone inside each "
        f"fold, it picked the same in {best['folds_won']} of {found['folds']}"
        f"{f', and kept {joined(steady)} in at least three quarters' if steady else ''}. The score to quote is that of "
        f"those picks on their held-out rows: {number(winner['value'], 2)} ({number(winner['low'], 2)} to "
        f"{number(winner['high'], 2)}). By squared error that is {_against_all(found['against_all'])} all columns, "
        f"which score {number(scores['value'].iloc[-1], 2)}. Bars are 95% intervals; dashes mark no skill."
    )
