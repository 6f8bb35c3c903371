"""Pearson's r between the numeric columns before screening."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from castwise.report.sheet import Sheet
from castwise.report.style import DIVERGING, WIDTH, fit, panels
from castwise.wording import number

MOST_COLUMNS = 45


def _between_columns(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs[pairs["feature"] < pairs["other"]].dropna(subset="r")


def draw(sheet: Sheet) -> Figure:
    pairs = sheet["correlation"]
    strongest = pairs["r"].abs().where(pairs["feature"] != pairs["other"]).groupby(pairs["feature"], sort=False).max()
    shown = strongest.index[strongest.fillna(0).rank(ascending=False, method="first") <= MOST_COLUMNS]
    pairs = pairs[pairs["feature"].isin(shown) & pairs["other"].isin(shown)]
    r, above = (pairs[column].to_numpy().reshape(len(shown), -1) for column in ("r", "above_limit"))
    size = min(WIDTH, 3.6 + 0.15 * len(shown))
    figure, (ax,) = panels(height=size - 0.7, width=size)
    image = ax.imshow(r, cmap=DIVERGING, vmin=-1, vmax=1, aspect="auto")  # square cells can push names off the edge
    figure.colorbar(image, label="Pearson's r", shrink=0.6)
    for down, across in np.argwhere(above):
        ax.add_patch(Rectangle((across - 0.5, down - 0.5), 1, 1, fill=False, linewidth=1.4))
    labels, font = [fit(name, 30, 1) for name in shown], 7.5 if len(shown) <= 30 else 6
    ax.set_xticks(range(len(shown)), labels, rotation=90, fontsize=font)
    ax.set_yticks(range(len(shown)), labels, fontsize=font)
    ax.spines[:].set_visible(False)
    return figure


def describe(sheet: Sheet) -> str:
    pairs, columns = _between_columns(sheet["correlation"]), sheet["correlation"]["feature"].nunique()
    if pairs.empty:
        return "No two columns are filled in together often enough to be compared."
    top = pairs.loc[pairs["r"].abs().idxmax()]
    return (
        f"The strongest link is between {top['feature']} and {top['other']} (r = {number(top['r'], 2)})."
        + (" Outlined pairs are above the limit for using both columns." if pairs["above_limit"].any() else "")
        + (f" The {MOST_COLUMNS} most correlated of {columns} columns are drawn." if columns > MOST_COLUMNS else "")
    )
