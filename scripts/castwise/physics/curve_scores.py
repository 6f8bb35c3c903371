"""Whole predicted curves against the measured RA."""

from typing import Any

import numpy as np
import pandas as pd

from castwise.physics.curve_bounds import Margins, predicted_ra
from castwise.physics.ductility import PARAMETERS, UNITS
from castwise.settings import Bootstrap
from castwise.task import Task
from castwise.validation.bootstrap import NO_SKILL, affordable_resamples, bootstrap
from castwise.validation.metrics import METRICS, Outcome
from castwise.validation.scoring import metric_table
from castwise.validation.verdict import judge

RA = Task("regression", "RA", unit="%")


def as_guesses(fits: pd.DataFrame) -> pd.DataFrame:
    return fits[PARAMETERS].assign(shape=(fits["shape"] == "N").astype(float))


def with_predictions(
    tests: pd.DataFrame, fits: pd.DataFrame, guesses: pd.DataFrame, calibrating: pd.DataFrame, grid: np.ndarray
) -> pd.DataFrame:
    """The bounds, and the mean curve that stands for no skill, come from the other folds as well."""
    tests = tests[tests["temperature"].between(grid[0], grid[-1])]
    fold_of_test, parts = guesses["fold"].to_numpy()[tests["curve"] - 1], []
    for fold, held_out in tests.groupby(fold_of_test):
        others, known = tests[fold_of_test != fold], fits[(guesses["fold"] != fold) & (fits["reason"] == "")]
        own, at = guesses.iloc[held_out["curve"] - 1], held_out[["temperature"]].to_numpy()
        low, high = Margins.calibrate(grid, calibrating.iloc[others["curve"] - 1], others).bounds(own, at)
        mean_curve = np.interp(at, grid, predicted_ra(as_guesses(known), grid).mean(axis=0))
        found = {"predicted": predicted_ra(own, at), "low": low, "high": high, NO_SKILL: mean_curve}
        parts.append(held_out.assign(fold=fold, **{name: values[:, 0] for name, values in found.items()}))
    return pd.concat(parts).sort_index()


def curve_errors(points: pd.DataFrame, steels: np.ndarray, settings: Bootstrap, seed: int) -> pd.DataFrame:
    """The predicted curves at every test; the two fits, which have seen the tests, where there is a fit."""
    tables = []
    for model in ("predicted", "fitted", "gaussian"):
        rows = points.dropna(subset=model)
        outcomes = {
            name: Outcome(RA, rows["ra"].to_numpy(), rows[[name]].to_numpy(), rows[name].to_numpy())
            for name in (model, NO_SKILL)
        }
        resamples = affordable_resamples(settings.resamples, len(rows))
        draws = bootstrap(outcomes, steels[rows["curve"] - 1], list(METRICS[RA.kind]), resamples, seed)
        tables.append(metric_table(RA, draws))
    return pd.concat(tables, ignore_index=True)


def curve_scores(points: pd.DataFrame, steels: np.ndarray, level: float) -> dict[str, Any]:
    """The verdict is on what the model adds to the mean curve: that RA has a trough is no skill of its own."""
    ra, groups = points["ra"], steels[points["curve"] - 1]
    departure, guessed = ((points[name] - points[NO_SKILL]).to_numpy() for name in ("ra", "predicted"))
    verdict = judge(RA, departure, guessed[:, None], np.zeros((len(ra), 1)), points["fold"].to_numpy(), groups, groups)
    called_safe = points["low"] >= level
    return {
        "verdict": verdict.verdict,
        "coverage": ra.between(points["low"], points["high"]).mean(),
        "safety": {
            "level": level,
            "tests": len(ra),
            "above_lower_bound": (ra >= points["low"]).mean(),
            "called_safe": called_safe.sum(),
            "wrongly_called_safe": (called_safe & (ra < level)).sum(),
        },
    }


def parameter_errors(targets: list[str], metrics: list[pd.DataFrame]) -> pd.DataFrame:
    rows = []
    for target, found in zip(targets, metrics, strict=True):
        if len(rmse := found[found["metric"] == "rmse"]):
            scores = dict(zip(rmse["model"], rmse["value"], strict=True))
            rows.append({"parameter": target, "unit": UNITS[target], **scores, NO_SKILL: rmse[NO_SKILL].iloc[0]})
    return pd.DataFrame(rows)
