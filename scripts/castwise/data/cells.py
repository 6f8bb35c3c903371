"""Cells as text, whatever kind of file they came from."""

import datetime
from collections.abc import Iterator

Rows = Iterator[list[str]]


def cell_text(cell: object) -> str:
    """A typed cell as a text file would hold it."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e16 else str(cell)
    if isinstance(cell, datetime.timedelta):
        return cell_text(cell.total_seconds())
    return str(cell)
