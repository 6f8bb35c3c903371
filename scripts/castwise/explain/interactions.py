"""How strongly a feature's effect depends on each other feature: mean absolute SHAP interaction values."""

import numpy as np
import pandas as pd

from castwise.explain.exact import by_feature
from castwise.explain.explanation import Explanation
from castwise.explain.sampling import representatives, sampled_interactions
from castwise.explain.shapley import sole_member, used_columns
from castwise.models.catalogue import CATALOGUE
from castwise.models.fitting import Fitted
from castwise.samples import sample

MOST_ROWS = 400
MOST_EXACT_COLUMNS = 40  # TreeSHAP runs twice for each column
SMALLEST_PROBABILITY = 1e-4


def _of_xgboost(fitted: Fitted, X: np.ndarray) -> np.ndarray:
    """(rows, outputs, features, features)."""
    from xgboost import DMatrix

    encoded = fitted.encode(X)
    found = fitted.estimator.booster.predict(DMatrix(encoded, nthread=1), pred_interactions=True)
    found = found.reshape(len(X), -1, *found.shape[-2:])[..., :-1, :-1] * fitted.scale
    return by_feature(fitted, by_feature(fitted, found, X.shape[1]).mT, X.shape[1])


def _sampled(explanation: Explanation, X: np.ndarray, feature: int) -> np.ndarray:
    """(rows, features). Classes are taken in log-odds: in probability, any two strong effects seem to interact."""
    ensemble, output = explanation.fits[0], explanation.outputs[feature]

    def predict(rows: np.ndarray) -> np.ndarray:
        predicted = ensemble.predict(rows)[:, [output]]
        if not explanation.task.is_classification:
            return predicted
        return np.log((predicted + SMALLEST_PROBABILITY) / (1 - predicted + SMALLEST_PROBABILITY))

    background = representatives(X, explanation.pairs, explanation.seed)
    return sampled_interactions(predict, X, background, used_columns(ensemble), feature, explanation.seed)[:, :, 0]


def _values(explanation: Explanation, features: list[int]) -> list[np.ndarray]:
    X, sole = explanation.X[sample(len(explanation.X), MOST_ROWS, explanation.seed)], sole_member(explanation.fits[0])
    if sole and explanation.shaps[0].is_exact:
        if CATALOGUE[sole.model].explainer == "linear":
            return [np.zeros(X.shape) for _ in features]
        if sole.model == "xgboost" and len(sole.encoder.origin) <= MOST_EXACT_COLUMNS:
            found = _of_xgboost(sole, X)
            return [found[:, explanation.outputs[feature], feature] for feature in features]
    return [_sampled(explanation, X, feature) for feature in features]


def interaction_strengths(explanation: Explanation, features: list[int]) -> pd.DataFrame:
    """For each given feature, the others from the strongest down, and each as a multiple of their average."""
    names, lines = explanation.schema.names, []
    for feature, values in zip(features, _values(explanation, features), strict=True):
        strengths = pd.Series(np.abs(values).mean(axis=0)).loc[used_columns(explanation.fits[0])]
        strengths = strengths.drop(feature, errors="ignore").sort_values(ascending=False, kind="stable")
        average = strengths.mean() or np.inf
        lines += [(names[feature], names[other], size, size / average) for other, size in strengths.items()]
    return pd.DataFrame(lines, columns=["feature", "other", "strength", "times_average"])
