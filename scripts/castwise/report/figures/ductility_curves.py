"""Measured points with the fitted, the Gaussian and the out-of-fold predicted curve."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from castwise.physics.ductility import GAUSSIAN_PARAMETERS, ductility_curve, gaussian_trough
from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, GREEN, VERMILION, fit, panels
from castwise.wording import number

MOST_SHOWN = 12
COLUMNS = 4


def _shown(sheet: Sheet) -> np.ndarray:
    """Curves at even ranks of error, so that the best and the worst are both there."""
    points, fits = sheet["curve_points"], sheet["curves"]
    misses = (points.get("predicted", points["fitted"]) - points["ra"]) ** 2
    errors = misses.groupby(points["curve"]).mean()
    is_fitted = errors.index.isin(fits.loc[fits["reason"] == "", "curve"])
    ranked = errors[is_fitted | (not is_fitted.any())].sort_values(kind="stable").index
    return ranked[np.linspace(0, len(ranked) - 1, min(MOST_SHOWN, len(ranked))).round().astype(int)]


def _draw_curve(ax: Axes, points: pd.DataFrame, fitted: pd.Series, predicted: pd.Series) -> None:
    ax.scatter(points["temperature"], points["ra"], s=12, color="#000000", zorder=3, clip_on=False, label="Measured")
    ax.set(title=f"{fit(predicted['name'], 22, 1)}: {fitted['shape']}", ylim=(0, 102))
    ax.locator_params(nbins=4)
    if fitted["reason"]:
        return
    at = np.linspace(fitted["tested_low"], fitted["tested_high"], 200)
    ax.plot(at, ductility_curve(at, fitted["shape"], fitted), color=BLUE, linewidth=1.2, label="Fitted")
    ax.plot(at, gaussian_trough(at, fitted[GAUSSIAN_PARAMETERS]), ":", color=GREEN, linewidth=1.2, label="Gaussian")
    if "probability_N" in predicted:
        ra = ductility_curve(at, "N" if predicted["probability_N"] >= 0.5 else "U", predicted)
        ax.plot(at, ra, "--", color=VERMILION, linewidth=1.4, label="Predicted without this steel")


def draw(sheet: Sheet) -> Figure:
    shown, points = _shown(sheet), sheet["curve_points"]
    figure, axes = panels(len(shown), COLUMNS, height=1.9 if len(shown) > COLUMNS else 2.6, sharey=True)
    for ax, curve in zip(axes, shown, strict=True):
        rows = (sheet[name].iloc[curve - 1] for name in ("curves", "predicted_curves"))
        _draw_curve(ax, points[points["curve"] == curve], *rows)
    for ax in axes[::COLUMNS]:
        ax.set_ylabel("RA (%)")
    for ax in axes[-COLUMNS:]:
        ax.set_xlabel("Temperature (°C)")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure


def describe(sheet: Sheet) -> str:
    fits = sheet["curves"]
    kept = fits[fits["reason"] == ""]
    if kept.empty:
        return "No curve could be fitted."
    order = "predicted" if "predicted" in sheet["curve_points"] else "fitted"
    fitted, gaussian = (number(kept[name].median(), 2) for name in ("rmse", "gaussian_rmse"))
    return (
        f"Of {len(fits)} curves, {(kept['shape'] == 'N').sum()} were fitted as N and {(kept['shape'] == 'U').sum()} as "
        f"U. Shown are {len(_shown(sheet))}, evenly ranked from the best {order} to the worst. The median fit misses "
        f"its own tests by {fitted} points of RA (RMSE), and the Gaussian trough by {gaussian}."
    )
