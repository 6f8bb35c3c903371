"""Finds the header among a file's first rows: below any titles, with a row of categories above or of units below."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from castwise.data.elements import parse_header
from castwise.data.names import SHARE, is_unit, split_unit, tidy
from castwise.data.numbers import MISSING
from castwise.errors import UserError

SEARCHED_ROWS = 60
UNNAMED = "Unnamed: "
_VALUE = re.compile(r"[<>≤≥~]? ?[-+−]?[.,]?\d[\d.,:/' -]*(?:[eE][-+]?\d+|T[\d:.+Z]+| ?%)?")
_ALSO_AN_ELEMENT = {"C", "N", "K", "V", "W", "F", "Mg"}
_NO_READING = MISSING | {"none", "pending", "tbd", "tba", "tbc", "todo", "not measured", "not tested"}
_ALSO_A_HEADER = {"", "-", "Na", "Nd", "nm"}


@dataclass(frozen=True)
class Header:
    names: list[str]  # "" where there is none
    units: list[str]
    spelling: list[str]  # the names' row as the file has it
    end: int  # the position of the first row below the header
    doubtful: list[int]  # the positions of its lower rows that hold more than units


def find_header(rows: list[list[str]], file: str) -> Header:
    """`rows` are the file's first rows that are not empty."""
    width = max(map(len, rows))
    grid = [[tidy(cell) for cell in row] + [""] * (width - len(row)) for row in rows]
    at = _names_row(grid, file)
    above = grid[at - 1] if at and _is_category_row(grid[at - 1], grid[at]) else [""] * width
    names, units, end = grid[at], [""] * width, at + 1
    doubtful = []
    while end < min(at + 3, len(grid)) and _continues_header(grid[end], names, grid[end + 1 :]):
        row = ["" if cell == name else cell for cell, name in zip(grid[end], names, strict=True)]  # merged downwards
        units = _units_in(row, names)
        lower = ["" if unit or _says_nothing(cell) else cell for cell, unit in zip(row, units, strict=True)]
        if not all(_says_nothing(cell) or is_unit(_bare(cell)) for cell in row):
            doubtful.append(end)
        if any(lower):
            above, names = names, lower
        end += 1
    categories = _spread(above)
    names = [name or top for name, top in zip(names, above, strict=True)]
    units = [unit or _inherited_unit(*pair) for unit, *pair in zip(units, names, categories, strict=True)]
    length = max(len(row) for row in rows[max(at - 1, 0) : end])
    return Header(_qualified(names, categories)[:length], units[:length], rows[at], end, doubtful)


def _is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell))


def _labels(row: list[str]) -> list[str]:
    return [cell for cell in row if cell and not _is_value(cell)]


def _names_row(grid: list[list[str]], file: str) -> int:
    """The first of the rows with the most different labels; titles have fewer, and so have rows of values."""
    counts = [len(set(_labels(row))) for row in grid]
    filled = [sum(map(bool, row)) for row in grid]
    most, widest = max(counts), max(filled)
    at = counts.index(most)
    # In a table of text alone, a header with an unnamed or repeated column has one label fewer than the rows.
    while at and counts[at - 1] >= max(most - 1, 2) and filled[at - 1] >= widest - 1:
        if counts.count(most) == 1 and not _is_like_a_record(grid[at], grid[at - 1], grid[at + 1 :]):
            break
        at -= 1
    values = filled[at] - len(_labels(grid[at]))
    kinds = [[_is_value(cell) for cell in row] for row in grid[at : at + 3]]
    if not most or (values and len(kinds) > 1 and all(kind == kinds[0] for kind in kinds) and 2 * values >= widest):
        raise UserError(f"{file} has no header: its first row holds values. Add a row that names the columns.")
    return at


def _is_category_row(row: list[str], names: list[str]) -> bool:
    """A title stands alone in the first column, or is a label with a value."""
    labels = _labels(row)
    if len(labels) != sum(map(bool, row)) or any(label.endswith(":") or label[0] == "#" for label in labels):
        return False
    first = next(position for position, name in enumerate(names) if name)
    return any(row[first + 1 :])


def _holds_numbers(column: Sequence[str]) -> bool:
    return 2 * sum(map(_is_value, column)) >= len(column)


def _is_like_a_record(row: list[str], names: list[str], below: list[list[str]]) -> bool:
    """Whether a cell fits the labels under it, as `no` does among `no` and `yes`, or `H1` above `H2`."""
    records = [other for other in below if other != row]  # a header may be repeated
    return any(
        re.sub(r"\d+", "0", cell) in {re.sub(r"\d+", "0", other) for other in column}
        for cell, name, *column in zip(row, names, *records, strict=True)
        if cell != name and cell.casefold() not in MISSING and not _is_value(cell) and not _holds_numbers(column)
    )


def _stands_for_a_number(cell: str) -> bool:
    bare = _bare(cell)
    return _is_value(bare) or (bare.casefold() in _NO_READING and bare not in _ALSO_A_HEADER)


def _continues_header(row: list[str], names: list[str], below: list[list[str]]) -> bool:
    """A row without values that has units or names where the rows below have numbers, and is no record itself."""
    if any(_is_value(cell) for cell in row) or not below or _is_like_a_record(row, names, below):
        return False
    if all(map(_says_nothing, row)):  # a ruled line, or no column has a unit
        return True
    numeric = [cell for cell, *column in zip(row, *below, strict=True) if _holds_numbers(column)]
    labels = [cell for cell in numeric if not _says_nothing(cell) and not _stands_for_a_number(cell)]
    units = [cell for cell in labels if is_unit(_bare(cell)) or cell != _bare(cell)]
    if len(units) == len(labels):
        return bool(labels)
    # Names may repeat under categories, but under a header that is complete, one word in several columns is a remark.
    is_remark = all(row) and len(set(names)) == len(names) and all(names) and len(set(labels)) < len(labels)
    if 2 * len(units) < len(labels) and (is_remark or any(map(_stands_for_a_number, numeric))):
        return False
    return len(labels) > max(1, len(numeric) / 2) and not any(
        cell[0].isdigit() and not is_unit(cell) for cell in labels
    )


def _bare(cell: str) -> str:
    return cell[1:-1].strip() if cell[:1] + cell[-1:] in ("[]", "()") else cell


def _says_nothing(cell: str) -> bool:
    return not _bare(cell).strip("-–—")


def _units_in(row: list[str], names: list[str]) -> list[str]:
    """The cells of a second header row that are units. `C` or `V` is one only where the row is one of units."""
    cells = ["" if _says_nothing(cell) else _bare(cell) for cell in row]
    sure = [
        bool(cell) and (cell != raw or (is_unit(cell) and cell not in _ALSO_AN_ELEMENT))
        for cell, raw in zip(cells, row, strict=True)
    ]
    over = [name for name, cell in zip(names, cells, strict=True) if cell]
    each_has_a_name = all(over) and len(set(over)) == len(over)
    if each_has_a_name and (any(sure) or all(is_unit(cell) for cell in cells if cell)):
        return cells
    return [cell if is_sure and name else "" for cell, is_sure, name in zip(cells, sure, names, strict=True)]


def _inherited_unit(name: str, category: str) -> str:
    """A file does not say where a merged `Composition (wt%)` ends, so only elements take that unit."""
    unit = split_unit(category)[1]
    return "" if re.fullmatch(SHARE, unit, re.I) and not parse_header(name) else unit


def _spread(categories: list[str]) -> list[str]:
    """A merged cell covers the empty ones to its right."""
    spread = [""]
    for category in categories:
        spread.append(category or spread[-1])
    return spread[1:]


def _qualified(names: list[str], categories: list[str]) -> list[str]:
    """`Flow` under both `Zone 1` and `Zone 2` gives two columns."""
    counts = Counter(names)
    pairs = Counter(zip(names, categories, strict=True))
    return [
        f"{category} {name}".strip() if name and counts[name] > 1 and pairs[name, category] == 1 else name
        for name, category in zip(names, categories, strict=True)
    ]
