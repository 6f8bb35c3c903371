"""Each model's scores on the training and the test side of the repeated hold-outs."""

import pandas as pd
from matplotlib.figure import Figure

from castwise.report.labels import METRIC_LABELS, PROCEDURE_LABELS, headline_metrics, metric_label, model_label
from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, ORANGE, panels
from castwise.wording import number

SIDES = {"train": (ORANGE, "s", -0.18), "test": (BLUE, "o", 0.18)}


def draw(sheet: Sheet) -> Figure:
    scores = sheet["holdout_scores"]
    models = pd.Index(scores["model"].unique())
    figure, axes = panels(3, height=1.1 + 0.32 * len(models), sharey=True)
    for ax, metric in zip(axes, headline_metrics(sheet.task), strict=True):
        for side, (colour, marker, shift) in SIDES.items():
            rows = scores[scores["side"] == side]
            means = rows.groupby("model", sort=False)[metric].mean()
            ax.scatter(rows[metric], models.get_indexer(rows["model"]) + shift, 7, colour, alpha=0.4, linewidths=0)
            places = models.get_indexer(means.index) + shift
            ax.scatter(means, places, 24, colour, marker=marker, edgecolors="k", linewidths=0.6, label=side.title())
        ax.set_xlabel(metric_label(metric, sheet.task))
        ax.locator_params("x", nbins=4)
    axes[0].set(yticks=range(len(models)), yticklabels=map(model_label, models), ylim=(len(models) - 0.5, -0.5))
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


def describe(sheet: Sheet) -> str:
    scores, metric = sheet["holdout_scores"], "average_precision" if sheet.task.is_classification else "r2"
    train, test = (scores[(scores["side"] == side) & scores["model"].isin(list(PROCEDURE_LABELS))] for side in SIDES)
    return (
        f"Over {len(test)} hold-outs of about {test['rows'].mean():,.0f} rows, what predict uses has a mean "
        f"{METRIC_LABELS[metric]} of {number(train[metric].mean(), 2)} on its training rows and "
        f"{number(test[metric].mean(), 2)} on the test rows, where single hold-outs (small dots) give "
        f"{number(test[metric].min(), 2)} to {number(test[metric].max(), 2)}. Only test scores say how well a model "
        "predicts."
    )
