"""The features of new rows, read as the training rows were."""

from collections import defaultdict

import numpy as np
import pandas as pd

from castwise.data.columns import fill_balances, read_columns
from castwise.data.dates import DAYS, calendar_days
from castwise.data.elements import parse_header
from castwise.data.expressions import columns_in, evaluate_numbers
from castwise.data.formulas import element_fractions
from castwise.data.names import find_column, fold, listed, matching_columns, split_unit
from castwise.data.numbers import Cell, label_key, texts_of
from castwise.data.reading import Table
from castwise.errors import UserError, did_you_mean
from castwise.schema import Feature, Schema
from castwise.settings import Reading


def features_for(table: Table, schema: Schema, reading: Reading) -> tuple[pd.DataFrame, list[str]]:
    """The feature frame of every row, and a note on each row that the model cannot fully know ("" for the others)."""
    wanted = [feature for feature in schema.features if feature.source != "scheil"]
    reader = _Reader(table, schema, reading, _with_inputs(wanted, schema))
    frame = reader.read()[[feature.name for feature in wanted]]
    notes = [""] * len(frame)
    for row, remarks in reader.notes.items():
        notes[row] = "; ".join(remarks)
    return frame, notes


def refresh(frame: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """A copy in which the balance element and the derived columns follow the other columns."""
    frame = frame.copy()
    if schema.balance in schema.names:
        others = schema.subset(name for name in schema.names if name != schema.balance)
        rest = schema.balance_total - np.nansum(others.composition(frame), axis=1)
        frame[schema.balance] = (rest / schema[schema.balance].to_percent).round(12)
    known = _by_name(schema)
    values = frame.copy(deep=False)
    for feature in _with_inputs(list(schema.features), schema):
        if feature.expression and set(inputs := columns_in(feature.expression, list(known))) <= set(values.columns):
            values[feature.name] = evaluate_numbers(feature.expression, values[inputs])
    return values[list(frame.columns)]


def _by_name(schema: Schema) -> dict[str, Feature]:
    return {feature.name: feature for feature in (*schema.helpers, *schema.features)}


def _with_inputs(features: list[Feature], schema: Schema) -> list[Feature]:
    """The features, each derived one after the columns that it is computed from."""
    known = _by_name(schema)
    ordered: dict[str, Feature] = {}
    for feature in features:
        if feature.expression:
            inputs = [known[name] for name in columns_in(feature.expression, list(known))]
            ordered |= {part.name: part for part in _with_inputs(inputs, schema)}
        ordered[feature.name] = feature
    return list(ordered.values())


def _remedies(missing: list[str], headers: list[str]) -> str:
    """A header without the unit is not taken on trust, since hours would pass for seconds."""
    twins = {name: found[0] for name in missing if (found := matching_columns(split_unit(name)[0], headers))}
    lines = []
    if twins:
        renamings = listed([f"'{header}' to '{name}'" for name, header in twins.items()], 20, quote="")
        lines.append(f"Check the units, then rename {renamings}.")
    if absent := [name for name in missing if name not in twins]:
        hint = did_you_mean(absent[0], set(headers) - set(twins.values()))
        lines.append(f"Add {listed(absent, 20)}.{f' {hint}' if hint.startswith('Did') else ''}")
    return "".join(f"\n  {line}" for line in lines)


class _Reader:
    def __init__(self, table: Table, schema: Schema, reading: Reading, needed: list[Feature]) -> None:
        self._table, self._schema, self._reading, self._needed = table, schema, reading, needed
        self.notes: dict[int, list[str]] = defaultdict(list)
        self._is_balance: dict[str, np.ndarray] = {}

    def read(self) -> pd.DataFrame:
        plain = [feature for feature in self._needed if feature.source == "column"]
        headers = self._headers(plain)
        values = {
            feature.name: (self._numbers if feature.kind == "number" else self._labels)(feature, headers[feature.name])
            for feature in plain
        }
        values |= self._with_balances([feature for feature in plain if feature.element], values, set(headers.values()))
        values |= self._fractions([feature for feature in self._needed if feature.source == "formula"])
        self._note_new_elements()
        frame = pd.DataFrame(values, index=self._table.cells.index)
        for feature in self._needed:
            if feature.expression:
                frame[feature.name] = evaluate_numbers(feature.expression, frame)
        return frame

    def _headers(self, features: list[Feature]) -> dict[str, str]:
        """A header that is one feature's exact name never stands in for another: `TT` is not `Tt`."""
        present, names = set(self._table.names), {feature.name for feature in features}
        free = [header for header in self._table.names if header not in names]
        absent = [feature for feature in features if feature.name not in present]
        missing = [feature.name for feature in absent if not matching_columns(feature.name, free)]
        if missing:
            raise UserError(f"{self._table.name} lacks columns that the model needs.{_remedies(missing, free)}")
        renamed = {feature.name: find_column(feature.name, free, self._table.name) for feature in absent}
        return {name: renamed.get(name, name) for name in names}

    def _note(self, rows: np.ndarray, header: str, problem: str) -> None:
        positions = np.flatnonzero(rows)
        for row, cell in zip(positions.tolist(), self._table.cells[header].iloc[positions], strict=True):
            self.notes[row].append(f"{header}: '{'' if pd.isna(cell) else str(cell).strip()}' {problem}")

    def _numbers(self, feature: Feature, header: str) -> np.ndarray:
        if feature.unit == DAYS:
            return calendar_days(texts_of(self._table.cells[header]), header)
        numbers = self._table.numbers(header, self._reading)
        self._check_unit(feature, header, numbers.unit or split_unit(header)[1] or self._table.units.get(header, ""))
        self._is_balance[feature.name] = numbers.cells == Cell.BALANCE
        unreadable = (numbers.cells == Cell.TEXT) | (self._is_balance[feature.name] & (not feature.element))
        if unreadable.any():
            self._note(unreadable, header, "is not a number")
        return numbers.values

    def _check_unit(self, feature: Feature, header: str, unit: str) -> None:
        if feature.element and unit and (element := parse_header(feature.element, unit)):
            differs = element.to_percent != feature.to_percent or element.is_atomic != (self._schema.basis == "atomic")
        else:
            differs = bool(unit and feature.unit) and fold(unit) != fold(feature.unit)
        if differs and unit != split_unit(feature.name)[1]:
            trained = feature.unit or ("wt%" if feature.to_percent == 1 else "fractions")
            raise UserError(f"{self._table.name}: '{header}' is in {unit}, but the model takes {trained}. Convert it.")

    def _labels(self, feature: Feature, header: str) -> pd.Series:
        texts = texts_of(self._table.cells[header])
        known = {label_key(level): level for level in feature.levels}
        levels = np.array([*(known.get(label_key(text), text) for text in texts.categories), None], dtype=object)
        unseen = np.array([*(label_key(text) not in known for text in texts.categories), False])
        self._note(unseen[texts.codes], header, "was not seen in training")
        return pd.Series(levels[texts.codes], dtype=object)

    def _with_balances(
        self, elements: list[Feature], values: dict[str, np.ndarray], used: set[str]
    ) -> dict[str, np.ndarray]:
        """A `bal.` also makes room for the elements that the model does not use."""
        if not any(self._is_balance[feature.name].any() for feature in elements):
            return {}
        scales = {feature.name: feature.to_percent for feature in elements}
        amounts, is_balance = dict(values), dict(self._is_balance)
        for name, column in read_columns(
            self._table, Reading.model_validate({"decimal": self._reading.decimal})
        ).items():
            if column.element and name not in used:
                scales[name], amounts[name] = column.element.to_percent, self._table.numbers(name, self._reading).values
                is_balance[name] = np.zeros(len(column.values), dtype=bool)
        filled = fill_balances(amounts, is_balance, scales)
        return {feature.name: filled[feature.name] for feature in elements}

    def _note_new_elements(self) -> None:
        """An element that never varied in training is not required, but the model is blind to a change in it."""
        for name, value in self._schema.constant_elements:
            for header in matching_columns(name, self._table.names):
                amounts = self._table.numbers(header, self._reading).values
                self._note(np.abs(amounts - value) > 0.1 * value, header, f"was always {value:g} in training")

    def _fractions(self, features: list[Feature]) -> dict[str, np.ndarray]:
        if not features or not self._schema.formula:
            return {}
        if not matching_columns(self._schema.formula, self._table.names):
            raise UserError(
                f"{self._table.name} lacks '{self._schema.formula}'. The model takes each alloy from that column, as a "
                "formula in atomic proportions such as Fe70Cr20Ni10. Add or rename it."
            )
        header = find_column(self._schema.formula, self._table.names, self._table.name)
        fractions = element_fractions(texts_of(self._table.cells[header]))
        unreadable = ~(fractions.sum(axis=1).to_numpy() > 0)
        self._note(unreadable, header, "is not a formula")
        for symbol in fractions.columns.difference(self._schema.formula_elements):
            self._note(fractions[symbol].to_numpy() > 0, header, f"has {symbol}, which training never had")
        absent = np.where(unreadable, np.nan, 0.0)
        return {
            feature.name: fractions[feature.element].to_numpy() if feature.element in fractions else absent
            for feature in features
        }
