"""`castwise check`: how a table is read and what is wrong with it. Nothing is fitted."""

import argparse
import json
import re
import sys
from dataclasses import asdict
from typing import Any

import numpy as np
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from castwise.cli.options import settings_for_check
from castwise.data.columns import Column, read_columns
from castwise.data.names import counted, listed
from castwise.data.prepare import Prepared, Survey
from castwise.data.reading import Table, read_table
from castwise.finding import Finding
from castwise.settings import Settings

TASK_WORDS = {"regression": "a number", "binary": "one of two classes", "multiclass": "one of several classes"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def run(arguments: argparse.Namespace) -> int:
    settings = settings_for_check(arguments)
    summary = summarise(read_table(arguments.table, settings.reading), settings, settings.target)
    if arguments.json:
        print(json.dumps(summary, indent=2, allow_nan=False))
    else:
        _show(summary, arguments.table.name)
    return 0


def summarise(table: Table, settings: Settings, targets: list[str]) -> dict[str, Any]:
    columns = read_columns(table, settings.reading)
    studies = [Survey(table, settings, columns, target).prepared() for target in targets or settings.target]
    if studies:
        findings = [finding for study in studies for finding in study.findings]
        dropped = {name: why for name, why in studies[0].dropped.items() if all(name in s.dropped for s in studies)}
    else:
        survey = Survey(table, settings, columns, None)
        findings, dropped = survey.findings, survey.dropped
    distinct: dict[str, Finding] = {finding.message: finding for finding in findings}
    return {
        "rows": len(table.cells),
        "columns": {name: _describe(column) for name, column in columns.items()},
        "targets": {study.task.target: _describe_study(study) for study in studies},
        "dropped": dropped,
        "findings": [asdict(finding) for finding in distinct.values()],
    }


def _describe(column: Column) -> dict[str, Any]:
    entry: dict[str, Any] = {"kind": column.kind, "missing": int(column.blank.sum())}
    if column.kind == "number":
        known = column.values[~column.blank]
        entry["mean"] = None
        if len(known):
            entry |= {"mean": float(f"{known.mean():.14g}"), "min": known.min(), "max": known.max()}
    if column.kind == "category":
        entry["levels"] = list(column.values.categories)
    if column.unit:
        entry["unit"] = column.unit
    if column.element:
        entry["element"] = column.element.symbol
    return entry


def _describe_study(study: Prepared) -> dict[str, Any]:
    task = study.task
    entry: dict[str, Any] = {"task": task.kind, "rows": len(study.labels), "features": study.schema.names}
    if task.is_classification:
        entry["classes"] = dict(zip(task.classes, np.bincount(study.labels).tolist(), strict=True))
    if task.kind == "binary":
        entry["positive"] = task.classes[-1]
    return entry


def _plain(text: str, style: str = "") -> Text:
    """Users' text is neither markup nor a terminal's control sequence."""
    encoding = sys.stdout.encoding or "utf-8"
    return Text(_CONTROL.sub("?", text).encode(encoding, "replace").decode(encoding), style)


def _values(entry: dict[str, Any]) -> str:
    if entry.get("mean") is not None:
        return f"{entry['min']:.6g} to {entry['max']:.6g} {entry.get('unit', '')}".strip()
    levels = entry.get("levels", [])
    return listed(levels, most=4, quote="'" if any("," in level for level in levels) else "")


def _show(summary: dict[str, Any], file: str) -> None:
    console = Console(highlight=False)
    console.print(
        _plain(f"{file}: {counted(summary['rows'], 'row')}, {counted(len(summary['columns']), 'column')}", "bold")
    )
    grid = Grid(box=None, pad_edge=False, header_style="dim")
    for heading in ("Column", "Read as", "Blank", "Values", "Use"):
        grid.add_column(heading, justify="right" if heading == "Blank" else "left", overflow="fold")
    for name, entry in summary["columns"].items():
        use = "target" if name in summary["targets"] else "left out" if name in summary["dropped"] else "input"
        kind = f"element {entry['element']}" if "element" in entry else entry["kind"]
        grid.add_row(*map(_plain, (name, kind, str(entry["missing"] or ""), _values(entry), use)))
    console.print(grid)
    for target, study in summary["targets"].items():
        line = (
            f"{target} will be predicted as {TASK_WORDS[study['task']]}, from "
            f"{counted(len(study['features']), 'input')} and {counted(study['rows'], 'row')}."
        )
        if "classes" in study:
            line += f" Classes: {', '.join(f'{label} ({count:,})' for label, count in study['classes'].items())}."
        if "positive" in study:
            line += f" The event is '{study['positive']}'."
        console.line()
        console.print(_plain(line, "bold"))
    console.line()
    console.print(_plain(counted(len(summary["findings"]), "finding"), "bold"))
    findings = Grid.grid(padding=(0, 2))
    findings.add_column(style="yellow", no_wrap=True)
    findings.add_column(overflow="fold")
    for finding in summary["findings"]:
        findings.add_row(finding["code"], _plain(finding["message"]))
    console.print(findings)
    if not summary["targets"]:
        console.print("With --target, columns that give the target away are found too.", style="dim")
