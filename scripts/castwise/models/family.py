"""What the catalogue knows of a model family, and what a builder is told."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from castwise.models.space import Params, Range

Inputs = Literal["native", "filled", "scaled", "described", "described_mixtures"]


@dataclass(frozen=True)
class Context:
    """The training set, as far as a builder needs to know it."""

    classes: int  # those present; 0 for regression
    rows: int
    smallest_class: int
    seed: int
    categories: tuple[int, ...] = ()  # encoded columns that hold a category's codes
    directions: tuple[int, ...] = ()  # for each encoded column: 1 if known to rise, -1 to fall, else 0
    disposable: bool = False  # only predictions are wanted, so an engine that cannot be saved or explained will do
    ranks_only: bool = False  # only the order of the predictions matters


@dataclass(frozen=True)
class Family:
    label: str
    build: Callable[[Params, Context], Any]  # gives an estimator with scikit-learn's fit and predict
    space: dict[str, Range]
    defaults: Params = field(default_factory=dict)
    classifies: bool = True
    regresses: bool = True
    inputs: Inputs = "scaled"
    explainer: Literal["linear", "tree", "sampled"] = "sampled"
    is_linear: bool = False
    keeps_directions: bool = False  # whether `monotonic` binds it
    max_rows: int = 200_000  # a larger training set is sampled down to this
    cost: float = 0.02  # rough CPU seconds of one fit on 100 rows, which sizes the jobs
    growth: float = 0.7  # the power of the number of rows that the cost grows with

    def row_limit(self, scale: float) -> int:
        return round(self.max_rows * scale)
