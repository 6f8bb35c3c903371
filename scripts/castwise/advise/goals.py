"""What a suggestion aims at: a span in which one column of the predictions should lie."""

import math
import re
from dataclasses import dataclass

import numpy as np

from castwise.advise.levers import example_bounds
from castwise.data.numbers import label_key
from castwise.errors import UserError, did_you_mean
from castwise.task import Task

LOW_RISK = 0.1
SURE_CLASS = 2 / 3
TOLERANCE = 0.02  # around a value that is to be hit, in standard deviations of the target
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_GOAL = re.compile(rf"([<>]=?|=)?\s*({_NUMBER})\s*(%?)")
_SPAN = re.compile(rf"({_NUMBER})\s*:\s*({_NUMBER})")


@dataclass(frozen=True)
class Goal:
    low: float
    high: float
    spread: float  # the target's standard deviation
    words: str
    column: int = 0

    def shortfall(self, predictions: np.ndarray) -> np.ndarray:
        """How far each row is from the goal, in standard deviations; 0 where it is met."""
        values = predictions[:, self.column]
        return np.maximum(np.maximum(self.low - values, values - self.high), 0) / self.spread


def read_goal(given: str | float | None, task: Task, y: np.ndarray) -> Goal:
    text, ideal = "" if given is None else str(given).strip(), task.ideal(y)
    spreads = ideal.std(axis=0)
    if task.kind == "multiclass":
        column = _class_position(text, task)
        words = f"{_chance_of(task, column)} at least {SURE_CLASS:.2f}"
        return Goal(SURE_CLASS, math.inf, spreads[column], words, column)
    low, high = _probabilities(text, task, ideal.mean()) if task.kind == "binary" else _values(text, task, y)
    subject = _chance_of(task, 1) if task.kind == "binary" else task.target
    span = f"at most {high:.4g}" if low == -math.inf else f"at least {low:.4g}"
    return Goal(low, high, spreads[0], f"{subject} {f'{low:.5g} to {high:.5g}' if high - low < math.inf else span}")


def _chance_of(task: Task, position: int) -> str:
    return f"probability of {task.target} = {task.classes[position]}"


def _class_position(text: str, task: Task) -> int:
    keys = [label_key(name) for name in task.classes]
    if label_key(text) not in keys:
        raise UserError(f"--goal must name the class of '{task.target}' to aim at. {did_you_mean(text, task.classes)}")
    return keys.index(label_key(text))


def _one_sided(sign: str, value: float) -> tuple[float, float]:
    return (value, math.inf) if sign.startswith(">") else (-math.inf, value)


def _probabilities(text: str, task: Task, rate: float) -> tuple[float, float]:
    """By default the risk is to be low, and well under the training rate where the event is rare."""
    key = label_key(text)
    names_a_class = key in map(label_key, task.classes)
    if key in ("0", "1") and not names_a_class:  # no model is ever that sure, so this means no or yes
        text = task.classes[int(key)]
    elif not names_a_class and (match := _GOAL.fullmatch(text)):
        value = float(match[2]) / (100 if match[3] else 1)
        if not 0 <= value <= 1:
            raise UserError(f"--goal {text}: give a probability of '{task.classes[1]}' from 0 to 1, such as 0.1.")
        return _one_sided(match[1] or (">" if value == 1 else "<"), value)
    if text and _class_position(text, task):
        return 1 - min(LOW_RISK, (1 - rate) / 2), math.inf
    return -math.inf, min(LOW_RISK, rate / 2)


def _values(text: str, task: Task, y: np.ndarray) -> tuple[float, float]:
    text, spread = text.removesuffix(task.unit).strip(), y.std()
    if (span := _SPAN.fullmatch(text)) and float(span[1]) < float(span[2]):
        return float(span[1]), float(span[2])
    if not (match := _GOAL.fullmatch(text)):
        low, high = example_bounds(y)
        raise UserError(
            f"Say what '{task.target}' should be, in plain numbers: --goal '>={high}', --goal '<={low}', "
            f"--goal {low}:{high} or --goal {high}. Keep the quotation marks."
        )
    value = float(match[2])
    if match[1] in (None, "="):
        return value - TOLERANCE * spread, value + TOLERANCE * spread
    return _one_sided(match[1], value)
