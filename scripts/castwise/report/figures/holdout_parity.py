"""Predicted against measured values on both sides of one hold-out."""

from matplotlib.figure import Figure

from castwise.report.figures.holdouts import SIDES
from castwise.report.labels import model_label, target_label
from castwise.report.sheet import Sheet
from castwise.report.style import GREY, fit, panels
from castwise.wording import quantity

MOST_MODELS = 4


def _best_models(sheet: Sheet) -> list[str]:
    scores = sheet["holdout_scores"]
    scores = scores[(scores["side"] == "test") & scores["model"].isin(sheet["holdout_predictions"]["model"])]
    return scores.groupby("model")["rmse"].mean().nsmallest(MOST_MODELS).index.tolist()


def draw(sheet: Sheet) -> Figure:
    table, models, label = sheet["holdout_predictions"], _best_models(sheet), target_label(sheet.task)
    figure, axes = panels(len(models), columns=MOST_MODELS, height=2.6, sharey=True)
    for ax, model in zip(axes, models, strict=True):
        for side, (colour, marker, _) in SIDES.items():
            rows = table[(table["model"] == model) & (table["side"] == side)]
            dots = ax.scatter(rows["actual"], rows["prediction"], 11, colour, marker=marker, alpha=0.7, linewidths=0)
            dots.set(label=side.title(), rasterized=len(rows) > 500)
        ax.axline((table["actual"].mean(),) * 2, slope=1, color=GREY, linewidth=1)
        ax.set(title=fit(model_label(model), 22), xlabel=fit(f"Measured {label}", 24, 3))
        ax.locator_params(nbins=4)
    axes[0].set_ylabel(fit(f"Predicted {label}", 28, 3))
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


def describe(sheet: Sheet) -> str:
    scores, unit = sheet["holdout_scores"], sheet.task.unit
    errors = scores[scores["fold"] == scores["fold"].iloc[0]].set_index(["model", "side"])["mae"]
    pairs = [
        f"{quantity(errors[model, 'train'], unit)} and {quantity(errors[model, 'test'], unit)} for {model_label(model)}"
        for model in _best_models(sheet)[:2]
    ]
    return (
        "The first hold-out, for the models with the lowest test RMSE over all hold-outs. The MAE on its training and "
        f"test rows is {', and '.join(pairs)}. A wide gap means that a model fits noise."
    )
