"""Scores whole predicted curves against the measured RA."""

import numpy as np
import pandas as pd

from castwise.physics.curve_bounds import predicted_ra
from castwise.physics.curve_scores import as_guesses, curve_errors, curve_scores, parameter_errors, with_predictions
from castwise.physics.ductility import GAUSSIAN_PARAMETERS, PARAMETERS, gaussian_trough
from castwise.steps.job import Job


def _nested_guesses(job: Job) -> pd.DataFrame:
    """Each target's own out-of-fold predictions, whose models were also tuned and chosen without the steel."""
    guesses, rows = job.read("curve_guesses"), job.read("curve_units")["row"]
    for target, found in zip(job.read("curve_plan")["targets"], job.read_each("out_of_fold"), strict=True):
        by_row = found.groupby("row")["probability" if target == "shape" else "prediction"].mean()
        guesses[target] = rows.map(by_row).fillna(guesses[target])
    return guesses


def run(job: Job) -> None:
    fits, units, tests = job.read("curves"), job.read("curve_units"), job.read("curve_tests")
    own, at = fits.iloc[tests["curve"] - 1], tests[["temperature"]].to_numpy()
    tests["fitted"] = predicted_ra(as_guesses(own), at)[:, 0]
    tests["gaussian"] = gaussian_trough(at, own[GAUSSIAN_PARAMETERS])[:, 0]
    predicted, errors, scores = units[["name"]].assign(curve=fits["curve"]), pd.DataFrame(), {}
    if "curve_model" in job.inputs:
        guesses, grid = _nested_guesses(job), np.array(job.read("curve_model")["margins"]["grid"])
        points = with_predictions(tests[tests["is_described"]], fits, guesses, job.read("curve_guesses"), grid)
        steels = units["steel"].to_numpy()
        errors = curve_errors(points, steels, job.settings.bootstrap, job.settings.seed)
        scores = curve_scores(points, steels, job.settings.curves.safe_level)
        tests = tests.join(points.drop(columns=list(tests)))
        predicted = predicted.assign(probability_N=guesses["shape"]).join(guesses[PARAMETERS])
    job.write(
        curve_points=tests,
        predicted_curves=predicted,
        curve_errors=errors,
        parameter_errors=parameter_errors(job.read("curve_plan")["targets"], job.read_each("metrics")),
        curve_scores=scores,
    )
