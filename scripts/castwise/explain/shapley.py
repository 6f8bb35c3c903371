"""SHAP values of any fitted model, by the user's own columns, with the class fixed and the unit named."""

from dataclasses import dataclass

import numpy as np

from castwise.explain.exact import exact_values, is_exact
from castwise.explain.sampling import representatives, sampled_values
from castwise.models.ensemble import Ensemble
from castwise.models.fitting import Fitted

LOG_ODDS, PROBABILITY = "log-odds", "probability"
WALK_PAIRS = 16


@dataclass(frozen=True)
class Shap:
    """A row's values and the base add up to its prediction; a single model's is taken before any calibration."""

    values: np.ndarray  # (rows, features, outputs), with outputs as in the task's predictions
    base: np.ndarray  # (outputs,)
    unit: str  # LOG_ODDS, PROBABILITY or the target's
    is_exact: bool

    @property
    def importance(self) -> np.ndarray:
        """Each feature's mean absolute value."""
        return np.abs(self.values).mean(axis=(0, 2))


@dataclass(frozen=True)
class Contributions:
    values: np.ndarray  # (rows, features); with several classes, for each row's likeliest
    base: np.ndarray  # (rows,)
    unit: str


def without_idle_members(ensemble: Ensemble) -> Ensemble:
    choice = ensemble.choice.without_idle()
    return Ensemble(ensemble.problem, {model: ensemble.members[model] for model in choice.weights}, choice)


def sole_member(ensemble: Ensemble) -> Fitted | None:
    members = list(without_idle_members(ensemble).members.values())
    return members[0] if len(members) == 1 else None


def has_exact_values(ensemble: Ensemble) -> bool:
    sole = sole_member(ensemble)
    return sole is not None and is_exact(sole)


def used_columns(ensemble: Ensemble) -> np.ndarray:
    return np.unique(np.concatenate([fitted.columns for fitted in ensemble.members.values()]))


def shap_values(
    ensemble: Ensemble, X: np.ndarray, background: np.ndarray, seed: int, pairs: int = WALK_PAIRS, exact: bool = True
) -> Shap:
    """Exact for one linear or tree model. Otherwise sampled, at 2 * `pairs` predictions for each cell of `X`."""
    task, sole = ensemble.problem.task, sole_member(ensemble)
    plain_unit = PROBABILITY if task.is_classification else task.unit
    if exact and sole and is_exact(sole):
        values, base, is_log_odds = exact_values(sole, X, background)
        return Shap(values, base, LOG_ODDS if is_log_odds else plain_unit, True)
    predict, starts = without_idle_members(ensemble).predict, representatives(background, pairs, seed)
    return Shap(*sampled_values(predict, X, starts, used_columns(ensemble), seed), plain_unit, False)


def contributions(
    ensemble: Ensemble, X: np.ndarray, background: np.ndarray, seed: int, pairs: int = WALK_PAIRS
) -> Contributions:
    """Why each row of `X` (at least one) differs from the rows of `background`, usually the training rows."""
    task, shap = ensemble.problem.task, shap_values(ensemble, X, background, seed, pairs)
    outputs = task.decide(ensemble.predict(X)) if task.kind == "multiclass" else np.zeros(len(X), dtype=int)
    return Contributions(shap.values[np.arange(len(X)), :, outputs], shap.base[outputs], shap.unit)
