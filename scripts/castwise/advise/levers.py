"""The columns that may be varied, each with the values that it may take."""

import math
import shlex
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from castwise.advise.casts import Casts
from castwise.advise.domain import RANGE_MARGIN
from castwise.advise.editing import as_text
from castwise.data.names import find_column, listed, matching_columns
from castwise.data.numbers import label_key
from castwise.errors import UserError, did_you_mean
from castwise.schema import Feature
from castwise.wording import number, quantity

Vary = str | Sequence[str] | Mapping[str, Sequence[Any] | None]

FEWEST_STEPS = 30
MOST_STEPS = 100_000


@dataclass(frozen=True)
class Lever:
    feature: Feature
    values: np.ndarray  # ascending; a category's are positions of its levels
    low: float = -math.inf  # the user's bounds
    high: float = math.inf

    @property
    def name(self) -> str:
        return self.feature.name

    @property
    def is_category(self) -> bool:
        return self.feature.kind == "category"

    def allows(self, values: np.ndarray) -> np.ndarray:
        return np.isin(values, self.values) if self.is_category else (self.low <= values) & (values <= self.high)

    def snap(self, values: np.ndarray) -> np.ndarray:
        """The nearest value of the lever's own; for a blank, the middle one."""
        nearest = np.searchsorted((self.values[1:] + self.values[:-1]) / 2, values)
        return self.values[np.where(np.isnan(values), len(self.values) // 2, nearest)]

    def evenly(self, most: int) -> np.ndarray:
        return np.unique(self.values[np.linspace(0, len(self.values) - 1, most).round().astype(int)])

    def spell(self, values: np.ndarray) -> np.ndarray:
        """As a feature frame holds them."""
        return np.array(self.feature.levels, dtype=object)[values.astype(int)] if self.is_category else values


def usual_step(seen: np.ndarray) -> float:
    """A power of ten that divides the range finely, but no finer than the values were recorded."""
    finest = math.floor(math.log10((np.ptp(seen) or abs(seen[0]) or 1.0) / FEWEST_STEPS))
    recorded = (power for power in range(0, finest, -1) if np.allclose(seen, seen.round(-power), rtol=1e-9, atol=0))
    return 10.0 ** next(recorded, finest)


def _usual_values(seen: np.ndarray) -> list[float]:
    """Even steps would skip the short end of a column that runs from seconds to days."""
    return [float(f"{value:.2g}") for value in np.quantile(seen, np.linspace(0, 1, FEWEST_STEPS), method="nearest")]


def example_bounds(seen: np.ndarray) -> tuple[str, str]:
    """Two numbers for a message, that suit the column."""
    ends = np.quantile(seen, [0.1, 0.9]) if len(seen) else (1.1, 1.5)
    return as_text(float(ends[0]), 3), as_text(float(ends[1]), 3)


def _steps(origin: float, step: float, low: float, high: float) -> np.ndarray:
    first, last = math.ceil((low - origin) / step - 1e-9), math.floor((high - origin) / step + 1e-9)
    counts = np.arange(first, last + 1, max(1, (last - first) // MOST_STEPS))
    return (origin + step * counts).round(9 - math.floor(math.log10(step))) + 0.0  # adding zero turns -0 into 0


def lever_for(casts: Casts, name: str, limits: Sequence[Any] = ()) -> Lever:
    """`limits` are LOW, HIGH and perhaps STEP, or a category's levels. Without them, all that training covered."""
    feature = casts.schema[name]
    if feature.kind == "category":
        return Lever(feature, _levels(feature, limits))
    seen = casts.training[name].dropna().to_numpy(dtype=float)
    low, high, step = _bounds(name, limits, seen)
    if not len(seen):
        if not math.isfinite(high - low):
            raise UserError(f"--vary {name}: the model does not keep this column's range. Write {name}=LOW:HIGH.")
        seen = np.array([low, high])
    margin = RANGE_MARGIN * np.ptp(seen)
    floor = max(seen.min() - margin, 0 if seen.min() >= 0 else -math.inf)
    first = max(low, floor) if math.isfinite(low) else seen.min()
    last = min(high, seen.max() + margin) if math.isfinite(high) else seen.max()
    if first > last:
        covered = quantity(seen.max(), feature.unit, 4)
        warnings.warn(
            f"--vary {name}: the bounds lie outside the {number(seen.min(), 4)} to {covered} that the model has seen, "
            "so it has no advice there.",
            stacklevel=2,
        )
    values = _steps(low if step and math.isfinite(low) else 0.0, step or usual_step(seen), first, last)
    if not step:
        values = np.union1d(values, [value for value in (low, high, *_usual_values(seen)) if first <= value <= last])
    # Bounds that lie beyond the training rows leave no value. The domain will turn down the one that stands in.
    stand_in = next((end for end in (low, high) if math.isfinite(end)), first)
    return Lever(feature, values if len(values) else np.array([stand_in]), low, high)


def _levels(feature: Feature, wanted: Sequence[Any]) -> np.ndarray:
    known = {label_key(level): position for position, level in enumerate(feature.levels)}
    names = [str(level).strip() for level in wanted] or list(feature.levels)
    if unknown := [name for name in names if label_key(name) not in known]:
        hint = did_you_mean(unknown[0], feature.levels)
        raise UserError(f"--vary {feature.name}: this column is a category, with no level '{unknown[0]}'. {hint}")
    return np.unique([float(known[label_key(name)]) for name in names])


def _bounds(name: str, limits: Sequence[Any], seen: np.ndarray) -> tuple[float, float, float | None]:
    example = shlex.quote(f"{name}={':'.join(example_bounds(seen))}")
    mistake = UserError(
        f"--vary {name}={':'.join(map(str, limits))}: write LOW:HIGH or LOW:HIGH:STEP, such as {example}, "
        "with decimal points, LOW no higher than HIGH and STEP above 0."
    )
    try:
        numbers = [None if limit in ("", None) else float(limit) for limit in limits]
    except ValueError:
        raise mistake from None
    low, high, step = [*numbers, None, None, None][:3]
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    is_ordered = low <= high and low < math.inf and high > -math.inf
    if len(numbers) not in (0, 2, 3) or not is_ordered or not (step is None or 0 < step < math.inf):
        raise mistake
    return low, high, step


def _split(text: str, casts: Casts) -> tuple[str, list[str]]:
    """A column's own name may hold `=`."""
    if "=" not in text or matching_columns(text, casts.schema.names):
        return text, []
    name, _, limits = text.rpartition("=")
    is_category = casts.schema[_find(name, casts)].kind == "category"
    return name, limits.split("," if is_category else ":")


def _find(given: str, casts: Casts) -> str:
    if given == casts.schema.formula:
        symbols = [feature.name for feature in casts.schema.elements]
        raise UserError(f"--vary {given}: name the formula's elements instead, from {listed(symbols, 12)}.")
    name = find_column(given, casts.schema.names, "--vary, among the model's columns")
    if name not in casts.settable:
        sources = [source for source in casts.inputs_of(name) if source != name]
        remedy = f"Vary what it is computed from: {listed(sources)}." if sources else "Vary another column."
        raise UserError(f"--vary {given}: '{name}' cannot be set by itself. {remedy}")
    return name


def read_levers(vary: Vary, casts: Casts) -> list[Lever]:
    """From `COL[=LOW:HIGH[:STEP]]` and `COL=A,B` texts, or from a mapping of columns to their limits."""
    texts = [vary] if isinstance(vary, str) else vary
    pairs = texts.items() if isinstance(texts, Mapping) else [_split(text, casts) for text in texts]
    levers = [lever_for(casts, _find(name, casts), () if limits is None else limits) for name, limits in pairs]
    names = [lever.name for lever in levers]
    if not names or len(set(names)) < len(names):
        raise UserError("--vary: name each column that may be changed, and name it once.")
    if casts.adds_up and any(lever.feature.element for lever in levers) and not casts.absorbers(names):
        raise UserError("--vary names every element, but they add up to 100%. Leave one out to take up the changes.")
    return levers
