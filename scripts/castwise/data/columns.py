"""A table's cells as typed columns: numbers with units, elements, categories, formulas, dates and IDs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from castwise.data import kinds
from castwise.data.dates import are_dates
from castwise.data.elements import Element, parse_header, recognise_elements
from castwise.data.formulas import are_formulas, element_fractions
from castwise.data.names import counted, find_column, find_columns, listed, named_rows, split_unit, words
from castwise.data.numbers import Cell, Numbers, labels_of, texts_of
from castwise.data.reading import Table
from castwise.finding import Finding
from castwise.settings import Reading

_FORMULA_WORDS = {"formula", "composition", "compound", "stoichiometry"}


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: str  # number, category, formula, date or id
    values: Any  # a float array or a pandas Categorical; IDs and dates may be either
    unit: str = ""
    element: Element | None = None
    source: Literal["column", "formula", "derived"] = "column"
    expression: str | None = None
    findings: list[Finding] = field(default_factory=list)

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.values, np.ndarray)

    @property
    def blank(self) -> np.ndarray:
        return np.isnan(self.values) if self.is_numeric else self.values.codes < 0

    @property
    def floats(self) -> np.ndarray:
        """The values, or for labels their codes; NaN for blanks."""
        return self.values if self.is_numeric else np.where(self.blank, np.nan, self.values.codes)

    @property
    def labels(self) -> pd.Categorical:
        return labels_of(pd.Series(self.values)) if self.is_numeric else self.values

    def take(self, kept: np.ndarray) -> "Column":
        values = self.values[kept]
        return replace(self, values=values if self.is_numeric else values.remove_unused_categories())


def read_columns(table: Table, reading: Reading) -> dict[str, Column]:
    forced = dict.fromkeys(find_columns(reading.categories, table.names, "reading.categories"), "category")
    forced |= dict.fromkeys(find_columns(reading.numbers, table.names, "reading.numbers"), "number")
    given_units = {find_column(name, table.names, "reading.units"): unit for name, unit in reading.units.items()}
    columns, balances = {}, {}
    for name in table.names:
        unit = given_units.get(name) or split_unit(name)[1] or table.units.get(name, "")
        columns[name], balances[name] = _read_column(table, name, unit, forced.get(name), reading)
    numbers = {name: column.values for name, column in columns.items() if column.kind == "number"}
    chosen = None if reading.elements is None else find_columns(reading.elements, table.names, "reading.elements")
    elements = recognise_elements(numbers, {name: columns[name].unit for name in numbers}, chosen)
    scales = {name: element.to_percent for name, element in elements.items()}
    filled = fill_balances(numbers, balances, scales)
    for name, element in elements.items():
        columns[name] = replace(columns[name], values=filled[name], unit=element.unit, element=element)
    for name in numbers:
        if name not in elements and balances[name].any():
            message = f"'{name}' says `bal.` but is not an element column, so those cells are taken as blank."
            columns[name].findings.append(Finding("unreadable_numbers", message, [name]))
    return columns


def fill_balances(
    values: Mapping[str, np.ndarray], is_balance: Mapping[str, np.ndarray], to_percent: Mapping[str, float]
) -> dict[str, np.ndarray]:
    """The element columns, with each `bal.` replaced by what the row's other elements leave of 100%."""
    rest = 100 - np.nansum([values[name] * scale for name, scale in to_percent.items()], axis=0)
    return {
        name: np.where(is_balance[name], (rest / scale).round(10), values[name]) for name, scale in to_percent.items()
    }


def _read_column(table: Table, name: str, unit: str, forced: str | None, reading: Reading) -> tuple[Column, np.ndarray]:
    """The column, and the rows in which it says `bal.`."""
    cells, nowhere = table.cells[name], np.zeros(len(table.cells), dtype=bool)
    if forced == "category" or cells.dtype.kind == "b":
        return Column(name, "category", labels_of(cells), unit), nowhere
    numbers = table.numbers(name, reading)
    is_balance = numbers.cells == Cell.BALANCE
    if not forced and not kinds.mostly_numbers(numbers, cells):
        return _text_column(table, name, unit, numbers), nowhere
    unit, known = unit or numbers.unit, numbers.values[~np.isnan(numbers.values)]
    kind = "number"
    if not forced and len(known) and not parse_header(name, unit):
        if kinds.is_named_as_date(name) and known.min() > 1900:
            kind = "date"
        elif not unit and (known == known.round()).all():
            kind = kinds.kind_of_whole_numbers(name, known, cells)
    has_text = (numbers.cells == Cell.TEXT).any()
    if kind == "category" or (kind != "number" and has_text):
        return Column(name, kind, labels_of(cells)), nowhere
    findings = _number_findings(table, name, numbers) if kind == "number" else []
    return Column(name, kind, numbers.values, unit, findings=findings), is_balance


def _text_column(table: Table, name: str, unit: str, numbers: Numbers) -> Column:
    texts = texts_of(table.cells[name])
    levels = list(texts.categories)
    if are_dates(levels):
        return Column(name, "date", texts)
    if are_formulas(levels, is_named_so=bool(_FORMULA_WORDS.intersection(words(name)))):
        return Column(name, "formula", texts)
    labels = labels_of(table.cells[name])
    kind = kinds.kind_of_labels(name, len(labels.categories), int((labels.codes >= 0).sum()))
    findings = []
    if (numbers.cells == Cell.NUMBER).sum() >= 0.2 * (labels.codes >= 0).sum() and not kinds.is_named_as_code(name):
        message = (
            f"'{name}' mixes numbers with text ({_examples(table, name, numbers.cells == Cell.TEXT)}), so it is read "
            "as labels. To read it as numbers, with the text as blanks, list it under reading.numbers."
        )
        findings.append(Finding("mixed_column", message, [name]))
    return Column(name, kind, labels, unit, findings=findings)


def _examples(table: Table, name: str, rows: np.ndarray) -> str:
    return listed(table.cells[name][rows].astype(str).str.strip().unique().tolist(), most=3)


def _number_findings(table: Table, name: str, numbers: Numbers) -> list[Finding]:
    findings = []
    for cell, code, outcome in (
        (Cell.MARKER, "missing_markers", "taken as blank"),
        (Cell.LIMIT, "detection_limits", "taken as half of an upper limit, or as the lower limit itself"),
        (Cell.TEXT, "unreadable_numbers", "not a number, so taken as blank"),
    ):
        if (rows := numbers.cells == cell).any():
            where = f" in {named_rows(table.row_numbers[rows].tolist())}" if cell == Cell.TEXT else ""
            message = (
                f"'{name}' has {counted(rows.sum(), 'cell')} like {_examples(table, name, rows)}{where}: {outcome}."
            )
            findings.append(Finding(code, message, [name]))
    for text, value in numbers.doubtful.items():
        message = f"In '{name}', '{text}' allows two readings and is read as {value:g}. reading.decimal overrides that."
        findings.append(Finding("ambiguous_numbers", message, [name]))
    return findings


def formula_columns(formula: Column) -> dict[str, Column]:
    return {
        symbol: Column(
            symbol, "number", values.to_numpy(), "atomic fraction", Element(symbol, "", 100.0, True, symbol), "formula"
        )
        for symbol, values in element_fractions(formula.values).items()
    }


def frame_of(columns: Iterable[Column], rows: int) -> pd.DataFrame:
    """Floats, and labels as text with None for blanks."""
    data = {
        column.name: column.values
        if column.is_numeric
        else pd.Series(np.array([*column.values.categories, None], dtype=object)[column.values.codes], dtype=object)
        for column in columns
    }
    return pd.DataFrame(data, index=pd.RangeIndex(rows))


def composition_of(table: Table, reading: Reading) -> pd.DataFrame:
    """Every row's elements in percent, by symbol. `attrs["basis"]` is `weight` or `atomic`; blanks stay NaN."""
    columns = list(read_columns(table, reading).values())
    formula = next((column for column in columns if column.kind == "formula"), None)
    if formula and not any(column.element for column in columns):
        columns = list(formula_columns(formula).values())
    elements = [(column.element, column.values) for column in columns if column.element]
    percent = {element.symbol: values * element.to_percent for element, values in elements}
    composition = pd.DataFrame(percent, index=table.cells.index)
    composition.attrs["basis"] = "atomic" if any(element.is_atomic for element, _ in elements) else "weight"
    return composition
