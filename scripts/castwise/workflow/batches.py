"""Splits a model's folds into jobs. A job has a cost of its own, so only long fits get one each."""

from typing import Any

from castwise.models.catalogue import CATALOGUE
from castwise.settings import Settings

FINAL_BATCH = "all"
JOB_SECONDS = 6.0
CELLS_PER_SECOND = 1_500_000  # by which a job grows, so that loading a large table stays a small part of it


def fold_seconds(model: str, settings: Settings, plan: dict[str, Any], is_tuned: bool = True) -> float:
    """A rough guess, from the size of the table and of the search."""
    family, overrides = CATALOGUE[model], settings.model_settings.get(model)
    trials = settings.tuning.trials if overrides is None or overrides.trials is None else overrides.trials
    width, inner = min(plan["features"], settings.most_features or plan["features"]), settings.validation.inner_folds

    def fit_seconds(rows: int) -> float:
        rows = min(rows, plan["rows"], family.row_limit(settings.sampling.row_scale))
        return family.cost * max(1.0, (rows / 100) ** family.growth * (width / 20) ** 0.7)

    methods = 1 + is_tuned * len(settings.oversampling.compare)
    searching = is_tuned * trials * inner * fit_seconds(settings.tuning.rows)
    return searching + methods * (inner + 1) * fit_seconds(plan["rows"])


def batches(model: str, settings: Settings, plan: dict[str, Any]) -> dict[str, list[str]]:
    """The folds of each job, named after its first. The final fold stands alone, for `--only model`."""
    found: dict[str, list[str]] = {}
    longest = JOB_SECONDS + plan["rows"] * plan["features"] / CELLS_PER_SECOND
    current, seconds = "", longest
    for fold, is_tuned in plan["folds"].items():
        if fold == FINAL_BATCH:
            continue
        cost = fold_seconds(model, settings, plan, is_tuned)
        if seconds + cost > longest:
            current, seconds = fold, 0.0
        found.setdefault(current, []).append(fold)
        seconds += cost
    return {**found, FINAL_BATCH: [FINAL_BATCH]}
