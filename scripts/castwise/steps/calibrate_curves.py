"""Joins the targets' models into one for whole curves, with margins from curves that it has not seen."""

from pathlib import Path

import numpy as np

from castwise.advise.curves import FORMAT
from castwise.errors import UserError
from castwise.models.saved import read_saved
from castwise.physics.curve_bounds import Margins, grid_over
from castwise.physics.curve_guesses import held_out_guesses, stand_ins
from castwise.steps.job import Job
from castwise.validation.folds import pack


def run(job: Job) -> None:
    plan, fits, tests = job.read("curve_plan"), job.read("curves"), job.read("curve_tests")
    if not plan["targets"]:
        reasons = " ".join(finding["message"] for finding in plan["findings"] if finding["code"] == "curve_left_out")
        raise UserError(f"No model can be made: for p4, {plan['left_out']['p4']}. Add tests of more steels. {reasons}")
    features, labels, steels = job.read("curve_features"), job.read("curve_labels"), job.read("curve_units")["steel"]
    models = [read_saved(Path(manifest).parent) for manifest in job.inputs["manifests"]]
    folds = pack(steels.to_numpy(), job.settings.validation.folds, np.random.default_rng(job.settings.seed))
    guesses, is_fitted = held_out_guesses(models, features, fits, labels, folds), fits["reason"] == ""
    grid = grid_over(fits.loc[is_fitted, "tested_low"].min(), fits.loc[is_fitted, "tested_high"].max())
    # Curves that could not be fitted count too: a new steel may be one of those.
    tests = tests[tests["is_described"] & tests["temperature"].between(grid[0], grid[-1])]
    job.write(
        curve_guesses=guesses,
        known=features[is_fitted],
        curve_model={
            "format": FORMAT,
            "targets": plan["targets"],
            "temperature": plan["temperature"],
            "temperature_unit": plan["temperature_unit"],
            "schema": job.read("curve_schema"),
            "steels": steels[is_fitted],
            "medians": stand_ins(fits, labels),
            "margins": Margins.calibrate(grid, guesses.iloc[tests["curve"] - 1], tests),
            "safe_level": job.settings.curves.safe_level,
        },
    )
