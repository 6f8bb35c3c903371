"""Each examined feature's SHAP values, under two models side by side."""

from itertools import product

import numpy as np
from matplotlib.figure import Figure

from castwise.report.dependence import NOTHING, dependence_panel, promoting, select, sign_changes
from castwise.report.effects import explained_label, notice
from castwise.report.sheet import Sheet
from castwise.report.style import WIDTH, fit, panels
from castwise.wording import joined

AGREEMENT = 0.5  # the mean product of two models' signs when they agree on three rows in four


def _views(sheet: Sheet) -> dict[str, str]:
    views = sheet["examination"]["views"]
    return {view: explained_label(views[view]["models"]) for view in ("rival", "all") if view in views}


def draw(sheet: Sheet) -> Figure:
    focus, views = sheet["examination"]["focus"], _views(sheet)
    if not focus:
        return notice(NOTHING)
    figure, axes = panels(len(focus) * len(views), len(views), height=2.1, width=WIDTH * len(views) / 2)
    for ax, (feature, view) in zip(axes, product(focus, views), strict=True):
        dependence_panel(ax, sheet, view, feature)
        ax.set_title(fit(f"{views[view]}: {sign_changes(sheet, view, feature)}", 50))
    return figure


def _comparison(sheet: Sheet) -> str:
    if "rival" not in _views(sheet):
        return ""
    differing = []
    for feature in sheet["examination"]["focus"]:
        own, rival = (select(sheet, "dependence", view, feature).set_index("row")["shap"] for view in ("all", "rival"))
        if (np.sign(own) * np.sign(rival)).mean() < AGREEMENT:
            differing.append(feature)
    rival = _views(sheet)["rival"]
    if not differing:
        return f" {rival} mostly gives the same signs."
    return f" {rival} gives other signs for {joined(differing)}, as happens with correlated columns and curved effects."


def describe(sheet: Sheet) -> str:
    focus = sheet["examination"]["focus"]
    if not focus:
        return NOTHING
    found = " ".join(filter(None, (promoting(sheet, "all", feature) for feature in focus))) or "no effect to follow."
    return (
        f"{_views(sheet)['all']}: {found}{_comparison(sheet)} Brackets and shading give the range over the refits. "
        "A change of sign marks where the effect passes its average, which a plain slope does too."
    )
