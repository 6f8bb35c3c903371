"""Dates and times as sortable numbers."""

import re
import warnings
from functools import partial

import numpy as np
import pandas as pd

from castwise.errors import UserError

DAYS = "days since 1900"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_CLOCK = r"\d{1,2}:\d{2}(?::\d{2}(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[+-]\d{2}:?\d{2})?"
_DAY = (
    r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.](?:\d{4}|\d{2})"
    rf"|\d{{1,2}}\.?[ -]?{_MONTH}[ -]?\d{{2,4}}|{_MONTH} (?:\d{{1,2}},? )?\d{{4}}"
)
_DATE = re.compile(rf"(?:{_DAY})(?:(?:t|,? ){_CLOCK})?|{_CLOCK}|(?:19|20)\d\d-[01]\d", re.I)
_THREE_NUMBERS = re.compile(r"^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})")
_ORDERS = ("dmy", "mdy", "ymd")
_LAST_CENTURY = 69  # two-digit years from this one on
_LONGEST_RECORD = 20 * 365  # days; a day of the month taken for the year spreads a table over 30 years
_YEAR_FIRST = re.compile(r"\d{4}|\d{1,2}:")
EXCEL_EPOCH = pd.Timestamp("1899-12-30", tz="UTC").as_unit("ms")


def are_dates(texts: list[str]) -> bool:
    sample = texts[:: max(1, len(texts) // 200)]
    return bool(sample) and sum(bool(_DATE.fullmatch(text)) for text in sample) >= 0.8 * len(sample)


def _fields(date: re.Match[str], order: str) -> tuple[str, ...]:
    return tuple(date[1 + order.index(field)] for field in "ymd")


def _is_valid(date: re.Match[str], order: str) -> bool:
    year, month, day = _fields(date, order)
    return len(year) > 1 and len(day) <= 2 and 1 <= int(month) <= 12 and 1 <= int(day) <= 31


def _as_iso(date: re.Match[str], order: str) -> str:
    year, month, day = _fields(date, order)
    century = "" if len(year) == 4 else "19" if int(year) >= _LAST_CENTURY else "20"
    return f"{century}{year:0>2}-{month:0>2}-{day:0>2}"


def _readings(texts: pd.Categorical) -> dict[str, np.ndarray]:
    """Days as Excel counts them, NaN where unreadable, for each order of day, month and year that fits best."""
    dates = [date for date in map(_THREE_NUMBERS.match, texts.categories) if date]
    valid = {order: sum(_is_valid(date, order) for date in dates) for order in _ORDERS}
    orders = [order for order in _ORDERS if valid[order] == max(valid.values())] if dates else ["dmy"]
    if "dmy" in orders and all("." in date[0] or int(date[1]) == int(date[2]) for date in dates):
        orders = [order for order in orders if order != "mdy"]
    readings = {}
    for order in orders:
        levels = [_THREE_NUMBERS.sub(partial(_as_iso, order=order), text) for text in texts.categories]
        readings[order] = _days(pd.Series(levels, dtype=object))[texts.codes]
    return readings


def _only_plausible(readings: dict[str, np.ndarray], texts: pd.Categorical) -> np.ndarray | None:
    short = [order for order, days in readings.items() if not _span(days) > _LONGEST_RECORD] or list(readings)
    if len(short) == 1:
        return readings[short[0]]
    is_dotted = any("." in text[:3] for text in texts.categories)  # by custom, 05.03.24 is in March 2024
    return readings["dmy"] if is_dotted and "dmy" in short else None


def _span(days: np.ndarray) -> float:
    return float(np.fmax.reduce(days) - np.fmin.reduce(days))


def _is_in_order(moments: np.ndarray) -> bool:
    steps = np.diff(moments[~np.isnan(moments)])
    return bool((steps >= 0).all() or (steps <= 0).all())


def calendar_days(texts: pd.Categorical, name: str) -> np.ndarray:
    days = _only_plausible(_readings(texts), texts)
    if days is None:
        raise UserError(
            f"'{name}': '{texts.categories[0]}' could be day, month or year first. Write dates as 2024-01-31."
        )
    return days


def ordering_days(texts: pd.Categorical) -> np.ndarray | None:
    """Of several readings, the one in which the rows are in order, as a log's are."""
    readings = _readings(texts)
    # Day-first dates that were sorted as text are in order year first, but then spread over decades.
    ordered = [
        days
        for order, days in readings.items()
        if _is_in_order(days) and (order != "ymd" or _span(days) <= _LONGEST_RECORD)
    ]
    return min(ordered, key=_span) if ordered else _only_plausible(readings, texts)


def ordering_numbers(numbers: np.ndarray, is_named_as_date: bool) -> np.ndarray | None:
    """The numbers themselves, unless they are dates without separators that do not sort, such as 31012024."""
    codes, distinct = pd.factorize(numbers)
    if not len(distinct) or (distinct % 1).any() or not 10**5 <= np.quantile(distinct, 0.9) < 10**8:
        return numbers
    has_century = np.median(distinct) >= 10**6
    year_size = 10_000 if has_century else 100
    first, second, year = distinct // (100 * year_size), distinct // year_size % 100, distinct % year_size
    low, high = np.minimum(first, second), np.maximum(first, second)
    is_date = (low >= 1) & (low <= 12) & (high <= 31) & ((abs(year - 2000) < 100) | (not has_century))
    if is_date.mean() < 0.9:
        return numbers
    levels = [f"{a:02.0f}-{b:02.0f}-{c:02.0f}" for a, b, c in zip(first, second, year, strict=True)]
    days = ordering_days(pd.Categorical.from_codes(codes, pd.Index(levels, dtype=object)))
    if is_named_as_date or (has_century and len(np.unique(distinct // year_size)) > 1):
        return days
    # A running number may pass for such dates, so only the order of the rows can tell.
    return days if days is not None and _is_in_order(days) and not _is_in_order(numbers) else numbers


def _days(levels: pd.Series) -> np.ndarray:
    """One value per level, and a last NaN for blanks. A bare number is a date that lost its format."""
    is_date = levels.map(_DATE.fullmatch).notna()
    days = pd.to_numeric(levels.where(~is_date), errors="coerce").astype(float)
    year_first = levels.map(_YEAR_FIRST.match).notna()
    for chosen, day_first in ((is_date & year_first, False), (is_date & ~year_first, True)):
        texts = levels[chosen].map(lambda text: f"1900-01-01 {text}" if ":" in text[:3] else text)  # else it is today
        with warnings.catch_warnings(action="ignore"):
            moments = pd.to_datetime(texts, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
        days[chosen] = (moments.dt.as_unit("ms") - EXCEL_EPOCH) / pd.Timedelta(days=1)
    return np.append(days.to_numpy(), np.nan)
