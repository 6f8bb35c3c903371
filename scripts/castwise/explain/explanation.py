"""A model and its refits without some groups, each explained on the same rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from castwise.data.features import refresh
from castwise.explain.shapley import WALK_PAIRS, Shap, has_exact_values, shap_values, used_columns
from castwise.finding import Finding
from castwise.models.ensemble import Ensemble, Recipe
from castwise.models.saved import SavedModel
from castwise.samples import sample
from castwise.schema import Schema
from castwise.settings import Explain
from castwise.task import Task
from castwise.validation.folds import pack

REFIT_ROWS = 3_000
FEWEST_PAIRS = 3
FEWEST_ROWS = 30
FORESTS = ("random_forest", "extra_trees")
REFIT_TREES = 150  # more trees only average the same forest more finely


def with_weighted_members(recipe: Recipe) -> Recipe:
    choice = recipe.choice.without_idle()
    return Recipe({model: recipe.params[model] for model in choice.weights}, choice)


def on_rows(model: SavedModel, rows: np.ndarray) -> SavedModel:
    """The model as it would be with only these training rows. Generated rows go too, since they imitate the others."""
    features, described = (frame.iloc[rows].reset_index(drop=True) for frame in (model.features, model.rows))
    return replace(model, features=features, rows=described, synthetic=pd.DataFrame())


def refits(model: SavedModel, count: int) -> list[Ensemble]:
    """One fit without each group; with more groups than `count`, without each of that many sets of groups."""
    recipe = with_weighted_members(model.recipe)
    for name in recipe.params.keys() & FORESTS:
        trees = min(int(recipe.params[name].get("n_estimators", REFIT_TREES)), REFIT_TREES)
        recipe.params[name] = {**recipe.params[name], "n_estimators": trees}
    sets, labels = pack(model.rows["group"].to_numpy(), count), model.rows["label"].to_numpy()
    others = (np.flatnonzero(sets != left_out) for left_out in np.unique(sets))
    kept = (rows[sample(len(rows), REFIT_ROWS, model.problem.seed)] for rows in others)
    return [on_rows(replace(model, recipe=recipe), rows).fit() for rows in kept if len(np.unique(labels[rows])) > 1]


@dataclass(frozen=True)
class Explanation:
    model: SavedModel
    fits: list[Ensemble]  # the fit on all rows, then the refits
    rows: np.ndarray  # the training rows that are explained
    shaps: list[Shap]  # one for each fit
    pairs: int  # of walks, where values are sampled
    outputs: np.ndarray  # for each feature, the output that it moves most; with several classes, it is shown for that

    @property
    def schema(self) -> Schema:
        return self.model.problem.schema

    @property
    def task(self) -> Task:
        return self.model.problem.task

    @property
    def seed(self) -> int:
        return self.model.problem.seed

    @cached_property
    def X(self) -> np.ndarray:
        """The explained rows."""
        return self.schema.matrix(self.model.features.iloc[self.rows])

    @cached_property
    def ranking(self) -> list[int]:
        """The features, most important first."""
        return np.argsort(-self.shaps[0].importance, kind="stable").tolist()

    def outcome(self, output: int) -> str:
        """The class of an output; nothing for a measured target."""
        return self.task.classes[output - self.task.width] if self.task.is_classification else ""

    def moved(self, rows: pd.DataFrame, values: dict[str, object]) -> np.ndarray:
        """Rows with new values in some columns. The balance and derived columns follow, unless set themselves."""
        frame = rows.copy()
        for name, value in values.items():
            frame[name] = value
        full = self.model.schema
        features = tuple(replace(part, expression=None) if part.name in values else part for part in full.features)
        following = replace(full, features=features, balance=None if full.balance in values else full.balance)
        return self.schema.matrix(refresh(frame, following))

    @property
    def findings(self) -> list[Finding]:
        total = len(self.model.rows)
        if total <= REFIT_ROWS:
            return []
        message = (
            f"Explanations use a random {len(self.rows):,} of the {total:,} rows. Their spreads come from refits on at "
            f"most {REFIT_ROWS:,} rows, and are wider than all rows would give."
        )
        return [Finding("sampled", message)]


def _centred(shap: Shap) -> Shap:
    """Over its own background a feature's values average zero, so what mean there is comes from the sampling."""
    mean = 0 * shap.values[0] if shap.is_exact else shap.values.mean(axis=0)
    return replace(shap, values=shap.values - mean, base=shap.base + mean.sum(axis=0))


def explain(model: SavedModel, fitted: Ensemble, settings: Explain) -> Explanation:
    """`fitted` is the model on all its rows."""
    seed, walk = model.problem.seed, 2 * len(used_columns(fitted))
    affordable = max(FEWEST_ROWS, settings.predictions // (walk * FEWEST_PAIRS))
    is_exact = has_exact_values(fitted)
    rows = sample(len(model.rows), settings.rows if is_exact else min(settings.rows, affordable), seed)
    pairs = int(np.clip(settings.predictions // (walk * len(rows)), 1, WALK_PAIRS))
    X, fits = model.problem.schema.matrix(model.features.iloc[rows]), [fitted, *refits(model, settings.refits)]
    shaps = [_centred(shap_values(fit, X, X, seed, pairs, is_exact)) for fit in fits]
    return Explanation(model, fits, rows, shaps, pairs, np.abs(shaps[0].values).mean(axis=0).argmax(axis=1))
