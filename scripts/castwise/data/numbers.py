"""Cells as numbers or as labels, however they were typed. The work is done once per distinct cell."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from castwise.data.cells import cell_text
from castwise.data.names import is_unit, tidy

_NO_LABEL = {"", "?", "n/a", "nan", "null", "<na>", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
_NO_NUMBER = "- -- --- – — . / * na n.a. n.a nd n.d. n.d n/d nr nm bdl <lod <dl tr trace missing unknown inf -inf #nv"
MISSING = _NO_LABEL | set(_NO_NUMBER.split())
_BALANCE = ["bal", "bal.", "balance", "rem", "rem.", "remainder", "rest", "base"]

# What instruments and historians write for "no reading"; 9.9e37 is an overflow.
_SENTINELS = [-999, -9999, -99999]
LARGEST = 1e36

_EXPONENT = r"(?:[eE][+-]?\d{1,3})?"
_WITH_POINT = rf"^[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[, ']\d{{3}})+)(?:\.\d*)?|\.\d+){_EXPONENT}$"
_WITH_COMMA = rf"^[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[. ']\d{{3}})+)(?:,\d+)?|,\d+){_EXPONENT}$"
_TWO_READINGS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_PARTS = r"^'?(?P<bound>[<>≤≥~≈]?)=? ?(?P<number>[+-]?[\d.,' ]*\d\.?(?:[eE][+-]?\d+)?)(?: ?± ?[\d.,]+)?(?P<unit>.*)$"
_WHOLE = re.compile(r"(-?\d+)[.,]0")


class Cell(IntEnum):
    NUMBER = 0
    BLANK = 1
    MARKER = 2  # `n/a` and the like
    LIMIT = 3  # `<0.01`, `>100`
    BALANCE = 4
    TEXT = 5


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # NaN where the cell holds no number
    cells: np.ndarray  # a `Cell` for each row
    unit: str = ""  # written in the cells themselves
    doubtful: dict[str, float] = field(default_factory=dict)  # a cell with two readings, and the one taken


def _distinct(cells: pd.Series) -> tuple[np.ndarray, pa.Array]:
    """Each row's position among the distinct cells, and those as text; the last one is the blank."""
    if isinstance(cells.dtype, pd.StringDtype):
        codes, distinct = pd.factorize(cells)
        return codes, pa.concat_arrays([_arrow(pd.Series(distinct)), pa.array([""], pa.large_string())])
    codes, distinct = pd.factorize(cells.map(str, na_action="ignore") if _is_nested(cells) else cells)
    return codes, pa.array([*map(cell_text, distinct.tolist()), ""], pa.large_string())


def _is_nested(cells: pd.Series) -> bool:
    return cells.dtype == object and any(isinstance(cell, list | dict | set | np.ndarray) for cell in cells)


def _arrow(cells: pd.Series) -> pa.Array:
    array = pa.array(cells, pa.large_string())
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _flags(array: pa.Array) -> np.ndarray:
    return array.to_numpy(zero_copy_only=False)


def _matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return _flags(pc.match_substring_regex(texts, pattern))


def texts_of(cells: pd.Series) -> pd.Categorical:
    """Trimmed text, with NaN for blanks."""
    codes, distinct = _distinct(cells)
    texts = [None if (text := tidy(cell)).casefold() in _NO_LABEL else text for cell in distinct.to_pylist()]
    merged, levels = pd.factorize(np.array(texts, dtype=object))
    return pd.Categorical.from_codes(merged[codes], pd.Index(levels, dtype=object))


def label_key(text: str) -> str:
    """`Yes` and `yes ` are one label, and so are `7075` and `7075.0`."""
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else text.casefold()


def labels_of(cells: pd.Series) -> pd.Categorical:
    """Like `texts_of`, with each label in its most frequent spelling, and the levels sorted."""
    texts = texts_of(cells)
    counts = np.bincount(texts.codes[texts.codes >= 0], minlength=len(texts.categories))
    spellings: dict[str, str] = {}
    for _, text in sorted(zip(-counts, texts.categories, strict=True)):
        spellings.setdefault(key := label_key(text), key if _WHOLE.fullmatch(text) else text)
    position = {key: index for index, key in enumerate(sorted(spellings))}
    codes = np.array([*(position[label_key(text)] for text in texts.categories), -1])
    return pd.Categorical.from_codes(codes[texts.codes], pd.Index([spellings[key] for key in position], dtype=object))


def marks_in(cells: pd.Series) -> set[str]:
    """The decimal marks that some of these cells can only be read with."""
    return _marks(pc.utf8_trim_whitespace(_distinct(cells)[1])) if cells.dtype.kind == "O" else set()


def _marks(texts: pa.Array) -> set[str]:
    point, comma = _matches(texts, _WITH_POINT), _matches(texts, _WITH_COMMA)
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


def parse_numbers(cells: pd.Series, settle: Callable[[str, set[str]], str]) -> Numbers:
    """`settle` gives the decimal mark for a cell such as `1,250`, knowing the marks that its column proves."""
    numbers = _parse(cells, settle)
    unreal = (np.abs(numbers.values) >= LARGEST) | np.isin(numbers.values, _SENTINELS)
    if not unreal.any():
        return numbers
    kinds = np.where(unreal, Cell.MARKER, numbers.cells).astype(np.int8)
    return replace(numbers, values=np.where(unreal, np.nan, numbers.values), cells=kinds)


def _parse(cells: pd.Series, settle: Callable[[str, set[str]], str]) -> Numbers:
    if cells.dtype.kind in "fium":
        seconds = cells.dt.total_seconds() if cells.dtype.kind == "m" else cells
        values = seconds.to_numpy(dtype=float, na_value=np.nan)
        return _without_text(values)
    if isinstance(cells.dtype, pd.StringDtype) and (plain := _plain_numbers(_arrow(cells))) is not None:
        return _without_text(plain)
    codes, distinct = _distinct(cells)
    parsed = _parse_texts(distinct, settle)
    return Numbers(parsed.values[codes], parsed.cells[codes], parsed.unit, parsed.doubtful)


def _without_text(values: np.ndarray) -> Numbers:
    return Numbers(values, np.where(np.isnan(values), np.int8(Cell.BLANK), np.int8(Cell.NUMBER)))


def _plain_numbers(texts: pa.Array) -> np.ndarray | None:
    """The fast path, for a column of nothing but numbers with a decimal point and blanks."""
    filled = pc.if_else(pc.equal(texts, ""), None, texts)
    try:
        values = _flags(pc.cast(filled, pa.float64()))
    except pa.ArrowInvalid:
        return None
    if np.isfinite(values).sum() != len(filled) - filled.null_count:
        return None
    first = texts.slice(0, 200).fill_null("")
    is_settled = "." in _marks(first) or not _matches(texts.fill_null(""), _TWO_READINGS).any()
    return values if is_settled else None


def _parse_texts(raw: pa.Array, settle: Callable[[str, set[str]], str]) -> Numbers:
    texts = pc.utf8_trim_whitespace(pc.replace_substring_regex(raw, r"[\s\p{Z}\x{200b}\x{feff}]+", " "))
    is_full_width = pc.match_substring_regex(texts, r"[\x{ff00}-\x{ff5e}]")
    texts = pc.if_else(is_full_width, pc.utf8_normalize(texts, "NFKC"), texts)
    lower = pc.utf8_lower(texts)
    signed = pc.replace_substring(pc.replace_substring_regex(texts, r"^[−–]", "-"), "’", "'")
    parts = pc.extract_regex(signed, _PARTS)
    bounds, digits, suffixes = (pc.struct_field(parts, name).fill_null("") for name in ("bound", "number", "unit"))
    unit, has_that_unit = _common_unit(suffixes)
    values, doubtful = _to_floats(pc.if_else(pa.array(has_that_unit), digits, ""), settle)
    below, above = _matches(bounds, "[<≤]"), _matches(bounds, "[>≥]")
    kinds = np.select(
        [
            np.isfinite(values) & (below | above),
            np.isfinite(values),
            _flags(pc.equal(texts, "")),
            _flags(pc.is_in(lower, pa.array(sorted(MISSING)))),
            _flags(pc.is_in(lower, pa.array(_BALANCE))),
        ],
        [Cell.LIMIT, Cell.NUMBER, Cell.BLANK, Cell.MARKER, Cell.BALANCE],
        Cell.TEXT,
    )
    values = np.where(np.isfinite(values), np.where(below & (values > 0), values / 2, values), np.nan)
    return Numbers(values, kinds.astype(np.int8), unit, doubtful)


def _common_unit(suffixes: pa.Array) -> tuple[str, np.ndarray]:
    """The unit that follows the numbers, if there is only one, and the cells that have it or none. `316L` has none."""
    found = [text for text in pc.unique(suffixes).to_pylist() if is_unit(text.strip()) and not _is_grade_suffix(text)]
    units = {text.strip() for text in found}
    allowed = ["", *found] if len(units) == 1 else [""]
    return units.pop() if len(units) == 1 else "", _flags(pc.is_in(suffixes, pa.array(allowed)))


def _is_grade_suffix(text: str) -> bool:
    return text[0].isupper() and text not in ("MPa", "GPa", "HV", "HB", "HRC", "Hz")


def _to_floats(digits: pa.Array, settle: Callable[[str, set[str]], str]) -> tuple[np.ndarray, dict[str, float]]:
    point, comma = _matches(digits, _WITH_POINT), _matches(digits, _WITH_COMMA)
    proven, two_readings = _marks(digits), _matches(digits, _TWO_READINGS)
    by_comma, doubtful = comma & ~point, []
    for mark in ".,":
        open_cells = two_readings & _flags(pc.match_substring(digits, mark))
        if open_cells.any():
            first = int(open_cells.argmax())
            decimal = settle(digits[first].as_py(), proven)
            by_comma = by_comma | (open_cells & (decimal == ","))
            if proven != {decimal} and (mark, decimal) != (".", "."):
                doubtful.append(first)
    plain = pc.if_else(
        pa.array(by_comma),
        pc.replace_substring(pc.replace_substring_regex(digits, r"[. '+]", ""), ",", "."),
        pc.replace_substring_regex(digits, r"[, '+]", ""),
    )
    values = _flags(pc.cast(pc.if_else(pa.array(point | comma), plain, None), pa.float64()))
    return values, {digits[position].as_py(): float(values[position]) for position in doubtful}
