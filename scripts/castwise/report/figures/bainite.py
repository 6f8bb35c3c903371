"""The low-temperature peak of the N curves against six formulas for the bainite start."""

from matplotlib.figure import Figure

from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, GREY, panels
from castwise.wording import number


def draw(sheet: Sheet) -> Figure:
    curves, errors = sheet["bainite"], sheet["bainite_errors"]
    figure, axes = panels(len(errors), height=2.3, sharey=True)
    for ax, formula in zip(axes, errors.itertuples(), strict=True):
        ax.scatter(curves[formula.formula], curves["p1"], s=10, color=BLUE, alpha=0.7, linewidths=0)
        ax.axline((curves["p1"].mean(),) * 2, slope=1, color=GREY, linewidth=1)
        ax.set(xlabel=f"{formula.formula} (°C)", title=f"RMSE {number(formula.rmse)} K, r = {formula.r:.2f}")
        ax.locator_params(nbins=5)
    for ax in axes[::3]:
        ax.set_ylabel("Fitted p1 (°C)")
    return figure


def describe(sheet: Sheet) -> str:
    best = sheet["bainite_errors"].sort_values("rmse").iloc[0]
    return (
        f"Over {len(sheet['bainite'])} N curves whose tests fix p1, {best['formula']} comes closest, with an RMSE of "
        f"{number(best['rmse'])} K; on average it lies {number(abs(best['bias']))} K "
        f"{'above' if best['bias'] > 0 else 'below'} p1. On the grey line the two are equal."
    )
