import numpy as np
import pytest
import shap
from explain.planted import SMALL, TASKS, fit, table
from scipy.special import expit, softmax

from castwise.explain.sampling import sampled_interactions, sampled_values
from castwise.explain.shapley import LOG_ODDS, contributions, shap_values
from castwise.models.catalogue import BLEND, CATALOGUE

CASES = [
    (model, kind)
    for model, family in CATALOGUE.items()
    for kind in TASKS
    if (family.regresses if kind == "regression" else family.classifies)
    and (family.explainer != "sampled" or model == "svm")
]
ONE_AGAINST_REST = ("sgd", "linear_svm")


def small(model, kind, X, y):
    family = CATALOGUE[model]
    params = {name: size for name, size in SMALL.items() if name in family.space | family.defaults}
    return fit({model: 1.0}, kind, X, y, params)


@pytest.mark.parametrize(("model", "kind"), CASES)
def test_values_add_up_and_have_the_planted_signs(model, kind):
    X, y = table(kind)
    ensemble = small(model, kind, X, y)
    found = shap_values(ensemble, X[:60], X, seed=0, pairs=4)
    total = found.base + found.values.sum(axis=1)
    if found.unit == LOG_ODDS and kind == "multiclass":
        total = softmax(np.log(expit(total)) if model in ONE_AGAINST_REST else total, axis=1)
    elif found.unit == LOG_ODDS:
        total = expit(total)
    np.testing.assert_allclose(total, ensemble.predict(X[:60]), rtol=1e-4, atol=1e-4)
    last = found.values[:, :, -1]
    assert np.corrcoef(X[:60, 1], last[:, 1])[0, 1] > 0.6
    assert np.corrcoef(X[:60, 2], last[:, 2])[0, 1] < -0.5
    assert last[X[:60, 0] == 1, 0].mean() > last[X[:60, 0] != 1, 0].mean()
    assert found.is_exact == (model != "svm" and (model, kind) != ("gradient_boosting", "multiclass"))


def test_the_blend_is_explained_as_itself_whatever_the_batch():
    X, y = table("regression")
    blend = fit(dict.fromkeys(BLEND, 1 / len(BLEND)), "regression", X, y)
    many, one = (contributions(blend, rows, X, seed=0, pairs=4) for rows in (X[:20], X[3:4]))
    np.testing.assert_allclose(many.base + many.values.sum(axis=1), blend.predict(X[:20])[:, 0], rtol=1e-6)
    np.testing.assert_allclose(one.values[0], many.values[3], atol=1e-3)
    assert many.unit == "MPa"


@pytest.mark.parametrize("model", ["logistic", "xgboost", "svm"])
def test_unselected_features_get_nothing(model):
    X, y = table("binary")
    found = contributions(fit({model: 1.0}, "binary", X, y, top_k=2), X[:20], X, seed=0)
    assert np.abs(found.values).sum(axis=0).astype(bool).tolist() == [False, True, True, False]


def test_with_several_classes_each_row_is_explained_for_its_likeliest():
    X, y = table("multiclass")
    ensemble = fit({"knn": 1.0}, "multiclass", X, y)
    found, predicted = contributions(ensemble, X[:30], X, seed=0), ensemble.predict(X[:30])
    np.testing.assert_allclose(found.base + found.values.sum(axis=1), predicted.max(axis=1))


@pytest.mark.parametrize("model", ["logistic", "xgboost", "lightgbm"])
def test_exact_values_equal_the_shap_library(model):
    X, y = table("binary", rows=100)
    ensemble = small(model, "binary", X, y)
    fitted = ensemble.members[model]
    encoded = fitted.encode(X)
    if model == "logistic":
        reference = shap.LinearExplainer(fitted.estimator, encoded).shap_values(encoded)
    else:
        reference = shap.TreeExplainer(getattr(fitted.estimator, "booster", fitted.estimator)).shap_values(encoded)
    expected = np.column_stack([reference[:, 3:].sum(axis=1), reference[:, :3]])
    np.testing.assert_allclose(contributions(ensemble, X, X, seed=0).values, expected, atol=1e-6)


def pairwise(X):
    return (np.sin(X[:, 0]) + X[:, 1] * X[:, 2] + X[:, 3] ** 2)[:, None]


def test_sampled_values_equal_the_shap_library():
    X, background = np.random.default_rng(0).normal(size=(2, 6, 4))
    values, _ = sampled_values(pairwise, X, background, np.arange(4), seed=0)
    reference = shap.KernelExplainer(lambda rows: pairwise(rows)[:, 0], background).shap_values(X, silent=True)
    np.testing.assert_allclose(values[:, :, 0], reference, atol=1e-8)


def test_sampled_interactions_find_the_one_product():
    X, background = np.random.default_rng(0).normal(size=(2, 6, 4))
    expected = np.zeros((6, 4))
    expected[:, 2] = (X[:, None, 1:3] - background[:, 1:3]).prod(axis=2).mean(axis=1) / 2
    found = sampled_interactions(pairwise, X, background, np.arange(4), feature=1, seed=0)
    np.testing.assert_allclose(found[:, :, 0], expected, atol=1e-12)
