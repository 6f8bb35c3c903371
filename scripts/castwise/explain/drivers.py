"""What drives the prediction: importance, its stability over refits, and a sentence for each main driver."""

from functools import cached_property

import numpy as np
import pandas as pd

from castwise.data.screening import correlations
from castwise.explain.explanation import Explanation
from castwise.explain.sentences import Voice
from castwise.explain.shapes import EFFECT_EVIDENCE, Shape, candidates, evidence, trend
from castwise.samples import sample
from castwise.wording import joined

TOGETHER = 0.8  # above this |r|, a model can give either column the credit
NEGLIGIBLE = 0.1  # of the largest importance
MOST_SENTENCES = 12
MOST_NAMED = 3
FEWEST_OF_LEVEL = 3
LABEL_ROWS = 5_000


def voice(explanation: Explanation, feature: int, output: int) -> Voice:
    x, described = explanation.X[:, feature], explanation.schema.features[feature]
    return Voice(explanation.task, explanation.outcome(output), explanation.shaps[0].unit, described, x[~np.isnan(x)])


def companions(explanation: Explanation) -> dict[int, list[int]]:
    """Each leading feature, with the less important ones that are strongly correlated with it."""
    schema, importance = explanation.schema, explanation.shaps[0].importance
    r = correlations(explanation.model.features[schema.numbers]).reindex(index=schema.names, columns=schema.names)
    is_close, is_free, found = r.abs().to_numpy() > TOGETHER, importance > 0, {}
    for feature in explanation.ranking:
        if is_free[feature]:
            is_free[feature] = False
            found[feature] = np.flatnonzero(is_close[feature] & is_free).tolist()
            is_free[found[feature]] = False
    return found


class _Driver:
    """A feature's effect, its companions' included, over the explained rows in which it is known."""

    def __init__(self, explanation: Explanation, feature: int, others: list[int]) -> None:
        self.feature, self.output = feature, int(explanation.outputs[feature])
        self.voice = voice(explanation, feature, self.output)
        r = correlations(pd.DataFrame(explanation.X[:, [feature, *others]])).to_numpy()[0, 1:]
        self.others = [
            explanation.schema.names[other] + " (which moves the other way)" * bool(sign < 0)
            for other, sign in zip(others, r, strict=True)
        ]
        is_known = ~np.isnan(explanation.X[:, feature])
        self.x = self.voice.x
        self.effect, *self.refit_effects = (
            shap.values[is_known][:, [feature, *others], self.output].sum(axis=1) for shap in explanation.shaps
        )
        self.has_levels = self.voice.feature.kind == "category" or len(np.unique(self.x)) <= 2

    @cached_property
    def shapes(self) -> list[Shape]:
        return candidates(self.x, self.effect)

    def at(self, x: np.ndarray) -> np.ndarray:
        """The effect in brief, for any rows."""
        found = pd.Series(self.effect).groupby(self.x).mean().reindex(x) if self.has_levels else self.shapes[0].at(x)
        return pd.Series(found).fillna(pd.Series(found).mean()).fillna(0).to_numpy()

    def _of_levels(self) -> str:
        levels = pd.DataFrame(np.column_stack([self.effect, *self.refit_effects])).groupby(self.x)
        means = levels.mean()[levels.size() >= FEWEST_OF_LEVEL]
        if means[0].nunique() < 2:
            return self.voice.of_trend(None)
        highest, lowest = means[0].idxmax(), means[0].idxmin()
        return self.voice.of_levels(highest, lowest, (means.loc[highest] - means.loc[lowest]).tolist())

    def sentence(self, x: np.ndarray, labels: np.ndarray, others: np.ndarray) -> str:
        """From training rows: this feature's values, their labels, and the other drivers' effects."""
        x, labels, others = (known[~np.isnan(x)] for known in (x, labels, others))

        def over_slope(shape: Shape) -> float:
            return evidence(shape.at(x), self.shapes[-1].at(x), labels, others)

        found = None if self.has_levels else trend(self.shapes, self.x, self.refit_effects, over_slope)
        sentences = [self._of_levels() if self.has_levels else self.voice.of_trend(found)]
        if self.others:
            more = len(self.others) - MOST_NAMED
            names = joined(self.others[:MOST_NAMED] + [f"{more} more"] * (more > 0))
            sentences.append(f"This includes the closely correlated {names}.")
        # Refits share most of their rows, so they also agree on what is a fluke of the table.
        needed = EFFECT_EVIDENCE + 2 * max(0, len(self.voice.feature.levels) - 2)
        if not len(x) or evidence(found.shape.at(x) if found else self.at(x), 0 * x, labels, others) < needed:
            sentences.append("The data alone does not confirm it.")
        return " ".join(sentences)


def _sentences(explanation: Explanation, groups: dict[int, list[int]]) -> dict[int, str]:
    model, drivers = explanation.model, [_Driver(explanation, *group) for group in groups.items()]
    rows = sample(len(model.rows), LABEL_ROWS, explanation.seed)
    X = explanation.schema.matrix(model.features.iloc[rows])
    labels = explanation.task.ideal(model.rows["label"].to_numpy()[rows])
    effects = np.array([driver.at(X[:, driver.feature]) for driver in drivers]).T
    return {
        driver.feature: driver.sentence(X[:, driver.feature], labels[:, driver.output], np.delete(effects, at, axis=1))
        for at, driver in enumerate(drivers)
    }


def drivers_table(explanation: Explanation) -> pd.DataFrame:
    """Every feature, most important first. Correlated features share the sentence of the first of them."""
    shap, names, groups = explanation.shaps[0], explanation.schema.names, companions(explanation)
    joint = {
        feature: np.abs(shap.values[:, [feature, *others]].sum(axis=1)).mean() for feature, others in groups.items()
    }
    main = [feature for feature in groups if joint[feature] > NEGLIGIBLE * max(joint.values())][:MOST_SENTENCES]
    sentences = _sentences(explanation, {feature: groups[feature] for feature in main})
    leaders = {other: feature for feature, others in groups.items() for other in others}
    return pd.DataFrame(
        {
            "feature": names[feature],
            "importance": shap.importance[feature],
            "sentence": sentences.get(feature, ""),
            "outcome": explanation.outcome(explanation.outputs[feature]),
            "counted_with": names[leaders[feature]] if feature in leaders else "",
            "joint_importance": joint[feature] if groups.get(feature) else np.nan,
        }
        for feature in explanation.ranking
    )


def shap_table(explanation: Explanation) -> pd.DataFrame:
    """One line for each explained row and feature. `row` counts the training rows from 0."""
    parts = []
    for feature in explanation.ranking:
        described, output = explanation.schema.features[feature], explanation.outputs[feature]
        cells, is_number = explanation.model.features[described.name].iloc[explanation.rows], described.kind == "number"
        columns = {
            "row": explanation.rows,
            "feature": described.name,
            "value": cells.to_numpy() if is_number else np.nan,
            "level": "" if is_number else cells.fillna("").to_numpy(),
            "outcome": explanation.outcome(output),
            "shap": explanation.shaps[0].values[:, feature, output],
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)


def stability_table(explanation: Explanation) -> pd.DataFrame:
    """Each feature's importance and rank in each fit; refit 0 is the fit on all rows."""
    importance = pd.DataFrame([shap.importance for shap in explanation.shaps], columns=explanation.schema.names)
    table = importance.iloc[:, explanation.ranking].unstack().rename_axis(["feature", "refit"]).rename("importance")
    ranks = table.groupby("refit").rank(ascending=False, method="max").astype(int)
    return table.to_frame().assign(rank=ranks).reset_index()
