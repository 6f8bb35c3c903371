"""Joins the targets' models into one for whole curves, with margins from curves that it has not seen."""

from pathlib import Path

import numpy as np
import pandas as pd

from castwise.advise.curves import FORMAT
from castwise.errors import UserError
from castwise.models.fitting import TrainingSet
from castwise.models.saved import SavedModel, read_saved
from castwise.physics.curve_bounds import Margins, grid_over
from castwise.steps.job import Job
from castwise.validation.folds import pack


def _medians(fits: pd.DataFrame, labels: pd.DataFrame) -> dict[str, float]:
    """What stands in for a target without a model. For the shape, that is the share of N curves."""
    medians = labels.median().fillna(fits[labels.columns.drop("shape")].median()).fillna(0.0)
    return {**medians, "shape": labels["shape"].mean()}


def _refitted(saved: SavedModel, features: pd.DataFrame, labels: pd.Series, is_test: np.ndarray) -> np.ndarray:
    X, train = saved.problem.schema.matrix(features), labels.notna().to_numpy() & ~is_test
    y = labels[train].to_numpy(dtype=int if saved.problem.task.is_classification else float)
    return saved.recipe.fit(TrainingSet(saved.problem, X[train], y)).predict(X[is_test])[:, 0]


def _guesses(job: Job, fits: pd.DataFrame) -> pd.DataFrame:
    """Every target of every curve from one set of folds, also where the curve's own tests leave it unknown."""
    features, labels, steels = job.read("curve_features"), job.read("curve_labels"), job.read("curve_units")["steel"]
    models = [read_saved(Path(manifest).parent) for manifest in job.inputs["manifests"]]
    folds = pack(steels.to_numpy(), job.settings.validation.folds, np.random.default_rng(job.settings.seed))
    parts = []
    for fold in np.unique(folds):
        is_test = folds == fold
        part = pd.DataFrame(_medians(fits[~is_test], labels[~is_test]), index=fits.index[is_test])
        for saved in models:
            if labels.loc[~is_test, (target := saved.problem.task.target)].nunique() > 1:
                part[target] = _refitted(saved, features, labels[target], is_test)
        parts.append(part.assign(fold=fold + 1))
    return pd.concat(parts).sort_index()


def run(job: Job) -> None:
    plan, fits, tests = job.read("curve_plan"), job.read("curves"), job.read("curve_tests")
    if not plan["targets"]:
        reasons = " ".join(finding["message"] for finding in plan["findings"] if finding["code"] == "curve_left_out")
        raise UserError(f"No model can be made: for p4, {plan['left_out']['p4']}. Add tests of more steels. {reasons}")
    guesses, is_fitted = _guesses(job, fits), fits["reason"] == ""
    grid = grid_over(fits.loc[is_fitted, "tested_low"].min(), fits.loc[is_fitted, "tested_high"].max())
    # Curves that could not be fitted count too: a new steel may be one of those.
    tests = tests[tests["is_described"] & tests["temperature"].between(grid[0], grid[-1])]
    job.write(
        curve_guesses=guesses,
        known=job.read("curve_features")[is_fitted],
        curve_model={
            "format": FORMAT,
            "targets": plan["targets"],
            "temperature": plan["temperature"],
            "temperature_unit": plan["temperature_unit"],
            "schema": job.read("curve_schema"),
            "steels": job.read("curve_units").loc[is_fitted, "steel"],
            "medians": _medians(fits, job.read("curve_labels")),
            "margins": Margins.calibrate(grid, guesses.iloc[tests["curve"] - 1], tests),
            "safe_level": job.settings.curves.safe_level,
        },
    )
