"""What is predicted. Binary, multiclass and regression differ here and in their metrics."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Kind = Literal["binary", "multiclass", "regression"]


@dataclass(frozen=True)
class Task:
    """Labels `y` are values, or positions in `classes`; a binary task's positive class is the last.

    Predictions always have shape (rows, width): the value, the positive class's probability, or one
    probability per class.
    """

    kind: Kind
    target: str
    classes: tuple[str, ...] = ()
    unit: str = ""

    @property
    def is_classification(self) -> bool:
        return self.kind != "regression"

    @property
    def width(self) -> int:
        return len(self.classes) if self.kind == "multiclass" else 1

    def ideal(self, y: np.ndarray) -> np.ndarray:
        """The predictions that would be exactly right, (rows, width)."""
        if self.kind == "multiclass":
            return np.eye(self.width)[y.astype(int)]
        return y.astype(float)[:, None]

    def no_skill(self, y: np.ndarray, rows: int) -> np.ndarray:
        """The predictions for so many rows of a model that knows only these training labels."""
        return np.tile(self.ideal(y).mean(axis=0), (rows, 1))

    def squared_error(self, y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        """Each row's squared error, which for classes is its Brier score."""
        return ((predictions - self.ideal(y)) ** 2).sum(axis=1)

    def decide(self, predictions: np.ndarray, threshold: float = 0.5) -> np.ndarray:
        """Predictions as labels."""
        if self.kind == "multiclass":
            return predictions.argmax(axis=1)
        return (predictions[:, 0] >= threshold).astype(int) if self.kind == "binary" else predictions[:, 0]

    def spell(self, y: np.ndarray) -> np.ndarray:
        """Labels as the user wrote them."""
        return np.array(self.classes, dtype=object)[y.astype(int)] if self.is_classification else y

    def column_names(self, stem: str) -> list[str]:
        """A header for each column of the predictions."""
        return [f"{stem}_{label}" for label in self.classes] if self.kind == "multiclass" else [stem]

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Task":
        return cls(**{**saved, "classes": tuple(saved["classes"])})
