"""Turns hot tensile tests into curves, and settles which of their parameters can be tested as targets."""

import numpy as np
import pandas as pd
from joblib import parallel_config

from castwise.data.columns import Column, composition_of, read_columns
from castwise.data.names import find_column, find_columns, listed
from castwise.data.prepare import prepare
from castwise.data.reading import Table, read_table
from castwise.errors import UserError
from castwise.finding import Finding
from castwise.physics.bainite import bainite_start, formula_errors
from castwise.physics.curve_study import CurveSet, gather_curves
from castwise.physics.curve_targets import why_untestable
from castwise.physics.curves import curve_labels
from castwise.physics.ductility import to_celsius
from castwise.settings import Settings
from castwise.steps.job import Job


def _gather(table: Table, settings: Settings) -> tuple[CurveSet, Column, str]:
    """The curves, with the column of temperatures and the header of RA."""
    columns = read_columns(table, settings.reading)
    name = find_column(str(settings.curves.temperature), table.names, f"{table.name}, curves.temperature")
    if not columns[name].is_numeric or name == find_column(settings.target[0], table.names, f"{table.name}, target"):
        raise UserError(f"curves.temperature: '{name}' must be the column of test temperatures, in numbers.")
    as_measured = settings.model_copy(update={"task": "regression", "target_above": None})
    tests = prepare(table, as_measured, settings.target[0])
    kept = np.isin(table.row_numbers, tests.row_numbers)
    temperatures = to_celsius(columns[name].values[kept], columns[name].unit)
    keep = find_columns(settings.keep, [*tests.schema.names, *tests.dropped], "keep")
    return gather_curves(tests, name, temperatures, settings.group, keep), columns[name], tests.task.target


def _curve_table(curves: CurveSet, group: list[str]) -> pd.DataFrame:
    theirs = [curves.keys[group], curves.features.drop(columns=group, errors="ignore")]
    groups, features = (part.rename(columns={name: f"{name}_input" for name in curves.fits}) for part in theirs)
    return pd.concat([groups, curves.fits, features], axis=1)


def _bainite(table: Table, settings: Settings, curves: CurveSet, labels: pd.DataFrame) -> pd.DataFrame:
    """p1 of the N curves beside the formulas, which need carbon and weight percent."""
    steels = composition_of(table, settings.reading)
    starts = bainite_start(steels.set_axis(table.row_numbers).loc[curves.units["row"]]).reset_index(drop=True)
    applies = "C" in steels and steels.attrs["basis"] == "weight"
    found = pd.concat([curves.fits["curve"], curves.units["name"], labels["p1"], starts], axis=1)
    return found[(labels["shape"] == 1) & applies].dropna()


def _untested(left_out: dict[str, str]) -> list[Finding]:
    by_reason = {reason: [name for name in left_out if left_out[name] == reason] for reason in left_out.values()}
    return [
        Finding("target_left_out", f"{listed(names, 7)}: not modelled, because {reason}. The median stands in.", names)
        for reason, names in by_reason.items()
    ]


def run(job: Job) -> None:
    settings, table = job.settings, read_table(job.table, job.settings.reading)
    with parallel_config("multiprocessing", n_jobs=job.threads):
        curves, temperature, target = _gather(table, settings)
    labels, steels = curve_labels(curves.fits), curves.units["steel"].to_numpy()
    reasons = {
        name: why_untestable(column, curves.features, curves.schema, steels, settings.validation, settings.seed)
        for name, column in labels.items()
    }
    left_out = {name: reason for name, reason in reasons.items() if reason}
    bainite = _bainite(table, settings, curves, labels)
    job.write(
        curves=_curve_table(curves, settings.group),
        curve_features=curves.features,
        curve_labels=labels,
        curve_keys=curves.keys,
        curve_units=curves.units,
        curve_tests=curves.tests,
        curve_schema=curves.schema,
        bainite=bainite,
        bainite_errors=formula_errors(bainite["p1"], bainite.filter(like="Bs")),
        curve_plan={
            "target": target,
            "temperature": temperature.name,
            "temperature_unit": temperature.unit,
            "targets": [name for name in labels if name not in left_out],
            "left_out": left_out,
            "has_bainite": len(bainite) > 2,
            "dropped": curves.dropped,
            "findings": [*_untested(left_out), *curves.findings],
        },
    )
