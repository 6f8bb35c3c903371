"""Each model's pooled out-of-fold scores, against no skill."""

from matplotlib.figure import Figure

from castwise.report.labels import METRIC_LABELS, PROCEDURE_LABELS, headline_metrics, metric_label, model_label
from castwise.report.sheet import Sheet
from castwise.report.style import BLUE, GREY, VERMILION, panels
from castwise.validation.metrics import METRICS
from castwise.wording import number


def draw(sheet: Sheet) -> Figure:
    metrics = sheet["metrics"]
    figure, axes = panels(3, height=1.0 + 0.24 * metrics["model"].nunique(), sharey=True)
    for ax, name in zip(axes, headline_metrics(sheet.task), strict=True):
        rows = metrics[metrics["metric"] == name]
        colours = [VERMILION if model in PROCEDURE_LABELS else BLUE for model in rows["model"]]
        ax.hlines(range(len(rows)), rows["low"], rows["high"], colors=colours)
        ax.scatter(rows["value"], range(len(rows)), color=colours, s=22, zorder=3)
        ax.axvline(rows["no_skill"].iloc[0], color=GREY, linestyle="--", linewidth=1)
        label = metric_label(name, sheet.task)
        ax.set_xlabel(f"{label}\n{'lower' if METRICS[sheet.task.kind][name].sign < 0 else 'higher'} is better")
        ax.locator_params("x", nbins=4)
    axes[0].set(yticks=range(len(rows)), yticklabels=map(model_label, rows["model"]), ylim=(len(rows) - 0.5, -0.5))
    return figure


def describe(sheet: Sheet) -> str:
    name = headline_metrics(sheet.task)[0]
    rows = sheet["metrics"].query("metric == @name")
    is_procedure = rows["model"].isin(list(PROCEDURE_LABELS))
    singles, used = rows[~is_procedure], rows[is_procedure].iloc[0]
    best = singles.loc[singles["gain"].idxmax()]
    return (
        f"{METRIC_LABELS[name]} is {number(used['value'])} for the final model (orange) and "
        f"{number(used['no_skill'])} for guessing (dashed). The best single model is {model_label(best['model'])}, at "
        f"{number(best['value'])}; {(singles['gain_low'] > 0).sum()} of {len(singles)} do clearly better than "
        "guessing. Bars are 95% intervals."
    )
