"""Turns a table of hot tensile tests into one fitted curve per steel and thermal history."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from castwise.errors import UserError
from castwise.physics.curve_fit import fit_gaussian, fit_n_curve, loose_parameters
from castwise.physics.curve_shape import NOISE, below_hot_brittleness, sort_shape
from castwise.physics.ductility import GAUSSIAN_PARAMETERS, PARAMETERS, gaussian_trough, n_curve

NUMBER_COLUMNS = [*PARAMETERS, *GAUSSIAN_PARAMETERS, "rmse", "gaussian_rmse", "tested_low", "tested_high"]
CURVE_COLUMNS = ["shape", *NUMBER_COLUMNS, "tests", "loose", "reason"]


def curve_of_test(tests: pd.DataFrame, keys: Sequence[str]) -> np.ndarray:
    """For each test, the position of its curve among the rows that `fit_curves` gives."""
    return tests.groupby(list(keys), sort=False, dropna=False, observed=True).ngroup().to_numpy()


def fit_curves(tests: pd.DataFrame, keys: Sequence[str], temperature: str, ra: str) -> pd.DataFrame:
    """One row per distinct value of `keys`, in order of appearance, with the keys and CURVE_COLUMNS.

    `reason` is empty unless the curve is left out, with blank parameters. `loose` names the parameters of a kept curve
    that its tests only bracket. Tests without a temperature or an RA are ignored.
    """
    _check(tests, keys, temperature, ra)
    curve = curve_of_test(tests, keys)
    first = np.unique(curve, return_index=True)[1]
    points = tests[[temperature, ra]].to_numpy(dtype=float, na_value=np.nan)
    is_measured = np.isfinite(points).all(axis=1)
    of_curves = (points[at[is_measured[at]]].T for at in pd.Series(curve).groupby(curve).indices.values())
    rows = Parallel()(delayed(_describe)(*measured) for measured in of_curves)
    fits = pd.DataFrame(rows, columns=CURVE_COLUMNS).astype(dict.fromkeys(NUMBER_COLUMNS, float))
    return pd.concat([tests[list(keys)].iloc[first].reset_index(drop=True), fits], axis=1)


def fixed_parameters(curves: pd.DataFrame) -> pd.DataFrame:
    """p1 to p6 as targets to learn from: blank also where a curve's tests leave them loose."""
    loose = curves["loose"].fillna("").astype(str)
    return pd.DataFrame({name: curves[name].mask(loose.str.contains(name)) for name in PARAMETERS})


def curve_labels(curves: pd.DataFrame) -> pd.DataFrame:
    """Every target: the fixed parameters, and `shape` as 1 for an N and 0 for a U. Blank for a curve left out."""
    return fixed_parameters(curves).assign(
        shape=curves["shape"].map({"N": 1.0, "U": 0.0}).where(curves["reason"] == "")
    )


def _check(tests: pd.DataFrame, keys: Sequence[str], temperature: str, ra: str) -> None:
    for column in (temperature, ra):
        if not pd.api.types.is_numeric_dtype(tests[column]):
            raise UserError(f"A ductility curve needs numbers in '{column}'. Name another column, or remove its text.")
    if tests[ra].dropna().between(0, 1).all():
        raise UserError(f"'{ra}' is never above 1. Give the reduction of area in percent, from 0 to 100.")
    if taken := [key for key in keys if key in CURVE_COLUMNS]:
        raise UserError(f"The table of fitted curves has a column '{taken[0]}' of its own. Rename yours.")


def _describe(temperatures: np.ndarray, ra: np.ndarray) -> dict[str, Any]:
    row = {"shape": "undetermined", "tests": len(ra), "loose": ""}
    if not len(ra):
        return {**row, "reason": "no test has both a temperature and an RA"}
    if (np.abs(ra - 50) > 50 + NOISE).any():
        return {**row, "reason": "an RA lies far outside 0 to 100%"}
    described = below_hot_brittleness(temperatures, ra)
    temperatures, ra = temperatures[described], ra[described]
    shape, reason = sort_shape(temperatures, ra)
    row |= {"shape": shape, "tests": len(ra), "tested_low": temperatures.min(), "tested_high": temperatures.max()}
    distinct, needed = len(np.unique(temperatures)), 6 if shape == "N" else 5
    if distinct < needed:
        reason = f"too few test temperatures: {distinct}, where a fit needs {needed}"
    return {**row, "reason": reason} if reason else {**row, "reason": "", **_fit(temperatures, ra, shape == "U")}


def _fit(temperatures: np.ndarray, ra: np.ndarray, is_u: bool) -> dict[str, Any]:
    parameters, gaussian = fit_n_curve(temperatures, ra, is_u), fit_gaussian(temperatures, ra)
    numbers = dict(zip([*PARAMETERS, *GAUSSIAN_PARAMETERS], [*parameters, *gaussian], strict=True))
    numbers["rmse"] = np.sqrt(np.mean((n_curve(temperatures, parameters) - ra) ** 2))
    numbers["gaussian_rmse"] = np.sqrt(np.mean((gaussian_trough(temperatures, gaussian) - ra) ** 2))
    if is_u:
        del numbers["p3"]
    loose = ", ".join(loose_parameters(temperatures, parameters, is_u))
    return {**{name: round(float(value), 4) for name, value in numbers.items()}, "loose": loose}
