"""What the figures of explanations share."""

from matplotlib.figure import Figure

from castwise.report.labels import model_label, target_label
from castwise.report.style import GREY, panels
from castwise.task import Task


def explained_label(models: list[str]) -> str:
    return model_label(models[0] if len(models) == 1 else "blend")


def prediction_label(task: Task, outcome: str) -> str:
    return f"P({task.target} = {outcome})" if task.is_classification else target_label(task)


def with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit else label


def notice(text: str) -> Figure:
    """Stands in for a figure that this table gives nothing to draw in."""
    figure, (ax,) = panels(height=0.7)
    ax.text(0.5, 0.5, text, ha="center", va="center", color=GREY)
    ax.set_axis_off()
    return figure
