"""The look of every figure. Colours are Okabe and Ito's, which colour-blind readers can tell apart."""

import math
import textwrap

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.rcsetup import cycler

BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7"
GREY, PALE = "#666666", "#DDDDDD"
SERIES = [BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE, "#000000", GREY]
DIVERGING = "RdBu_r"
WIDTH = 7.2  # inches: a journal's two columns

matplotlib.rcParams.update(
    {
        "font.size": 8.5,
        "axes.titlesize": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": cycler(color=SERIES),
        "axes.formatter.useoffset": False,
        "legend.frameon": False,
        "text.hinting": "no_hinting",  # so that labels are as long at any resolution as when they were laid out
        "text.parse_math": False,  # users' names may hold dollar signs
        "svg.hashsalt": "castwise",
    }
)


def panels(
    count: int = 1, columns: int = 3, height: float = 2.6, width: float = WIDTH, sharey: bool = False
) -> tuple[Figure, list[Axes]]:
    """A figure of `count` panels; `height` is that of one row."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure((width, height * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, sharey=sharey).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def stacked(heights: list[float]) -> tuple[Figure, list[SubFigure]]:
    """A figure of strips, one above the other, each with panels and margins of its own."""
    figure = Figure((WIDTH, sum(heights)), layout="constrained")
    grid = figure.add_gridspec(len(heights), height_ratios=heights)
    return figure, [figure.add_subfigure(grid[row]) for row in range(len(heights))]


def fit(label: str, width: int = 34, lines: int = 2) -> str:
    """A user's name, wrapped so that it cannot crowd out the plot."""
    return textwrap.fill(label, width, max_lines=lines, placeholder="…")
