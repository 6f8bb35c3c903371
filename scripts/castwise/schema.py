"""The feature columns of a study: their kinds, units and origins."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from castwise.wording import axis_label


@dataclass(frozen=True)
class Feature:
    name: str  # as the user typed it, trimmed
    kind: Literal["number", "category"] = "number"
    unit: str = ""
    levels: tuple[str, ...] = ()
    element: str | None = None  # the chemical symbol, for a composition column
    to_percent: float = 1.0  # an element's value times this is in percent: 1e-4 for ppm, 100 for a fraction
    source: Literal["column", "formula", "derived", "scheil"] = "column"
    expression: str | None = None  # how a derived column is computed

    @property
    def label(self) -> str:
        return axis_label(self.name, self.unit)


@dataclass(frozen=True)
class Schema:
    """Describes a feature frame: float64 numbers, and categories as text, with NaN or None for blanks."""

    features: tuple[Feature, ...]
    basis: Literal["weight", "atomic"] = "weight"  # of the element columns
    formula: str | None = None  # the column that formula features are parsed from
    balance: str | None = None  # the element feature that makes each composition up to 100%
    balance_total: float = 100.0  # what the element features add up to, in percent: constant elements are no features
    formula_elements: tuple[str, ...] = ()  # every symbol in the training formulas
    constant_elements: tuple[tuple[str, float], ...] = ()  # element columns that never varied, with their value
    helpers: tuple[Feature, ...] = ()  # the columns that derived features are computed from, features or not
    scheil_elements: tuple[Feature, ...] = ()  # the columns that Scheil features are computed from, likewise

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def numbers(self) -> list[str]:
        return [feature.name for feature in self.features if feature.kind == "number"]

    @property
    def elements(self) -> list[Feature]:
        return [feature for feature in self.features if feature.element]

    def __getitem__(self, name: str) -> Feature:
        return next(feature for feature in self.features if feature.name == name)

    def subset(self, names: Iterable[str]) -> "Schema":
        wanted = set(names)
        features = tuple(feature for feature in self.features if feature.name in wanted)
        # Without all the other elements, the balance cannot be worked out.
        is_whole = all(feature.name in wanted for feature in self.elements)
        return replace(self, features=features, balance=self.balance if is_whole else None)

    def matrix(self, frame: pd.DataFrame) -> np.ndarray:
        """What models take: floats (rows, features), a category as its level's position, NaN if blank or unseen."""
        matrix = np.empty((len(frame), len(self.features)))
        for position, feature in enumerate(self.features):
            if feature.kind == "category":
                codes = pd.Index(feature.levels, dtype=object).get_indexer(frame[feature.name])
                matrix[:, position] = np.where(codes < 0, np.nan, codes)
            else:
                matrix[:, position] = frame[feature.name]
        return matrix

    def frame(self, matrix: np.ndarray) -> pd.DataFrame:
        """The inverse of `matrix`."""
        columns = {}
        for feature, values in zip(self.features, matrix.T, strict=True):
            levels = np.array([*feature.levels, None], dtype=object)
            is_category = feature.kind == "category"
            columns[feature.name] = levels[np.nan_to_num(values, nan=-1).astype(int)] if is_category else values
        return pd.DataFrame(columns)

    def composition(self, frame: pd.DataFrame) -> np.ndarray:
        """The element columns in percent, (rows, elements); blanks stay NaN."""
        values = frame[[feature.name for feature in self.elements]].to_numpy(dtype=float)
        return values * np.array([feature.to_percent for feature in self.elements])

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Schema":
        features = {
            key: tuple(Feature(**{**entry, "levels": tuple(entry["levels"])}) for entry in saved.get(key, ()))
            for key in ("features", "helpers", "scheil_elements")
        }
        elements = {
            "formula_elements": tuple(saved["formula_elements"]),
            "constant_elements": tuple(map(tuple, saved["constant_elements"])),
        }
        return cls(**{**saved, **features, **elements})
