"""Effects in plain words, with the user's names and units."""

import math
from dataclasses import dataclass

import numpy as np

from castwise.data.names import split_unit
from castwise.explain.shapes import SLOPES, Trend
from castwise.explain.shapley import LOG_ODDS
from castwise.schema import Feature
from castwise.task import Task
from castwise.wording import number, quantity, with_unit

AFFIRMATIVE = ("1", "yes", "y", "true")
MOVES = {1: "rises", -1: "falls"}
EXTREMES = {1: "highest", -1: "lowest"}
LARGEST_FOLD = 1000


def subject(task: Task, outcome: str) -> str:
    """What a sentence is about."""
    if not task.is_classification:
        return task.target
    if task.kind == "binary" and outcome.casefold() in AFFIRMATIVE:
        return f"The chance of {task.target}"
    return f"The chance of {task.target} = {outcome}"


@dataclass(frozen=True)
class Voice:
    """Speaks of one feature, whose known values are `x`."""

    task: Task
    outcome: str
    shap_unit: str
    feature: Feature
    x: np.ndarray

    @property
    def subject(self) -> str:
        return subject(self.task, self.outcome)

    def plain(self, value: float) -> str:
        """With the digits that it takes to tell this column's values apart."""
        relative = np.abs(self.x).max() / (np.ptp(self.x) or np.inf)
        return number(value, 2 + math.ceil(math.log10(max(relative, 2))))

    def value(self, value: float) -> str:
        if self.feature.kind == "category":
            return self.feature.levels[int(value)]
        unit = "" if split_unit(self.feature.name)[1] else self.feature.unit
        return with_unit(self.plain(value), unit)

    def point(self, value: float, low: float, high: float) -> str:
        """A value with its spread over the refits."""
        return f"{self.value(value)} ({self.plain(low)} to {self.plain(high)})"

    def size(self, change: float) -> str:
        if self.shap_unit == LOG_ODDS:
            is_huge = abs(change) > math.log(LARGEST_FOLD)
            return f"{f'over {LARGEST_FOLD:,}' if is_huge else number(math.exp(abs(change)), 2)}-fold in odds"
        if self.task.is_classification:
            return f"by {number(100 * abs(change), 2)} percentage points"
        return f"by {quantity(float(f'{abs(change):.2g}'), self.task.unit, 2)}"

    def _slope(self, trend: Trend) -> str:
        ends = np.quantile(self.x, [0.1, 0.9], method="nearest")
        low, high = ends if ends[0] < ends[1] else (self.x.min(), self.x.max())
        change = np.diff(trend.shape.at(np.array([low, high])))[0]
        return (
            f"{MOVES[trend.shape.signs[0]]} {self.size(change)} as {self.feature.name} goes "
            f"from {self.plain(low)} to {self.value(high)}"
        )

    def _course(self, trend: Trend) -> str:
        shape, name = trend.shape, self.feature.name
        if shape.form in SLOPES:
            return self._slope(trend)
        points = [self.point(knot, *spread) for knot, spread in zip(shape.knots, trend.spreads, strict=True)]
        size, (first, *rest) = self.size(np.abs(shape.changes).max()), shape.signs
        if shape.form == "step":
            return f"{MOVES[first]} above {name} = {points[0]}, {size}"
        if shape.form == "band":
            return f"is {EXTREMES[first]} when {name} is between {points[0]} and {points[1]}"
        if shape.turns:
            return f"is {EXTREMES[first]} near {name} = {points[0]}"
        if first:
            return f"{MOVES[first]} with {name} up to {points[0]}, {size}, then levels off"
        return f"is level up to {name} = {points[0]}, then {MOVES[rest[0]]}, {size}"

    def of_trend(self, trend: Trend | None) -> str:
        if trend is None:
            return f"{self.subject} depends on {self.feature.name}, but in no one direction."
        return f"{self.subject} {self._course(trend)}{doubt(trend.agreeing, trend.refits)}."

    def of_levels(self, highest: float, lowest: float, gaps: list[float]) -> str:
        """`gaps` are the differences between the two levels, in the fit and then in each refit."""
        caveat = doubt(sum(gap > 0 for gap in gaps[1:]), len(gaps) - 1)
        if len(np.unique(self.x)) == 2:
            return (
                f"{self.subject} is higher {self.size(gaps[0])} when {self.feature.name} is {self.value(highest)} "
                f"than when it is {self.value(lowest)}{caveat}."
            )
        return (
            f"{self.subject} is highest when {self.feature.name} is {self.value(highest)} and lowest when it is "
            f"{self.value(lowest)}; they differ {self.size(gaps[0])}{caveat}."
        )


def doubt(agreeing: int, refits: int) -> str:
    return "" if agreeing == refits else f"; {agreeing} of {refits} refits agree"
