"""Intervals and verdicts for each way of holding rows out."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from castwise.settings import Bootstrap
from castwise.task import Task
from castwise.validation.bootstrap import NO_SKILL, Draws, affordable_resamples, bootstrap
from castwise.validation.metrics import METRICS
from castwise.validation.schemes import Grouping, has_few_settings
from castwise.validation.scoring import metric_table, outcomes_by, score_and_gain
from castwise.validation.verdict import Verdict, judge


@dataclass(frozen=True)
class Assessor:
    """Methods take pooled test predictions of one scheme, in which every model has the same rows in the same order."""

    task: Task
    y: np.ndarray
    scheme: str
    grouping: Grouping
    settings: Bootstrap
    seed: int

    def draws(self, pooled: pd.DataFrame, by: str = "model") -> Draws:
        rows = pooled.loc[pooled[by] == pooled[by].iloc[0], "row"].to_numpy()
        units = self.grouping.unit[rows] if self.settings.unit == "groups" else rows
        resamples = affordable_resamples(self.settings.resamples, len(rows))
        outcomes = outcomes_by(by, pooled, self.task, self.y)
        return bootstrap(outcomes, units, list(METRICS[self.task.kind]), resamples, self.seed)

    def verdict(self, pooled: pd.DataFrame, model: str) -> Verdict:
        outcomes, rows = outcomes_by("model", pooled, self.task, self.y), pooled[pooled["model"] == model]
        held_out = (labels[rows["row"]] for labels in (self.grouping.group, self.grouping.subgroup))
        predictions, baseline = outcomes[model].predictions, outcomes[NO_SKILL].predictions
        found = judge(self.task, outcomes[model].y, predictions, baseline, rows["fold"].to_numpy(), *held_out)
        # With few settings, a known one is never on both sides, so failing here does not answer this question.
        if found.verdict == "no_skill" and self.scheme == "known_alloys" and has_few_settings(self.grouping.group):
            return replace(found, verdict="inconclusive")
        return found

    def answer(self, pooled: pd.DataFrame, model: str, draws: Draws | None = None) -> pd.DataFrame:
        """One model's scores, with the verdict on each line. `draws` are given if they are at hand."""
        rows = pooled[pooled["model"].isin([model, NO_SKILL])]
        draws, verdict = draws or self.draws(rows), self.verdict(rows, model)
        return metric_table(self.task, {name: draws[name] for name in (model, NO_SKILL)}).assign(
            groups=len(np.unique(self.grouping.group)),
            verdict=verdict.verdict,
            error_removed=verdict.gain,
            p_value=verdict.p_value,
        )

    def compare_methods(self, pooled: pd.DataFrame) -> pd.DataFrame:
        """Each model's scores under each oversampling method, and the paired gain on none."""
        table = []
        for model, rows in pooled[pooled["model"] != NO_SKILL].groupby("model", sort=False):
            draws = self.draws(rows, by="method")
            reference = draws.get("none", next(iter(draws.values())))
            table += [
                {"model": model, "method": method, "metric": name}
                | score_and_gain(self.task, name, values, reference[name])
                for method, found in draws.items()
                for name, values in found.items()
            ]
        return pd.DataFrame(table)
