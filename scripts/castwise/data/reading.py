"""The one reader: a file or a frame becomes a `Table` of named columns whose cells are as the user saved them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, takewhile, zip_longest
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from castwise.data.cells import Rows
from castwise.data.header import SEARCHED_ROWS, UNNAMED, Header, find_header
from castwise.data.limits import MAX_BYTES, check_size
from castwise.data.names import named_rows, tidy
from castwise.data.numbers import Numbers, marks_in, parse_numbers
from castwise.data.parquet_files import parquet_frame
from castwise.data.text_files import text_rows
from castwise.data.workbooks import sheet_rows
from castwise.errors import UserError
from castwise.finding import Finding
from castwise.settings import Reading

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CELLS_PER_BATCH = 200_000
_FOOTER_ROWS, _SUMMARY_ROWS = 20, 6
_REMARK = re.compile(r"[^\W\d]{4}\S* | \S*[^\W\d]{4}|^\W{3,}$")
_TOTAL = re.compile(r"(?:grand )?totals?|sum|summe", re.I)
_SUMMARY = re.compile(
    rf"{_TOTAL.pattern}|mean|average|avg|median|min(?:imum)?|max(?:imum)?|std\.? ?(?:dev)?|sd|count", re.I
)

Numbered = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True, eq=False)
class Table:
    cells: pd.DataFrame  # text, or typed where the source was typed
    row_numbers: np.ndarray  # as a spreadsheet shows them
    name: str
    units: dict[str, str] = field(default_factory=dict)  # from a second header row
    separator: str | None = None  # of a text file
    findings: list[Finding] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    @cached_property
    def decimal_marks(self) -> set[str]:
        return set().union(*(marks_in(cells) for _, cells in self.cells.head(500).items()))

    def numbers(self, name: str, reading: Reading) -> Numbers:
        return parse_numbers(self.cells[name], lambda cell, proven: self._decimal_mark(name, cell, proven, reading))

    def _decimal_mark(self, name: str, cell: str, proven: set[str], reading: Reading) -> str:
        """How to read `1,250` or `1.250`: as its column says, else the other columns, else the separator."""
        if "." in cell and self.separator is None:  # a workbook's own numbers reach us with a point
            return "."
        if reading.decimal:
            return reading.decimal
        marks = proven or self.decimal_marks
        if len(marks) == 1:
            return next(iter(marks))
        if len(proven) < 2 and ("." in cell or self.separator == ","):
            return "."
        if not marks and self.separator == ";":
            return ","
        raise UserError(
            f"{self.name}, column '{name}': '{cell}' could be {cell.replace(',', '.')} or "
            f"{re.sub('[.,]', '', cell)}. Name the decimal mark with --set 'reading.decimal=.' or "
            "--set 'reading.decimal=,' or save the numbers without thousands separators."
        )


def read_table(path: Path, reading: Reading) -> Table:
    try:
        signature = _signature(path)
        if signature == b"PAR1":
            return table_from_frame(parquet_frame(path), path.name)
        if signature in _WORKBOOK_SIGNATURES:
            return _table_from_rows(sheet_rows(path, reading.sheet), path.name, None)
        rows, separator = text_rows(path, reading.encoding)
        return _table_from_rows(rows, path.name, separator)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check the path and its permissions.") from error


def table_from_frame(frame: pd.DataFrame, name: str = "the frame") -> Table:
    """Rows are numbered from 1."""
    check_size(name, *frame.shape)
    if frame.empty:
        raise UserError(f"{name} has no rows or no columns. Give a table with both.")
    labels = [str(label[-1] if isinstance(label, tuple) else label) for label in frame.columns]
    names = _unique_names(["" if label.startswith("__index_level_") else tidy(label) for label in labels], name)
    cells = frame.copy(deep=False)
    cells.columns, cells.index = pd.Index(names), pd.RangeIndex(len(frame))
    return Table(cells, np.arange(1, len(frame) + 1), name)


def _signature(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not a file. Give the path of a table.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path.name} is larger than {MAX_BYTES // 10**6:,} MB, which is the limit. Save a part of it.")
    with path.open("rb") as file:
        return file.read(4)


def _unique_names(names: list[str], file: str) -> list[str]:
    names = [name or f"{UNNAMED}{position}" for position, name in enumerate(names)]
    first: dict[str, int] = {}
    for position, name in enumerate(names, 1):
        if first.setdefault(name, position) != position:
            raise UserError(f"{file}: columns {first[name]} and {position} are both named '{name}'. Rename one.")
    return names


def _table_from_rows(rows: Rows, name: str, separator: str | None) -> Table:
    numbered = ((number, row) for number, row in enumerate(rows, 1) if any(map(str.strip, row)))
    first = []
    for entry in islice(numbered, SEARCHED_ROWS):
        check_size(name, 1, len(entry[1]))
        first.append(entry)
    if not first:
        raise UserError(f"{name} is empty. Give a table with a header and rows below it.")
    header = find_header([row for _, row in first], name)
    names = _unique_names(header.names, name)
    skipped: list[int] = []
    short: list[int] = []
    body = _data_rows(chain(first[header.end :], numbered), header, skipped)
    row_numbers, columns = _to_columns(_fitted(body, len(names), short, name), len(names), name)
    if not len(row_numbers):
        raise UserError(f"{name} has a header but no rows. Give a table with rows below its header.")
    cells = {
        label: pd.arrays.ArrowStringArray(column)
        for label, given, column in zip(names, header.names, columns, strict=True)
        if given or pc.any(pc.not_equal(pc.utf8_trim_whitespace(column), "")).as_py()
    }
    units = {label: unit for label, unit in zip(names, header.units, strict=True) if unit}
    findings = _layout_findings([first[at][0] for at in header.doubtful], skipped, short)
    return Table(pd.DataFrame(cells), row_numbers, name, units, separator, findings)


def _data_rows(rows: Numbered, header: Header, skipped: list[int]) -> Numbered:
    """Leaves out repeats of the header, comments, and the totals and remarks at the foot of a sheet."""
    held: list[tuple[int, list[str]]] = []
    for number, row in rows:
        if row == header.spelling or (len(row) == 1 < len(header.names) and row[0].startswith("#")):
            skipped.append(number)
            continue
        held.append((number, row))
        if len(held) > 50 * _FOOTER_ROWS:
            yield from held[:-_FOOTER_ROWS]
            del held[:-_FOOTER_ROWS]
    while len(held) > 1 and _is_footer(held, header):
        skipped.append(held.pop()[0])
    yield from held


def _is_footer(rows: list[tuple[int, list[str]]], header: Header) -> bool:
    """Whether the last of the rows is a total, a remark or a ruled line."""
    filled = [cell.strip() for cell in rows[-1][1] if cell.strip()]
    if _SUMMARY.fullmatch(filled[0].rstrip(":")):
        return _ends_in_summary([next(filter(str.strip, row)).strip().rstrip(":") for _, row in rows])
    return len(filled) == 1 and sum(map(bool, header.names)) > 2 and bool(_REMARK.search(filled[0]))


def _ends_in_summary(labels: list[str]) -> bool:
    """`min` and `max` may be a column's ordinary levels, or name the few rows of a table to predict.

    A single total is neither, however short the table is.
    """
    foot = takewhile(_SUMMARY.fullmatch, reversed(labels[1:]))
    if any(_TOTAL.fullmatch(label) and labels.count(label) == 1 for label in foot):
        return True
    earlier = labels[:-_SUMMARY_ROWS]
    return len(earlier) > 2 and not any(map(_SUMMARY.fullmatch, earlier))


def _fitted(rows: Numbered, width: int, short: list[int], file: str) -> Numbered:
    for number, row in rows:
        if len(row) < width:
            short.append(number)
        elif len(row) > width and any(map(str.strip, row[width:])):
            raise UserError(
                f"{file}, row {number}: {len(row)} cells, but the header has {width}. "
                "Put quotation marks around any cell that holds the separator, or name every column."
            )
        yield number, row


def _to_columns(rows: Numbered, width: int, file: str) -> tuple[np.ndarray, list[pa.ChunkedArray]]:
    """Packs the rows in batches, so that only one batch is ever held as Python strings."""
    row_numbers: list[int] = []
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    while batch := list(islice(rows, max(_CELLS_PER_BATCH // width, 500))):
        numbers, cells = zip(*batch, strict=True)
        row_numbers.extend(numbers)
        check_size(file, len(row_numbers), width)
        columns: Iterable[tuple[str, ...]] = zip_longest([""] * width, *cells, fillvalue="")
        for column_chunks, column in zip(chunks, columns, strict=False):
            column_chunks.append(pa.array(column[1:], pa.large_string()))
    return np.array(row_numbers), [pa.chunked_array(column, pa.large_string()) for column in chunks]


def _layout_findings(in_header: list[int], skipped: list[int], short: list[int]) -> list[Finding]:
    findings = []
    if in_header:
        message = f"Read as part of the header: {named_rows(in_header)}. If that is data, move it further down."
        findings.append(Finding("header_rows", message))
    if skipped:
        message = f"Skipped as totals, remarks or repeats of the header: {named_rows(sorted(skipped))}."
        findings.append(Finding("skipped_rows", message))
    if short:
        message = f"Fewer cells than the header in {named_rows(short)}. The last columns there are taken as blank."
        findings.append(Finding("short_rows", message))
    return findings
