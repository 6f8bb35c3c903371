"""The confusion matrix, and how well the probabilities match the observed rates."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, GREY, fit, panels


def counts_of(confusion: pd.DataFrame, method: str | None = None) -> np.ndarray:
    """Actual classes down, predicted across; by default for the study's own oversampling method."""
    counts = confusion.loc[confusion["method"] == (method or confusion["method"].iloc[0]), "rows"].to_numpy()
    return counts.reshape(2 * (round(len(counts) ** 0.5),))


def draw_confusion(ax: Axes, counts: np.ndarray, classes: tuple[str, ...]) -> None:
    shares, ticks = counts / counts.sum(axis=1, keepdims=True).clip(1), [fit(name, 14) for name in classes]
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (down, across), count in np.ndenumerate(counts if len(classes) <= 12 else []):
        ax.text(across, down, f"{count:,}", ha="center", va="center", color="w" if shares[down, across] > 0.55 else "k")
    ax.set_xticks(range(len(ticks)), ticks, rotation=90 if len(classes) > 3 else 0)
    ax.set(yticks=range(len(ticks)), yticklabels=ticks, xlabel="Predicted", ylabel="Actual")


def draw(sheet: Sheet) -> Figure:
    figure, (left, right) = panels(2, height=2.8 + 0.08 * len(sheet.task.classes))
    draw_confusion(left, counts_of(sheet["confusion"]), sheet.task.classes)
    left.set_title(fit(sheet.task.target))
    bins = sheet["reliability"]
    error = np.sqrt(bins["predicted"] * (1 - bins["predicted"]) / bins["rows"])
    right.axline((0, 0), slope=1, color=GREY, linewidth=1)
    right.errorbar(bins["predicted"], bins["observed"], 1.96 * error, fmt="o", color=BLUE, markersize=4, clip_on=True)
    right.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel="Predicted probability", ylabel="Observed rate")
    right.set(title="Reliability", aspect=1)
    return figure


def describe(sheet: Sheet) -> str:
    counts, bins, task = counts_of(sheet["confusion"]), sheet["reliability"], sheet.task
    gap = np.average((bins["predicted"] - bins["observed"]).abs(), weights=bins["rows"])
    if task.kind == "binary":
        decided = (
            f"At a threshold set on training rows, it caught {counts[1, 1]:,} of the {counts[1].sum():,} held-out "
            f"cases of {task.target} = {task.classes[1]}, with {counts[0, 1]:,} false alarms among the other "
            f"{counts[0].sum():,}."
        )
    else:
        decided = f"It named the right class for {np.trace(counts):,} of {counts.sum():,} held-out rows."
    return f"{decided} Its probabilities are on average {100 * gap:.1f} percentage points from the observed rates."
