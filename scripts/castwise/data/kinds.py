"""What a column's name and values say that it is: a quantity, a category, an ID or a date."""

import numpy as np
import pandas as pd

from castwise.data.header import UNNAMED
from castwise.data.names import words
from castwise.data.numbers import Cell, Numbers

_RECORDS = {
    *("heat", "cast", "lot", "batch", "sample", "specimen", "coil", "slab", "billet", "ingot", "run", "trial"),
    *("record", "row", "entry", "experiment"),
}
_THINGS = _RECORDS | {
    *("melt", "charge", "bloom", "plate", "weld", "part", "order", "test", "item", "exp", "job", "drop", "case"),
}
_NUMBERING = {"no", "nr", "num", "number", "#", "index", "idx"}
_IDS = {"id", "uid", "uuid", "serial", "catalog", "catalogue", "barcode", "identifier"}
_CODES = {
    *("alloy", "grade", "material", "designation", "series", "type", "code", "class", "category", "family", "filler"),
    *("steel", "temper", "strand", "line", "machine", "caster", "furnace", "shift", "crew", "operator", "supplier"),
}
# Common designations that no one would take for a temperature, a year or a round setting.
_DESIGNATIONS = {
    *(2219, 2618, 3003, 3004, 3105, 4043, 4047, 5052, 5083, 5086, 5182, 5183, 5356, 5454, 5754, 6005, 6016, 6060),
    *(6061, 6063, 6082, 6111, 7005, 7020, 7050, 7055, 7075, 7085, 7475, 1018, 1045, 4130, 4140, 4340, 8620, 52100),
    *(304, 316, 321, 347),
}


def mostly_numbers(numbers: Numbers, cells: pd.Series) -> bool:
    counts = np.bincount(numbers.cells, minlength=len(Cell))
    readable, texts = counts[[Cell.NUMBER, Cell.LIMIT, Cell.BALANCE]].sum(), counts[Cell.TEXT]
    if not texts:
        return True
    if counts[Cell.BALANCE] and readable == counts[Cell.BALANCE]:  # `Base` among other labels
        return False
    if readable < texts:
        return False
    if len(np.unique(numbers.values[~np.isnan(numbers.values)])) > 8:
        return True
    # Among few settings, a word that recurs, or `None`, is one more setting. A lone one is a slip.
    spellings = cells[numbers.cells == Cell.TEXT].astype(str).str.strip().str.casefold()
    is_slip = readable >= (3 if spellings.is_unique else 19) * texts
    return bool(is_slip and not (spellings == "none").any())


def is_named_as_code(name: str) -> bool:
    parts = [word for word in words(name) if word not in _NUMBERING]
    return bool(parts) and parts[-1] in _CODES


def is_named_as_record(name: str) -> bool:
    return bool(_RECORDS.intersection(words(name)[-1:]))


def is_named_as_date(name: str) -> bool:
    parts = words(name)
    return bool({"date", "datetime", "timestamp", "datum"} & {*parts[:1], *parts[-1:], "".join(parts)})


def _is_named_as_id(name: str, distinct: int) -> bool:
    """`Heat no`, `sample_id`; and a bare `Heat`, unless it has so few values that it may be a setting."""
    parts = words(name)
    if len(parts) == 1:
        return parts[0] in _IDS | _NUMBERING or (parts[0] in _RECORDS and distinct > 8)
    if len(parts) > 1 and (parts[-1] in _IDS or parts[0] in _IDS):
        return True
    return len(parts) == 2 and parts[0] in _THINGS and parts[1] in _NUMBERING | {"name", "label"}


def kind_of_whole_numbers(name: str, values: np.ndarray, cells: pd.Series) -> str:
    """For a column without a unit whose known `values` are all whole."""
    distinct = np.unique(values)
    if _is_named_as_id(name, len(distinct)) or _counts_rows(name, values, distinct):
        return "id"
    if is_named_as_code(name) and not set(distinct) <= {0, 1} and len(distinct) <= max(12, len(values) // 4):
        return "category"
    if len(distinct) <= 60 and 2 * len(_DESIGNATIONS.intersection(distinct)) > len(distinct):
        return "category"
    has_leading_zeros = cells.dtype.kind == "O" and cells.head(500).astype(str).str.fullmatch(r"\s*0\d+\s*").any()
    return kind_of_labels(name, len(distinct), len(values)) if has_leading_zeros else "number"


def _counts_rows(name: str, values: np.ndarray, distinct: np.ndarray) -> bool:
    if len(distinct) < len(values):
        return False
    span = distinct[-1] - distinct[0] + 1
    in_order = bool((np.diff(values) > 0).all())
    if name.startswith(UNNAMED):
        return True
    if set(words(name)[-1:]) & _NUMBERING and in_order:
        return True
    return len(values) >= 10 and span <= 1.1 * len(values) and (in_order or len(values) >= 30)


def kind_of_labels(name: str, distinct: int, filled: int) -> str:
    is_mostly_unique = (distinct == filled and filled >= 8) or (distinct > 20 and distinct > 0.6 * filled)
    return "id" if _is_named_as_id(name, distinct) or is_mostly_unique else "category"
