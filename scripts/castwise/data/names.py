"""Column names: finding them, and what their words and units say."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from castwise.errors import UserError, did_you_mean

_BASIS = r"(?:wt|weight|mass|ma|gew|at|atomic|mol|vol)"
SHARE = rf"(?:{_BASIS}[. -]{{0,2}}(?:%|pct|percent|ppm)|% ?{_BASIS}\.?|[wa]?pp[mb][wa]?|pct|%)"
_SIMPLE_UNIT = (
    r"(?:[nµμumcdkMG]?(?:m|g|s|Pa|N|J|W|V|A|Hz|[lL]|Wh|Ω|mol|bar)|[°º] ?[CF]?|℃|deg ?[CF]?|[CKFTt%]|sec|min|hr?|days?"
    r"|rpm|[kp]si|in|ft|lbs?|H(?:V|B|BW|R[A-F])|rad|Nm|Nl|at|wt)"
)
_POWER = r"(?:\^?-?[123]|[²³]|⁻[¹²³])?"
_UNIT = re.compile(rf"(?i:{SHARE})|(?:1/)?{_SIMPLE_UNIT}{_POWER}(?: ?[/·*. ] ?{_SIMPLE_UNIT}{_POWER}){{0,3}}")
_BRACKETED = re.compile(r"[\[［]([^\[\]]{1,24})[\]］]|[(（]([^()]{1,24})[)）]")
_TRAILING = re.compile(r"(?: / |, | in |[_ ])(\S{1,16})$")
_LOOKALIKES = str.maketrans({"º": "°", "˚": "°", "℃": "°C"})
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+|#")


def tidy(text: str) -> str:
    """Text without padding, line breaks or invisible marks."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").replace("\u200b", "").split())


def fold(text: str) -> str:
    """What two spellings of one name have in common."""
    return tidy(text).translate(_LOOKALIKES).casefold()


def matching_columns(name: str, columns: Sequence[str]) -> list[str]:
    """The columns that `name` may mean: the exact one, else those equal but for case, else but for their unit."""
    if tidy(name) in columns:
        return [tidy(name)]
    folded = fold(name)
    return [column for column in columns if fold(column) == folded] or [
        column for column in columns if fold(split_unit(column)[0]) == folded
    ]


def find_column(name: str, columns: Sequence[str], where: str) -> str:
    """The one column that `name` means. `where` is the setting or file that the message names."""
    columns = list(columns)
    matches = matching_columns(name, columns)
    if not matches:
        is_list = all(matching_columns(part, columns) for part in name.split(","))
        remedy = "Name one column at a time, repeating the option." if is_list else did_you_mean(name, columns)
        raise UserError(f"{where}: there is no column '{name}'. {remedy}")
    if len(matches) > 1:
        raise UserError(f"{where}: '{name}' could be any of {listed(matches)}. Spell it as the header does.")
    return matches[0]


def find_columns(names: Sequence[str], columns: Sequence[str], where: str) -> list[str]:
    return [find_column(name, columns, where) for name in names]


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text))


def split_unit(header: str) -> tuple[str, str]:
    """`Power [W]` gives `Power` and `W`. Brackets that hold a remark are part of the name."""
    for match in reversed(list(_BRACKETED.finditer(header))):
        inside = (match[1] or match[2]).strip()
        name = tidy(f"{header[: match.start()]} {header[match.end() :]}")
        if name.strip("%") and (is_unit(inside) or (match[1] and not inside.isdigit())):
            return name, "" if inside == "-" else inside
    trailing = _TRAILING.search(header)
    if trailing and trailing.start() and is_unit(trailing[1]):
        is_suffix = trailing[0][0] in "_ " and len(trailing[0]) == len(trailing[1]) + 1
        # `Zone A` and `Flow_in` end in no unit.
        if not (is_suffix and re.fullmatch(r"[A-Za-z]\d?|in|min|at|wt", trailing[1])):
            return header[: trailing.start()].strip(), trailing[1]
    return header, ""


def words(header: str) -> list[str]:
    """`HeatNo (x)`, `heat_no` and `Heat no.` all begin with `heat`, `no`."""
    return [word.casefold() for word in _WORD.findall(split_unit(header)[0])]


def listed(items: Sequence[object], most: int = 6, quote: str = "'") -> str:
    shown = ", ".join(f"{quote}{str(item)[:80]}{quote}" for item in items[:most])
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown


def counted(count: int | np.integer, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def named_rows(numbers: Sequence[int]) -> str:
    return f"row{'' if len(numbers) == 1 else 's'} {listed(numbers, quote='')}"
