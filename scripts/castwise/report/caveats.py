"""Findings about the run itself: settings that could not apply to this table, and models that sampled it."""

from collections.abc import Iterator
from typing import Any

from castwise.data.names import matching_columns
from castwise.finding import Finding
from castwise.models.catalogue import CATALOGUE
from castwise.report.sheet import Sheet
from castwise.wording import joined


def fitted_models(sheet: Sheet) -> list[str]:
    return [model for model in sheet["metrics"]["model"].unique() if model in CATALOGUE]


def _unapplied(sheet: Sheet, settings: dict[str, Any]) -> Iterator[str]:
    task, models, objective = sheet.task, fitted_models(sheet), sheet["scores"]["objective"]
    if skipped := [model for model in settings["models"] if model not in models]:
        yield f"the models {joined(skipped)}"
    if settings["tuning"]["objective"] not in (None, objective):
        yield f"tuning.objective (it was {objective})"
    if not task.is_classification and settings["oversampling"]["method"] != "none":
        yield "oversampling"
    if task.kind != "binary" and settings["decision"]["miss_cost"]:
        yield "decision.miss_cost"
    for name in settings["monotonic"]:
        if task.kind == "multiclass" or not matching_columns(name, sheet.schema.numbers):
            yield f"monotonic.{name}"


def caveats(sheet: Sheet, settings: dict[str, Any]) -> Iterator[Finding]:
    families = [CATALOGUE[model] for model in fitted_models(sheet)]
    if unapplied := list(_unapplied(sheet, settings)):
        yield Finding("not_applied", f"These do not suit this table, and were not applied: {'; '.join(unapplied)}.")
    if settings["monotonic"] and (free := [family.label for family in families if not family.keeps_directions]):
        yield Finding("not_applied", f"The directions under `monotonic` do not bind {joined(free)}.")
    if capped := [f"{one.label} on {one.max_rows:,}" for one in families if one.max_rows < sheet["plan"]["rows"]]:
        yield Finding("sampled", f"For the table's size, some models train on sampled rows: {joined(capped)}.")
