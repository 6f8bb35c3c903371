"""Small tables with known effects."""

import numpy as np
import pandas as pd

from castwise.explain.explanation import explain
from castwise.models.choosing import Choice
from castwise.models.ensemble import Recipe
from castwise.models.fitting import Problem, TrainingSet
from castwise.models.saved import SavedModel
from castwise.schema import Feature, Schema
from castwise.settings import Explain
from castwise.task import Task

SCHEMA = Schema(
    (Feature("Mould", "category", levels=("A", "B", "C")), Feature("Up"), Feature("Down"), Feature("Noise"))
)
TASKS = {
    "regression": Task("regression", "Strength", unit="MPa"),
    "binary": Task("binary", "Cracked", ("no", "yes")),
    "multiclass": Task("multiclass", "Grade", ("low", "mid", "high")),
}
SMALL = {"n_estimators": 15, "iterations": 30}


def table(kind, rows=150, seed=0):
    random = np.random.default_rng(seed)
    X = np.column_stack([random.integers(3, size=rows), random.normal(size=(rows, 3))])
    score = 2 * X[:, 1] - 1.5 * X[:, 2] + 2 * (X[:, 0] == 1) + random.normal(0, 0.7, rows)
    X[::17, 3] = np.nan
    cuts = {"binary": [0.5], "multiclass": [-0.5, 1.5]}
    return X, np.digitize(score, cuts[kind]) if kind in cuts else 500 + 20 * score


def fit(weights, kind, X, y, params=None, schema=SCHEMA, **options):
    recipe = Recipe({model: params or {} for model in weights}, Choice(weights))
    return recipe.fit(TrainingSet(Problem(schema, TASKS[kind], **options), X, y))


def saved(frame, task, model, params=None, groups=None, schema=None):
    """A model of the frame's last column, as the explaining steps are given it."""
    features, labels = frame.iloc[:, :-1], frame.iloc[:, -1]
    schema = schema or Schema(tuple(map(Feature, features)))
    rows = pd.DataFrame({"label": labels, "group": np.arange(len(frame)) if groups is None else groups})
    recipe = Recipe({model: params or {}}, Choice({model: 1.0}))
    return SavedModel(Problem(schema, task), recipe, schema, {}, features, rows, pd.DataFrame())


def explained(model, **settings):
    return explain(model, model.fit(), Explain(**{"refits": 4, **settings}))
