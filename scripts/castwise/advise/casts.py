"""Changing a cast so that it stays a real one: its composition still adds up, and computed columns follow."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from castwise.data.dates import DAYS
from castwise.data.expressions import columns_in
from castwise.data.features import refresh
from castwise.models.saved import SavedModel
from castwise.schema import Feature, Schema

SUM_TOLERANCE = 0.5  # percentage points
FORMULA_DECIMALS = 6


@dataclass(frozen=True)
class Casts:
    """Describes frames that hold the model's features and the other columns that move with them."""

    schema: Schema
    training: pd.DataFrame  # blank in the columns that the model's folder does not keep

    @classmethod
    def of(cls, saved: SavedModel) -> "Casts":
        schema, training = saved.schema, saved.features
        symbols = {feature.element for feature in schema.elements}
        unused = [
            Feature(f"{symbol} in {schema.formula}", element=symbol, to_percent=100.0, source="formula")
            for symbol in schema.formula_elements
            if symbol not in symbols
        ]
        rest = (1 - np.nansum(schema.composition(training), axis=1) / 100).clip(0) / max(len(unused), 1)
        known = {feature.name: feature for feature in (*schema.features, *schema.helpers, *unused)}
        training = training.assign(**{feature.name: rest for feature in unused}).reindex(columns=list(known))
        return cls(replace(schema, features=tuple(known.values())), training)

    @cached_property
    def adds_up(self) -> bool:
        """Whether the elements make up the whole alloy, so that more of one is less of another."""
        totals = np.nansum(self.schema.composition(self.training), axis=1)
        return bool(self.schema.balance) or np.mean(abs(totals - 100) <= SUM_TOLERANCE) >= 0.95

    @property
    def settable(self) -> list[str]:
        """The columns that a person sets, as against those that are computed, and dates."""
        features = self.schema.features
        return [one.name for one in features if one.source in ("column", "formula") and one.unit != DAYS]

    def inputs_of(self, name: str) -> list[str]:
        """The column itself, or those that it is derived from."""
        if not (expression := self.schema[name].expression):
            return [name]
        return [source for part in columns_in(expression, self.schema.names) for source in self.inputs_of(part)]

    def absorbers(self, varied: list[str]) -> list[str]:
        """The elements that make room for the varied ones: the balance, or else all the others in proportion."""
        others = [feature.name for feature in self.schema.elements if feature.name not in varied]
        if not self.adds_up or len(others) == len(self.schema.elements):
            return []
        return [self.schema.balance] if self.schema.balance in others else others

    def changed(self, before: pd.DataFrame, values: dict[str, np.ndarray]) -> pd.DataFrame:
        """Each row keeps its own total. Where there is no room for a change, an element turns negative."""
        after = before.assign(**values)
        if absorbers := [name for name in self.absorbers(list(values)) if name in before]:
            added = np.nan_to_num(self._percent(after, list(values)) - self._percent(before, list(values)))
            room, amounts = self._percent(before, absorbers), before[absorbers].to_numpy(dtype=float)
            share = np.divide(room - added, room, out=np.ones(len(room)), where=room > 0)
            scaled = np.where((room > 0)[:, None], (amounts * share[:, None]).round(FORMULA_DECIMALS), -1.0)
            after[absorbers] = np.where((added == 0)[:, None], amounts, scaled)
        return self.with_derived(after)

    def with_derived(self, frame: pd.DataFrame) -> pd.DataFrame:
        return refresh(frame, replace(self.schema, balance=None))

    def is_possible(self, frame: pd.DataFrame) -> np.ndarray:
        return np.nansum(self.schema.subset(frame.columns).composition(frame).clip(max=0), axis=1) == 0

    def formulas(self, frame: pd.DataFrame) -> np.ndarray:
        """In atomic fractions, the main element first."""
        parts = [feature for feature in self.schema.elements if feature.source == "formula"]

        def spell(amounts: np.ndarray) -> str:
            order = [at for at in np.argsort(-amounts, kind="stable") if amounts[at] > 0]
            return "".join(f"{parts[at].element}{np.format_float_positional(amounts[at], trim='-')}" for at in order)

        fractions = frame[[feature.name for feature in parts]].to_numpy(dtype=float).round(FORMULA_DECIMALS)
        return np.array([spell(amounts) for amounts in fractions], dtype=object)

    def _percent(self, frame: pd.DataFrame, names: list[str]) -> np.ndarray:
        return np.nansum(self.schema.subset(names).composition(frame), axis=1)
