"""The error of the out-of-fold predicted curves against the measured RA."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, GREEN, GREY, VERMILION, panels
from castwise.wording import number

MOST_POINTS = 3_000
BANDS = 8
LINES = {
    "no_skill": ("Mean curve of other steels", GREY, "-"),
    "predicted": ("Predicted", VERMILION, "--"),
    "gaussian": ("Gaussian fit", GREEN, ":"),
    "fitted": ("Six-parameter fit", BLUE, "-"),
}


def draw(sheet: Sheet) -> Figure:
    points = sheet["curve_points"].dropna(subset="predicted")
    figure, (parity, profile) = panels(2, height=3.3)
    shown = points.sample(min(len(points), MOST_POINTS), random_state=0)
    is_below = shown["ra"] < shown["low"]
    for rows, colour, label in ((~is_below, BLUE, "Test"), (is_below, VERMILION, "Under its lower bound")):
        parity.scatter(shown["ra"][rows], shown["predicted"][rows], s=8, color=colour, alpha=0.6, lw=0, label=label)
    parity.axline((0, 0), slope=1, color=GREY, linewidth=1)
    parity.set(xlabel="Measured RA (%)", ylabel="Predicted RA (%)", xlim=(0, 102), ylim=(0, 102))
    band = pd.qcut(points["temperature"], BANDS, labels=False, duplicates="drop")
    centres = points["temperature"].groupby(band).mean()
    for name, (label, colour, dash) in LINES.items():
        rmse = np.sqrt(((points[name] - points["ra"]) ** 2).groupby(band).mean())
        profile.plot(centres, rmse, dash, color=colour, marker="o", markersize=3, label=label)
    profile.set(xlabel="Test temperature (°C)", ylabel="RMSE (points of RA)", ylim=(0, None))
    for ax in (parity, profile):
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, columnspacing=1)
    return figure


def describe(sheet: Sheet) -> str:
    rmse, scores = sheet["curve_errors"].set_index(["model", "metric"]).loc["predicted", "rmse"], sheet["curve_scores"]
    return (
        f"On unseen steels, the predicted curve misses the measured RA by {number(rmse['value'])} "
        f"points (RMSE; 95% interval {number(rmse['low'])} to {number(rmse['high'])}), against "
        f"{number(rmse['no_skill'])} for the mean curve of the other steels. The lower bound, meant to hold for 95% of "
        f"tests, held for {scores['safety']['above_lower_bound']:.0%}. The two fits have seen the tests, so theirs are "
        "no prediction errors."
    )
