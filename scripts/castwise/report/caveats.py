"""Findings about the run itself: settings that could not apply to this table, and steps that sampled it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from castwise.data import leaks, screening
from castwise.data.names import matching_columns
from castwise.finding import Finding
from castwise.models import selection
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


def trial_budgets(sheet: Sheet, settings: dict[str, Any]) -> list[int]:
    """The numbers of trials that the tuned models get, the least first."""
    own = (settings["model_settings"].get(model, {}).get("trials") for model in fitted_models(sheet))
    return sorted({settings["tuning"]["trials"] if trials is None else trials for trials in own} - {0})


def kept_features(sheet: Sheet) -> int | None:
    """How many features each training set selects, if not all."""
    top_k = sheet["manifest"]["problem"]["top_k"]
    return top_k if top_k and top_k < sheet["plan"]["features"] else None


def _sampled(sheet: Sheet, settings: dict[str, Any]) -> Iterator[str]:
    rows, kept, by_limit = sheet["plan"]["rows"], kept_features(sheet), defaultdict(list)
    for family in (CATALOGUE[model] for model in fitted_models(sheet)):
        by_limit[family.row_limit(settings["sampling"]["row_scale"])].append(family.label)
    if capped := [f"{limit:,} for {joined(labels)}" for limit, labels in sorted(by_limit.items()) if limit < rows]:
        yield f"Some models learn from a sample of the rows: {'; '.join(capped)}. sampling.row_scale allows more."
    if kept and not settings["selection"]["top_k"]:
        yield f"Each model uses the {kept} most informative columns of its training rows. sampling.columns allows more."
    inner_rows = sheet["plan"]["inner_rows"]
    steps = {
        "tuning": min(settings["tuning"]["rows"], inner_rows) if trial_budgets(sheet, settings) else rows,
        "combining and calibrating the models": inner_rows,
        "ranking columns": selection.MOST_ROWS if kept else rows,
        "correlations": screening.MOST_ROWS,
        "the checks for leaks": leaks.MAX_ROWS,
    }
    if listed := [f"{step} ({limit:,} rows)" for step, limit in steps.items() if limit < rows]:
        yield f"For the table's size, these steps use a sample: {joined(listed)}."


def caveats(sheet: Sheet, settings: dict[str, Any]) -> Iterator[Finding]:
    families = [CATALOGUE[model] for model in fitted_models(sheet)]
    if unapplied := list(_unapplied(sheet, settings)):
        yield Finding("not_applied", f"These do not suit this table, and were not applied: {'; '.join(unapplied)}.")
    if settings["monotonic"] and (free := [family.label for family in families if not family.keeps_directions]):
        yield Finding("not_applied", f"The directions under `monotonic` do not bind {joined(free)}.")
    yield from (Finding("sampled", message) for message in _sampled(sheet, settings))
