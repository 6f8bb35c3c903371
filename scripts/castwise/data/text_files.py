"""Delimited text files as rows."""

import csv
import io
from pathlib import Path

from castwise.data.cells import Rows
from castwise.data.limits import check_size
from castwise.errors import UserError

# In order of preference. A table holds too little prose to tell other code pages from these.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = [",", ";", "\t", "|"]
_SAMPLE_LINES, _SAMPLE_LINE_LENGTH = 40, 400
_MAX_LINE_LENGTH = 4_000_000
_SAMPLE_BYTES = 1 << 22


def text_rows(path: Path, encoding: str | None) -> tuple[Rows, str]:
    """The records of a delimited file, and its separator."""
    data = path.read_bytes()
    lines = max(data.count(b"\n"), data.count(b"\r"), 1)
    check_size(path.name, lines - 1, 1)
    data = (_decoded(data, encoding, path.name) if encoding else _detected(data, path.name)).encode()
    separator = _separator(data)
    check_size(path.name, lines - 1, data.count(separator.encode()) // (lines + 1))
    return _records(data, separator, path.name), separator


def _decoded(data: bytes, encoding: str, name: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise UserError(
            f"reading.encoding: '{encoding}' is no known encoding. Give one such as utf-8, cp1252, cp1251 or gbk."
        ) from None
    except UnicodeError as error:
        raise UserError(f"{name} is not {encoding} text ({error}). Correct reading.encoding, or remove it.") from error


def _detected(data: bytes, name: str) -> str:
    import charset_normalizer

    readings = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    reading = min(readings, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if reading is None or "\0" in str(reading):
        raise UserError(
            f"{name} is binary, or text in an unusual encoding. Save it as CSV (UTF-8), xlsx, xls, ods or Parquet, "
            "or name the encoding with --set reading.encoding=NAME."
        )
    return str(reading)


def _separator(data: bytes) -> str:
    import clevercsv

    lines = [line for line in data[:_SAMPLE_BYTES].splitlines()[: 4 * _SAMPLE_LINES] if line.strip()][:_SAMPLE_LINES]
    sample = b"\n".join(line[:_SAMPLE_LINE_LENGTH] for line in lines).decode(errors="ignore")
    dialect = clevercsv.Detector().detect(sample, delimiters=_SEPARATORS)
    return dialect.delimiter if dialect and dialect.delimiter in _SEPARATORS else ","


def _records(data: bytes, separator: str, name: str) -> Rows:
    file = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", newline="")
    lines = iter(lambda: file.readline(_MAX_LINE_LENGTH), "")
    number, width, previous_width = 0, 0, 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number, width, previous_width = number + 1, len(row), width
            yield row
    except csv.Error as error:
        raise UserError(
            f"{name}, row {number + 1}: a quotation mark is misplaced or never closed, or a cell is too long "
            f"({error}). Mend that row, or export the file again."
        ) from error
    is_remark = width == 1 and " " in row[0].strip()
    if width < previous_width and not is_remark and not data.endswith((b"\n", b"\r")):
        raise UserError(
            f"{name} seems cut short: it ends in the middle of row {number}, after {width} of {previous_width} "
            "cells. Export it again, or delete that row."
        )
