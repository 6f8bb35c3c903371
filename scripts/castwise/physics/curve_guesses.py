"""Predictions of each curve's parameters by models that have not seen its steel."""

import numpy as np
import pandas as pd

from castwise.models.fitting import TrainingSet
from castwise.models.saved import SavedModel


def stand_ins(fits: pd.DataFrame, labels: pd.DataFrame) -> dict[str, float]:
    """What stands in for a target without a model. For the shape, that is the share of N curves."""
    medians = labels.median().fillna(fits[labels.columns.drop("shape")].median()).fillna(0.0)
    return {**medians, "shape": labels["shape"].mean()}


def _refitted(saved: SavedModel, features: pd.DataFrame, labels: pd.Series, is_test: np.ndarray) -> np.ndarray:
    X, train = saved.problem.schema.matrix(features), labels.notna().to_numpy() & ~is_test
    y = labels[train].to_numpy(dtype=int if saved.problem.task.is_classification else float)
    return saved.recipe.fit(TrainingSet(saved.problem, X[train], y)).predict(X[is_test])[:, 0]


def held_out_guesses(
    models: list[SavedModel], features: pd.DataFrame, fits: pd.DataFrame, labels: pd.DataFrame, folds: np.ndarray
) -> pd.DataFrame:
    """Every target of every curve from one set of folds, also where the curve's own tests leave it unknown."""
    parts = []
    for fold in np.unique(folds):
        is_test = folds == fold
        part = pd.DataFrame(stand_ins(fits[~is_test], labels[~is_test]), index=fits.index[is_test])
        for saved in models:
            if labels.loc[~is_test, (target := saved.problem.task.target)].nunique() > 1:
                part[target] = _refitted(saved, features, labels[target], is_test)
        parts.append(part.assign(fold=fold + 1))
    return pd.concat(parts).sort_index()
