"""Plain words and numbers, as the figures and the page write them."""

import math
from collections.abc import Sequence
from decimal import Decimal

from castwise.models.catalogue import CATALOGUE
from castwise.task import Task

METRIC_LABELS = {
    "average_precision": "Average precision",
    "roc_auc": "ROC-AUC",
    "brier": "Brier score",
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "macro_recall": "Macro-recall",
    "specificity": "Specificity",
    "mae": "MAE",
    "rmse": "RMSE",
    "r2": "R²",
}
METHOD_LABELS = {"none": "No oversampling", "class_weights": "Class weights", "smote": "SMOTE", "ctgan": "CTGAN"}
PROCEDURE_LABELS = {"blend": "Blend", "chosen": "Chosen within each fold"}
MODEL_LABELS = {name: family.label for name, family in CATALOGUE.items()} | PROCEDURE_LABELS


def model_label(model: str) -> str:
    return MODEL_LABELS[model]


def headline_metrics(task: Task) -> list[str]:
    return ["average_precision", "roc_auc", "brier"] if task.is_classification else ["mae", "rmse", "r2"]


def decision_metrics(task: Task) -> list[str]:
    return ["accuracy", "precision", "recall" if task.kind == "binary" else "macro_recall", "f1"]


def metric_label(name: str, task: Task) -> str:
    return METRIC_LABELS[name] + (f" ({task.unit})" if task.unit and name in ("mae", "rmse") else "")


def number(value: float, digits: int = 3) -> str:
    """To this many significant digits, without an exponent at everyday sizes."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞"
    size = abs(value)
    written = f"{size:,.0f}" if 10**digits - 1 <= size < 1e9 else f"{size:.{digits}g}"
    is_trace = 1e-6 <= size < 1e-4  # such as boron, as a fraction
    return ("−" if value < 0 else "") + (f"{Decimal(written):f}" if is_trace else written)


def quantity(value: float, unit: str, digits: int = 3) -> str:
    return f"{number(value, digits)}{'' if unit in ('', '°', '%') else ' '}{unit}"


def target_label(task: Task) -> str:
    return f"{task.target} ({task.unit})" if task.unit and task.unit not in task.target else task.target


def joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
