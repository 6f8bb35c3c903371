"""Numbers, units and lists, as sentences write them."""

import math
from collections.abc import Sequence
from decimal import Decimal


def number(value: float, digits: int = 3) -> str:
    """To this many significant digits, without an exponent at everyday sizes."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞"
    size = abs(value)
    written = f"{size:,.0f}" if 10**digits - 1 <= size < 1e9 else f"{size:.{digits}g}"
    is_trace = 1e-6 <= size < 1e-4  # such as boron, as a fraction
    return ("−" if value < 0 else "") + (f"{Decimal(written):f}" if is_trace else written)


def with_unit(written: str, unit: str) -> str:
    return f"{written}{'' if unit in ('', '°', '%') else ' '}{unit}"


def quantity(value: float, unit: str, digits: int = 3) -> str:
    return with_unit(number(value, digits), unit)


def axis_label(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit and unit not in name else name


def joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
