"""Choosing is part of the model: weights, calibration, threshold and bounds all come from training rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from castwise.models.blending import blend_weights
from castwise.models.calibration import Calibration, calibrate
from castwise.models.catalogue import CATALOGUE
from castwise.settings import Decision
from castwise.task import Task
from castwise.validation.bootstrap import NO_SKILL, Draws, bootstrap, interval
from castwise.validation.metrics import METRICS, Outcome, objective_for

CHOICE_RESAMPLES = 200


@dataclass(frozen=True)
class Policy:
    """How members become one prediction, and a prediction a decision."""

    combine: str
    objective: str | None
    decision: Decision
    was_balanced: bool
    seed: int


@dataclass(frozen=True)
class Choice:
    weights: dict[str, float]
    calibration: Calibration | None = None
    threshold: float = 0.5
    lowest: float | None = None
    highest: float | None = None

    def combine(self, members: dict[str, np.ndarray]) -> np.ndarray:
        blended = np.sum([weight * members[model] for model, weight in self.weights.items()], axis=0)
        return self.calibration.apply(blended) if self.calibration else self.bound(blended)

    def without_idle(self) -> "Choice":
        return replace(self, weights={model: weight for model, weight in self.weights.items() if weight > 0})

    def bound(self, values: np.ndarray) -> np.ndarray:
        return np.clip(values, self.lowest, self.highest)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Choice":
        return cls(**{**saved, "calibration": saved["calibration"] and Calibration(**saved["calibration"])})


def best_model(task: Task, draws: Draws, objective: str) -> str:
    """The best scorer; but a non-linear model that beats no-skill and cannot be told from it goes first."""
    sign = METRICS[task.kind][objective].sign
    scores = {model: sign * found[objective] for model, found in draws.items()}
    ranked = sorted(scores.keys() - {NO_SKILL}, key=lambda model: (-np.nan_to_num(scores[model][0]), model))

    def beats(model: str, other: str) -> bool:
        return interval(scores[model] - scores[other])["low"] > 0

    rivals = (model for model in ranked if not beats(ranked[0], model) and beats(model, NO_SKILL))
    return next((model for model in rivals if not CATALOGUE[model].is_linear), ranked[0])


def natural_bounds(task: Task, y: np.ndarray) -> tuple[float | None, float | None]:
    """Zero under a quantity that is never negative; 100 over a percentage; 1 over a share that reaches it."""
    if task.is_classification or y.min() < 0 or task.unit.lstrip("°º") in ("C", "F", "℃"):
        return None, None
    if "%" in task.unit and y.max() <= 100:
        return 0.0, 100.0
    return 0.0, 1.0 if (y == 1).sum() > 1 and y.max() == 1 else None


def _threshold(y: np.ndarray, decision: Decision) -> float:
    """For calibrated probabilities, the best threshold has a closed form; for F1 it is half of the best F1."""
    if decision.miss_cost is not None:
        return decision.false_alarm_cost / (decision.false_alarm_cost + decision.miss_cost)
    return float(y.mean()) if decision.aim == "macro_recall" else 0.5


def _best_f1(y: np.ndarray, probabilities: np.ndarray) -> float:
    hits = np.cumsum(y[np.argsort(-probabilities, kind="stable")])
    return float((2 * hits / (y.sum() + np.arange(1, len(y) + 1))).max())


def settle(
    task: Task, weights: dict[str, float], y: np.ndarray, inner: dict[str, np.ndarray], policy: Policy
) -> Choice:
    """Completes given weights with what the inner out-of-fold predictions say."""
    choice = Choice(weights, None, 0.5, *natural_bounds(task, y))
    if task.is_classification and inner:
        choice = replace(choice, calibration=calibrate(task, y, choice.combine(inner), policy.was_balanced))
    if task.kind != "binary":
        return choice
    if policy.decision.miss_cost is None and policy.decision.aim == "f1":
        return replace(choice, threshold=_best_f1(y, choice.combine(inner)[:, 0]) / 2)
    return replace(choice, threshold=_threshold(y, policy.decision))


def choose(task: Task, y: np.ndarray, inner: dict[str, np.ndarray], policy: Policy) -> Choice:
    """Blends the models or picks one, from their inner out-of-fold predictions of the labels `y`."""
    if policy.combine == "blend":
        return settle(task, blend_weights(task, y, inner), y, inner, policy)
    objective, outcomes = objective_for(task, policy.objective), {}
    for model, predictions in inner.items():
        alone = settle(task, {model: 1.0}, y, inner, policy)
        outcomes[model] = Outcome(task, y, predictions, task.decide(alone.combine(inner), alone.threshold))
    constant = task.no_skill(y, len(y))
    outcomes[NO_SKILL] = Outcome(task, y, constant, task.decide(constant))
    draws = bootstrap(outcomes, np.arange(len(y)), [objective], CHOICE_RESAMPLES, policy.seed)
    return settle(task, {best_model(task, draws, objective): 1.0}, y, inner, policy)
