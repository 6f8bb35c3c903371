"""A sheet of an xlsx, xls or ods workbook as rows, once its size is known to be safe."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from castwise.data.cells import Rows, cell_text
from castwise.data.limits import MAX_BYTES, MAX_INFLATION, MAX_SHEET_CELLS, check_size
from castwise.data.names import fold, listed
from castwise.errors import UserError, damaged, did_you_mean

_CHUNK_BYTES = 1 << 22
_CELL_ADDRESS = re.compile(rb"<(?:\w+:)?c [^<>]*?r=[\"']([A-Z]{1,3})(\d{1,9})[\"'][^<>]*?(?<!/)>")
_ODS_CONTENT = "content.xml"
_ODS_PART = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?: ([^<>]*))?/?>")
_ODS_REPEATS = re.compile(rb"-repeated=[\"'](\d{1,12})")


def sheet_rows(path: Path, wanted: str | None) -> Rows:
    import python_calamine as calamine

    try:
        members = _checked_members(path) if zipfile.is_zipfile(path) else []
        has_merges = _ODS_CONTENT not in members  # the library reports none for ods
        with path.open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        sheet = _choose_sheet(book, partial(book.get_sheet_by_name, load_merged_cells=has_merges), wanted, path.name)
        rows = sheet.to_python(skip_empty_area=False)
        _fill_merged_down(rows, sheet.merged_cell_ranges if has_merges else [])
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise damaged(path.name, "a workbook") from error
    return ([cell_text(cell) for cell in row] for row in rows)


def _fill_merged_down(rows: list[list[Any]], ranges: Any) -> None:
    """A heat's analysis is often one cell merged across the rows of its tests."""
    for (top, left), (bottom, right) in ranges:
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]


def _choose_sheet(book: Any, load: Callable[[str], Any], wanted: str | None, name: str) -> Any:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is not None:
        titles = {fold(sheet.name): sheet.name for sheet in sheets}
        if fold(wanted) not in titles:
            raise UserError(f"{name} has no sheet '{wanted}'. {did_you_mean(wanted, titles.values())}")
        return load(titles[fold(wanted)])
    visible = [load(sheet.name) for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    tables = [sheet for sheet in visible if sheet.height > 1 and sheet.width > 1] or [
        sheet for sheet in visible if sheet.height
    ]
    if not tables:
        raise UserError(f"{name} is empty. Give a table with a header and rows below it.")
    if len(tables) > 1:
        raise UserError(
            f"{name} has tables on several sheets: {listed([sheet.name for sheet in tables])}. "
            "Choose one with --set reading.sheet=NAME."
        )
    return tables[0]


def _checked_members(path: Path) -> list[str]:
    """The workbook library allocates a sheet's whole rectangle, so a tiny file could exhaust the memory."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > min(2 * MAX_BYTES, max(20_000_000, MAX_INFLATION * path.stat().st_size)):
            raise UserError(f"{path.name} unpacks to {unpacked // 10**6:,} MB, which is too much. Save it as CSV.")
        for member in archive.namelist():
            extent = _ods_extent if member == _ODS_CONTENT else _xlsx_extent
            with archive.open(member) as file:
                check_size(path.name, *extent(_whole_tags(file)), max_cells=MAX_SHEET_CELLS)
        return archive.namelist()


def _whole_tags(file: Any) -> Iterator[bytes]:
    """Chunks of XML that end between tags."""
    rest = b""
    while chunk := file.read(_CHUNK_BYTES):
        whole, bracket, rest = (rest[-_CHUNK_BYTES:] + chunk).rpartition(b">")
        yield whole + bracket


def _xlsx_extent(chunks: Iterator[bytes]) -> tuple[int, int]:
    rows, letters = 0, {b""}
    for chunk in chunks:
        if addresses := _CELL_ADDRESS.findall(chunk):
            columns, numbers = zip(*addresses, strict=True)
            letters.update(columns)
            rows = max(rows, *map(int, set(numbers)))
    last = max(letters, key=lambda column: (len(column), column))
    return rows, sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last)))


def _ods_extent(chunks: Iterator[bytes]) -> tuple[int, int]:
    """Sheets are stacked, since the library reads them all at once."""
    row = column = rows = columns = 0
    for chunk in chunks:
        for part, attributes in _ODS_PART.findall(chunk):
            repeated = _ODS_REPEATS.search(attributes)
            repeats = int(repeated[1]) if repeated else 1
            if part == b"table":
                row = rows
            elif part == b"table-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"value" in attributes:
                    rows, columns = row, max(columns, column)
    return rows, columns
