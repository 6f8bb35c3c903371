"""The one CSV writer. A spreadsheet that opens its files runs nothing."""

import re
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

CELLS_AT_ONCE = 2_000_000
_FORMULA_START = re.compile(r"\t|\s*[=+\-@]")
_HARMLESS = re.compile(r"\s*(?:[+-][.,]?\d[\d., ]*(?:[eE][+-]?\d+)?%?|[+-])\s*")


def _as_text(cell: Any) -> Any:
    """A leading apostrophe is how spreadsheets mark text."""
    if not isinstance(cell, str):
        return cell
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")  # a lone CR is not quoted, and would start a new row
    return f"'{cell}" if _FORMULA_START.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def write_csv(frame: pd.DataFrame, destination: Path | TextIO) -> None:
    block = max(1, CELLS_AT_ONCE // max(frame.shape[1], 1))
    for start in range(0, max(len(frame), 1), block):
        safe = _as_texts(frame.iloc[start : start + block])
        safe.to_csv(destination, mode="a" if start else "w", header=not start, index=False, lineterminator="\n")


def _are_plain_numbers(cells: pd.Series) -> bool:
    """Most of a table that was read as text, which is then checked without visiting each cell in Python."""
    return isinstance(cells.dtype, pd.StringDtype) and bool(cells.str.fullmatch(r"(?:-?[0-9]+\.?[0-9]*)?").all())


def _as_texts(frame: pd.DataFrame) -> pd.DataFrame:
    safe = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind in "OU" and not _are_plain_numbers(frame.iloc[:, position]):
            cells = frame.iloc[:, position].to_numpy(dtype=object)
            safe.isetitem(position, pd.Series([_as_text(cell) for cell in cells], index=frame.index, dtype=object))
    safe.columns = pd.Index([_as_text(name) for name in frame.columns])
    return safe
