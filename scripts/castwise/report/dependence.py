"""The panels that the figures of a close look share."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from castwise.report.effects import with_unit
from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, GREY, PALE, VERMILION, fit
from castwise.wording import joined, number

NOTHING = "The model uses no column of numbers to look at."
INTERACTION_WIDTHS = (0.6, 1, 1)
MOST_BARS = 10
MOST_NAMED_LEVELS = 8


def select(sheet: Sheet, table: str, view: str, feature: str) -> pd.DataFrame:
    rows = sheet[table]
    return rows[(rows["view"] == view) & (rows["feature"] == feature)]


def _coloured(ax: Axes, sheet: Sheet, rows: pd.DataFrame, role: str) -> None:
    other, shades = sheet.schema[rows[role].iloc[0]], rows[f"{role}_value"]
    low, high = (0, len(other.levels) - 1) if other.levels else shades.quantile([0.05, 0.95]).fillna(0)
    ax.scatter(rows["value"][shades.isna()], rows["shap"][shades.isna()], color=GREY, s=7, linewidths=0)
    look: dict[str, Any] = {"cmap": "viridis", "vmin": low, "vmax": high, "s": 7, "linewidths": 0, "rasterized": True}
    dots = ax.scatter(rows["value"], rows["shap"], c=shades, **look)
    scale = ax.figure.colorbar(dots, ax=ax, pad=0.02, label=fit(other.label, 26))
    if other.levels:
        codes = shades.value_counts().index[:MOST_NAMED_LEVELS]
        scale.set_ticks(list(codes), labels=[fit(other.levels[int(code)], 10, 1) for code in codes])


def dependence_panel(ax: Axes, sheet: Sheet, view: str, feature: str, colour_by: str | None = None) -> None:
    """SHAP values against the feature, with each change of sign and its range over the refits."""
    rows = select(sheet, "dependence", view, feature)
    ax.axhline(0, color=GREY, linewidth=0.6, zorder=0)
    if colour_by and rows[colour_by].notna().any():
        _coloured(ax, sheet, rows, colour_by)
    else:
        ax.scatter(rows["value"], rows["shap"], color=BLUE, s=7, alpha=0.6, linewidths=0, rasterized=True)
    for _, turn in select(sheet, "effect_intervals", view, feature).dropna(subset="to").iterrows():
        ax.axvspan(turn["to_low"], turn["to_high"], color=VERMILION, alpha=0.2, linewidth=0)
        ax.axvline(turn["to"], color=VERMILION, linewidth=0.9, linestyle="--")
    label = with_unit("SHAP value", sheet["examination"]["views"][view]["unit"])
    is_for_one_class = sheet.task.kind == "multiclass" and len(rows)
    ax.set_ylabel(fit(f"{label} for {rows['outcome'].iloc[0]}" if is_for_one_class else label, 22))
    ax.set_xlabel(fit(sheet.schema[feature].label, 26))
    ax.locator_params("x", nbins=3 if colour_by else 5)


def sign_changes(sheet: Sheet, view: str, feature: str) -> str:
    turns = select(sheet, "effect_intervals", view, feature)["to"].dropna()
    return f"changes sign at {joined([number(turn) for turn in turns])}" if len(turns) else "no change of sign"


def strengths_panel(ax: Axes, sheet: Sheet, view: str, feature: str) -> None:
    rows = select(sheet, "interactions", view, feature).head(MOST_BARS)
    ax.barh(
        range(len(rows)), rows["times_average"], color=[BLUE if times > 1 else PALE for times in rows["times_average"]]
    )
    ax.axvline(1, color=GREY, linestyle="--", linewidth=1)
    ax.set_yticks(range(len(rows)), [fit(name, 18, 1) for name in rows["other"]], fontsize=7)
    ax.set(xlabel=f"{fit(f'With {feature}', 22, 1)}\n(× its average)", xlim=(0, None))
    ax.invert_yaxis()


def strongest(sheet: Sheet, view: str, feature: str) -> str:
    rows = select(sheet, "interactions", view, feature).head(2)
    named = [f"{row.other} ({row.times_average:.1f} times its average)" for row in rows.itertuples() if row.strength]
    return f"{feature} interacts most with {joined(named)}." if named else f"{feature} interacts with nothing."


def promoting(sheet: Sheet, view: str, feature: str) -> str:
    """The sentences of the promoting intervals; failing those, of the others."""
    rows = select(sheet, "effect_intervals", view, feature)
    return " ".join(rows["sentence"][rows["effect"] == "promotes"].tolist() or rows["sentence"])


def interaction_panels(axes: Iterable[Axes], sheet: Sheet, view: str, feature: str) -> None:
    """On three axes: a feature's interaction strengths, then its SHAP values coloured by the two strongest."""
    bars, first, second = axes
    strengths_panel(bars, sheet, view, feature)
    dependence_panel(first, sheet, view, feature, "partner")
    dependence_panel(second, sheet, view, feature, "second_partner")
    second.set_ylabel("")
