"""Out-of-fold predictions against measured values."""

from matplotlib.figure import Figure

from castwise.models.catalogue import CATALOGUE
from castwise.report.labels import model_label, target_label
from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, GREY, VERMILION, fit, panels
from castwise.wording import quantity

MOST_POINTS = 3_000


def draw(sheet: Sheet) -> Figure:
    rows, label = sheet["out_of_fold"], target_label(sheet.task)
    models = sorted(set(rows) & set(CATALOGUE), key=lambda model: ((rows[model] - rows["actual"]) ** 2).mean())[:2]
    rows = rows.sample(min(len(rows), MOST_POINTS), random_state=0)
    figure, axes = panels(1 + len(models), height=3.0, sharey=True)
    missed = (rows["actual"] < rows["low"]) | (rows["actual"] > rows["high"])
    for ax, column in zip(axes, ["prediction", *models], strict=True):
        colours = missed.map({True: VERMILION, False: BLUE}) if column == "prediction" else BLUE
        ax.scatter(rows["actual"], rows[column], c=colours, s=9, alpha=0.6, linewidths=0, rasterized=len(rows) > 500)
        ax.axline((rows["actual"].mean(),) * 2, slope=1, color=GREY, linewidth=1)
        ax.set(title="The final model" if column == "prediction" else model_label(column))
        ax.set_xlabel(fit(f"Measured {label}", lines=3))
        ax.locator_params(nbins=5)
    axes[0].set_ylabel(fit(f"Predicted {label}", lines=3))
    return figure


def describe(sheet: Sheet) -> str:
    rows, unit = sheet["out_of_fold"], sheet.task.unit
    errors, covered = (rows["prediction"] - rows["actual"]).abs(), rows["actual"].between(rows["low"], rows["high"])
    return (
        f"Half of the held-out rows are predicted within {quantity(errors.median(), unit)}, and nine in ten within "
        f"{quantity(errors.quantile(0.9), unit)}. The 90% intervals covered {covered.mean():.0%} of them (misses are "
        f"orange) and were {quantity((rows['high'] - rows['low']).mean(), unit)} wide on average. The other "
        "panels are the best single models."
        + (f" {MOST_POINTS:,} sampled rows are drawn." if len(rows) > MOST_POINTS else "")
    )
