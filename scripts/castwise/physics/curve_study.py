"""From prepared hot tensile tests to one row per curve: its inputs, its fit and its steel."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from castwise.data.names import counted, listed
from castwise.data.prepare import Prepared
from castwise.finding import Finding
from castwise.physics.curves import curve_of_test, fit_curves
from castwise.schema import Schema
from castwise.validation.groups import fill_unmeasured, merge, same_alloys, same_rows

FEWEST_TEMPERATURES = 5


@dataclass(frozen=True, eq=False)
class CurveSet:
    """All frames but `tests` have one row per curve."""

    fits: pd.DataFrame  # curve (from 1), then CURVE_COLUMNS
    features: pd.DataFrame
    schema: Schema
    keys: pd.DataFrame  # the group columns as text
    units: pd.DataFrame  # name, steel (held out together), row (of its first test) and, if there is one, time
    tests: pd.DataFrame  # row, curve, temperature, ra, and is_described: not in the hot brittle zone or a corrupt curve
    dropped: dict[str, str]
    findings: list[Finding]


def gather_curves(
    tests: Prepared, temperature: str, temperatures: np.ndarray, group: list[str], keep: list[str]
) -> CurveSet:
    """A curve is the tests that share their group and every feature, apart from those that change with each test."""
    groups = pd.Series(same_rows(tests.keys[group]) if group else np.zeros(len(temperatures)))
    candidates = tests.schema.subset(name for name in tests.schema.names if name != temperature)
    curve, per_test = _split(groups, tests.features, candidates, temperatures, keep)
    schema = candidates.subset(name for name in candidates.names if name not in per_test)
    target = tests.task.target
    points = pd.DataFrame(
        {"row": tests.row_numbers, "curve": curve + 1, "temperature": temperatures, "ra": tests.labels}
    )
    fits = fit_curves(
        points[["curve", "temperature"]].assign(**{target: tests.labels}), ["curve"], "temperature", target
    )
    points["is_described"] = temperatures <= fits["tested_high"].to_numpy()[curve]
    first = np.unique(curve, return_index=True)[1]
    features, keys = (frame.iloc[first].reset_index(drop=True) for frame in (tests.features[schema.names], tests.keys))
    units = pd.DataFrame(
        {"name": _names(keys[group]), "steel": _steels(keys[group], features, schema), "row": tests.row_numbers[first]}
    )
    if tests.time is not None:
        units["time"] = tests.time[first]
    reason = "it changes from test to test within a curve"
    noted = [Finding("per_test_column", f"{listed(per_test)}: left out because {reason}.", per_test)] * bool(per_test)
    dropped = {**tests.dropped, temperature: "it is the test temperature", **dict.fromkeys(per_test, reason)}
    findings = [*_left_out_curves(fits, units["name"]), *noted, *tests.findings]
    return CurveSet(fits, features, schema, keys, units, points.dropna(), dropped, findings)


def _split(
    curve: pd.Series, features: pd.DataFrame, schema: Schema, temperatures: np.ndarray, keep: list[str]
) -> tuple[np.ndarray, list[str]]:
    """Each test's curve, and the columns that would shatter most curves, as a peak load or a specimen's size would."""

    def usable(curves: pd.Series) -> int:
        return (pd.Series(temperatures).groupby(curves).transform("nunique") >= FEWEST_TEMPERATURES).sum()

    per_test = []
    for feature in sorted(schema.features, key=lambda feature: not feature.element):
        pair = pd.DataFrame({"curve": curve, "value": features[feature.name]})
        finer = pd.Series(curve_of_test(pair, ["curve", "value"]))
        if feature.element or feature.name in keep or 2 * usable(finer) >= usable(curve):
            curve = finer
        else:
            per_test.append(feature.name)
    return pd.factorize(curve)[0], per_test


def _names(groups: pd.DataFrame) -> pd.Series:
    numbered = pd.Series([f"curve {position + 1}" for position in range(len(groups))])
    if not groups.shape[1]:
        return numbered
    names = groups.agg(" / ".join, axis=1)
    return names.mask(names.duplicated(keep=False), names + " (" + numbered + ")")


def _steels(groups: pd.DataFrame, features: pd.DataFrame, schema: Schema) -> np.ndarray:
    repeats = same_rows(features) if schema.features else np.arange(len(features))
    if groups.shape[1]:
        return merge(same_rows(groups), repeats) if schema.features else same_rows(groups)
    return merge(same_alloys(fill_unmeasured(schema.composition(features))), repeats) if schema.elements else repeats


def _left_out_curves(fits: pd.DataFrame, names: pd.Series) -> list[Finding]:
    return [
        Finding("curve_left_out", f"{counted(len(found), 'curve')} left out ({reason}): {listed(list(found))}.")
        for reason, found in names.groupby(fits["reason"], sort=False)
        if reason
    ]
