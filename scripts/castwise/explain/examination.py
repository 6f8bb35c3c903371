"""A close look at a few features: under a second model, within conditions, and freed of their correlations."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from castwise.data.expressions import evaluate
from castwise.data.names import matching_columns
from castwise.explain.drivers import voice
from castwise.explain.explanation import Explanation, explain, on_rows
from castwise.explain.interactions import interaction_strengths
from castwise.explain.intervals import COLUMNS, effect_intervals
from castwise.explain.subsample import correlations_with, decorrelated_rows
from castwise.finding import Finding
from castwise.models.ensemble import Recipe
from castwise.models.saved import SavedModel
from castwise.samples import sample
from castwise.settings import Explain

USUAL_FOCUS = 3
SUBSAMPLE_SOURCE_ROWS = 5_000
PARTNERS = ["partner", "second_partner"]
TABLES = {
    "dependence": ["view", "row", "feature", "outcome", "value", "shap"]
    + [f"{partner}{suffix}" for partner in PARTNERS for suffix in ("", "_value")],
    "effect_intervals": ["view", "feature", *COLUMNS],
    "interactions": ["view", "feature", "other", "strength", "times_average"],
    "subsample_correlations": ["feature", "other", "r_all_rows", "r_subsample"],
    "subsample_rows": ["row", "value", "other_value", "kept"],
}


@dataclass
class Examination:
    """Tables with a `view`: `all`, `rival`, `subsample`, or `within` and a condition."""

    focus: list[str]
    parts: dict[str, list[pd.DataFrame]] = field(default_factory=lambda: {name: [] for name in TABLES})
    views: dict[str, dict[str, object]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    def add(self, table: str, rows: pd.DataFrame, **labels: str) -> None:
        if len(rows):
            self.parts[table].append(rows.assign(**labels))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            name: pd.concat(self.parts[name] or [pd.DataFrame()], ignore_index=True).reindex(columns=columns)
            for name, columns in TABLES.items()
        }


def _focus(explanation: Explanation, wanted: list[str]) -> tuple[list[str], list[Finding]]:
    schema, cells = explanation.schema, pd.DataFrame(explanation.X, columns=explanation.schema.names)
    usable = [
        name for name in cells.columns[explanation.ranking] if name in schema.numbers and cells[name].nunique() > 1
    ]
    named = dict.fromkeys(
        column for name in wanted for column in matching_columns(name, explanation.model.schema.names)
    )
    findings = [
        Finding(
            "focus_skipped", f"'{name}' is not examined: it is not a column of numbers that the model uses.", [name]
        )
        for name in named
        if name not in usable
    ]
    # A column of two values has no curve to follow.
    usual = [name for name in usable if cells[name].nunique() > 2][:USUAL_FOCUS]
    return [name for name in named if name in usable] or usual, findings


def _add_view(
    found: Examination,
    view: str,
    explanation: Explanation,
    names: list[str],
    strengths: pd.DataFrame,
    shown: np.ndarray,
) -> None:
    """Each feature's dependence and intervals, over the explained rows that `shown` marks."""
    X, columns = explanation.X, explanation.schema.names
    models, unit = list(explanation.fits[0].members), explanation.shaps[0].unit
    found.views[view] = {"models": models, "unit": unit, "rows": shown.sum(), "refits": len(explanation.fits) - 1}
    for name in names:
        feature = columns.index(name)
        output, known = explanation.outputs[feature], shown & ~np.isnan(X[:, feature])
        x, effects = X[known, feature], [shap.values[known, feature, output] for shap in explanation.shaps]
        rows = pd.DataFrame({"row": explanation.rows[known], "value": x, "shap": effects[0]})
        partners = strengths["other"][(strengths["feature"] == name) & (strengths["strength"] > 0)]
        for role, other in zip(PARTNERS, partners, strict=False):
            rows[role], rows[f"{role}_value"] = other, X[known, columns.index(other)]
        found.add("dependence", rows, view=view, feature=name, outcome=explanation.outcome(output))
        intervals = effect_intervals(voice(explanation, feature, output), x, effects)
        found.add("effect_intervals", intervals, view=view, feature=name)


def _add_whole(
    found: Examination, view: str, explanation: Explanation, names: list[str], interacts: bool
) -> pd.DataFrame:
    features = [explanation.schema.names.index(name) for name in names]
    strengths = interaction_strengths(explanation, features if interacts else [])
    found.add("interactions", strengths, view=view)
    _add_view(found, view, explanation, names, strengths, np.ones(len(explanation.rows), dtype=bool))
    return strengths


def _again(first: Explanation, model: SavedModel, settings: Explain) -> Explanation:
    """Another model's explanation, which shows each feature for the same class as the first does."""
    return replace(explain(model, model.fit(), settings), outputs=first.outputs)


def _add_subsample(found: Examination, explanation: Explanation, settings: Explain, limit: float) -> None:
    model, name = explanation.model, found.focus[0]
    source = sample(len(model.rows), SUBSAMPLE_SOURCE_ROWS, explanation.seed)
    numbers = model.features[explanation.schema.numbers].iloc[source]
    before, kept = correlations_with(numbers, name), decorrelated_rows(numbers, name, limit)
    if kept is None:
        message = (
            f"Too few rows are left once the correlations of '{name}' are below {limit:g}, so no subsample is made."
        )
        found.findings.append(Finding("no_subsample", message, [name, before.index[0]]))
    if kept is None or before.empty:
        return
    after = correlations_with(numbers.iloc[kept], name).reindex(before.index)
    both = pd.DataFrame({"other": before.index, "r_all_rows": before, "r_subsample": after})
    found.add("subsample_correlations", both, feature=name)
    places = {"row": source, "value": numbers[name], "other_value": numbers[before.index[0]]}
    found.add("subsample_rows", pd.DataFrame({**places, "kept": np.isin(source, source[kept])}))
    _add_whole(found, "subsample", _again(explanation, on_rows(model, source[kept]), settings), [name], True)


def examine(explanation: Explanation, rival: Recipe | None, settings: Explain) -> Examination:
    focus, findings = _focus(explanation, settings.focus)
    found = Examination(focus, findings=findings)
    strengths = _add_whole(found, "all", explanation, focus, settings.interactions or bool(settings.within))
    if rival and rival.choice.weights.keys() != explanation.fits[0].members.keys():
        model = replace(explanation.model, recipe=rival)
        _add_whole(found, "rival", _again(explanation, model, settings), focus, False)
    for condition in settings.within:
        holds = evaluate(condition, explanation.model.features.iloc[explanation.rows])
        _add_view(found, f"within {condition}", explanation, focus, strengths, holds)
    if settings.decorrelate and focus:
        _add_subsample(found, explanation, settings, settings.decorrelate)
    return found
