"""Phase fractions against temperature, as each named alloy freezes."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from castwise.report.sheet import Sheet
from castwise.report.style import GREY, SERIES, fit, panels
from castwise.wording import joined, number

LEAST_SHOWN = 0.01  # mol%
MAIN = {"LIQUID": {"color": "#000000", "linestyle": "-"}, "FCC_A1": {"color": GREY, "linestyle": "-"}}
DASHES = ["-", "--", ":", "-."]
NAMES = {
    "LIQUID": "Liquid",
    "FCC_A1": "Al (FCC)",
    "DIAMOND_A4": "Si",
    "AL13FE4": "Al₁₃Fe₄",
    "AL6MN": "Al₆Mn",
    "AL4MN": "Al₄Mn",
    "AL12MN": "Al₁₂Mn",
    "AL13CR2": "Al₁₃Cr₂ (Al₇Cr)",
    "AL11CR2": "Al₁₁Cr₂",
    "AL3ZR": "Al₃Zr",
    "AL3M_D022": "Al₃Ti",
    "MG2SI": "Mg₂Si",
    "LAVES_C14": "η (MgZn₂)",
    "TAU": "T (AlCuMgZn)",
    "SPHASE": "S (Al₂CuMg)",
    "ALCU_THETA": "θ (Al₂Cu)",
    "ALFESI_ALPHA": "α-AlFeSi",
    "ALFESI_BETA": "β-AlFeSi",
    "ALMNSI_ALPHA": "α-AlMnSi",
}


def _styles(steps: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """One look for each phase across the panels, the most plentiful first."""
    most = steps.groupby("phase")["fraction"].max().sort_values(ascending=False, kind="stable")
    minor = [phase for phase in most.index[100 * most > LEAST_SHOWN] if phase not in MAIN]
    return MAIN | {
        phase: {"color": SERIES[position % 6], "linestyle": DASHES[position // 6 % len(DASHES)]}
        for position, phase in enumerate(minor)
    }


def draw(sheet: Sheet) -> Figure:
    alloys, steps = sheet["solidification"], sheet["phase_fractions"]
    figure, axes = panels(len(alloys), columns=2, height=2.7, sharey=True)
    styles = _styles(steps)
    for ax, alloy in zip(axes, alloys.itertuples(), strict=True):
        ax.set(title=fit(alloy.alloy, 40), xlabel="Temperature (°C)", yscale="log", ylim=(LEAST_SHOWN, 130))
        ax.yaxis.set_major_formatter("{x:g}")
        ax.yaxis.set_minor_formatter("")
        if alloy.failure:
            ax.text(0.5, 0.5, fit(f"Not computed: {alloy.failure}", lines=4), ha="center", transform=ax.transAxes)
            continue
        for phase, rows in steps[(steps["alloy"] == alloy.alloy) & steps["phase"].isin(styles)].groupby("phase"):
            ax.plot(rows["temperature"], 100 * rows["fraction"], linewidth=1.3, **styles[phase])
        ax.set_xlim(steps["temperature"].min() - 5, steps["temperature"].max() + 5)
    for ax in axes[::2]:
        ax.set_ylabel("Phase fraction (mol%)")
    handles = [Line2D([], [], label=NAMES.get(phase, phase), **style) for phase, style in styles.items()]
    figure.legend(handles=handles, loc="outside right center")
    return figure


def describe(sheet: Sheet) -> str:
    alloys = sheet["solidification"].dropna(subset="FRange")
    if alloys.empty:
        return "None of the named alloys could be computed."
    spans = [
        f"'{alloy.alloy}' from {alloy.TempLiq:.0f} to {alloy.TempSol:.0f} °C (Kou index {number(alloy.KouIndex)} K)"
        for alloy in alloys.itertuples()
    ]
    return (
        f"Computed by the Scheil model, not measured. From the onset of aluminium to 98% solid, {joined(spans)}. "
        "A phase that the database lacks cannot appear."
    )
