"""The names of scores, methods and models, as the figures and the page write them."""

from castwise.models.catalogue import CATALOGUE
from castwise.task import Task
from castwise.wording import axis_label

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


def target_label(task: Task) -> str:
    return axis_label(task.target, task.unit)
