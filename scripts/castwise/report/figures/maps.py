"""The prediction over pairs of columns."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure

from castwise.report.effects import notice, prediction_label
from castwise.report.sheet import Sheet
from castwise.report.style import PALE, WIDTH, fit, panels
from castwise.wording import joined, number, quantity

NOTHING = "No two columns of numbers vary together, so there is no map."
COLOURS = "viridis"  # has no grey, which marks the lack of data


def _held(sheet: Sheet, view: dict[str, Any]) -> str:
    return joined(
        [
            f"{name} = {value if isinstance(value, str) else quantity(value, sheet.schema[name].unit)}"
            for name, value in view["fixed"].items()
        ]
    )


def _map(ax: Axes, cells: pd.DataFrame, points: pd.DataFrame, label: str, is_probability: bool) -> None:
    x, y = cells["x"].unique(), cells["y"].unique()
    prediction, has_data = (cells[name].to_numpy().reshape(len(y), len(x)) for name in ("prediction", "has_data"))
    scale = Normalize(0, 1) if is_probability else Normalize(prediction[has_data].min(), prediction[has_data].max())
    half_x, half_y = (x[1] - x[0]) / 2, (y[1] - y[0]) / 2
    extent = (x[0] - half_x, x[-1] + half_x, y[0] - half_y, y[-1] + half_y)
    look: dict[str, Any] = {"origin": "lower", "aspect": "auto", "extent": extent, "interpolation": "nearest"}
    image = ax.imshow(prediction, cmap=COLOURS, norm=scale, **look)
    ax.imshow(np.ma.masked_array(prediction, has_data), cmap=ListedColormap([PALE]), alpha=0.9, **look)
    dots: dict[str, Any] = {
        "s": 14 if len(points) < 300 else 5,
        "edgecolors": "white",
        "linewidths": 0.4,
        "clip_on": False,
    }
    ax.scatter(points["x"], points["y"], c=points["observed"], cmap=COLOURS, norm=scale, **dots)
    ax.figure.colorbar(image, ax=ax, label=fit(label, 40), pad=0.02, extend="neither" if is_probability else "both")
    ax.locator_params(nbins=5)


def draw(sheet: Sheet) -> Figure:
    views = sheet["explanation"]["maps"]
    if not views:
        return notice(NOTHING)
    figure, axes = panels(len(views), columns=2, height=3.1, width=WIDTH if len(views) > 1 else 4.2)
    for at, (ax, view) in enumerate(zip(axes, views, strict=True), 1):
        cells, points = (sheet[name][sheet[name]["map"] == at] for name in ("maps", "map_points"))
        _map(ax, cells, points, prediction_label(sheet.task, cells["outcome"].iloc[0]), sheet.task.is_classification)
        ax.set(xlabel=fit(sheet.schema[view["x"]].label), ylabel=fit(sheet.schema[view["y"]].label))
        ax.set_title(fit(_held(sheet, view), 40))
    return figure


def _extremes(sheet: Sheet, cells: pd.DataFrame, view: dict[str, Any]) -> str:
    low, high = (
        f"{number(cell['prediction'])} (at {view['x']} = {number(cell['x'])}, {view['y']} = {number(cell['y'])})"
        for cell in (cells.loc[cells["prediction"].idxmin()], cells.loc[cells["prediction"].idxmax()])
    )
    return f"{prediction_label(sheet.task, cells['outcome'].iloc[0])} runs from {low} to {high}"


def describe(sheet: Sheet) -> str:
    views = sheet["explanation"]["maps"]
    if not views:
        return NOTHING
    supported = sheet["maps"][sheet["maps"]["has_data"]].groupby("map")
    ranges = "; ".join(_extremes(sheet, cells, view) for (_, cells), view in zip(supported, views, strict=True))
    return (
        f"Where there is data, {ranges}. Other columns are at their medians unless a title says otherwise; "
        "the balance and derived columns follow. Dots are rows, coloured by what was observed, and grey areas have "
        "no row nearby."
    )
