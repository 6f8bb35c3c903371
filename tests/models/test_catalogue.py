"""One contract for every model family."""

import pickle

import numpy as np
import pytest

from castwise.errors import UserError
from castwise.models.catalogue import CATALOGUE, models_for
from castwise.models.fitting import Problem, TrainingSet
from castwise.schema import Feature, Schema
from castwise.task import Task

SCHEMA = Schema(
    (Feature("Power [W]"), Feature("noise"), Feature("empty"), Feature("Filler", "category", levels=("a", "None", "c")))
)
TASKS = [Task("binary", "y", ("a", "b")), Task("multiclass", "y", ("a", "b", "absent", "c")), Task("regression", "y")]
CASES = [
    (model, task) for model in CATALOGUE for task in TASKS if models_for([model], task.is_classification) == [model]
]


def planted(task, seed, rows=150):
    random = np.random.default_rng(seed)
    X = np.column_stack([random.normal(size=(rows, 2)), np.full(rows, np.nan), random.integers(3, size=rows)])
    signal = 2 * X[:, 0] + (X[:, 3] == 1) + random.normal(0, 0.3, rows)
    X[::15, [1, 3]] = np.nan
    labels = {"binary": (signal > 0.8) * 1, "multiclass": np.array([0, 1, 3])[np.digitize(signal, [-1, 1])]}
    return X, labels.get(task.kind, 500 + 40 * signal)


@pytest.mark.parametrize(("model", "task"), CASES, ids=lambda case: getattr(case, "kind", case))
def test_learns_a_planted_effect_repeatably_among_blanks_and_categories(model, task, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (X, y), (new, truth) = planted(task, 0), planted(task, 1)
    fitted = TrainingSet(Problem(SCHEMA, task), X, y).fit(model, {})
    predictions = fitted.predict(new)
    assert predictions.shape == (len(new), task.width)
    assert task.squared_error(truth, predictions).mean() < 0.85 * task.squared_error(truth, fitted.mean).mean()
    if task.kind == "multiclass":
        assert np.allclose(predictions.sum(axis=1), 1, atol=1e-5)
        assert not predictions[:, 2].any()
    again = TrainingSet(Problem(SCHEMA, task), X, y).fit(model, {})
    assert np.array_equal(pickle.loads(pickle.dumps(again)).predict(new), predictions)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("model", CATALOGUE)
@pytest.mark.parametrize("share", [0, 1])
def test_both_ends_of_the_search_space_fit_a_tiny_table_with_weights(model, share):
    task = TASKS[0] if CATALOGUE[model].classifies else TASKS[2]
    X, y = planted(task, 0, rows=12)
    params = {name: span.at(share) for name, span in CATALOGUE[model].space.items()}
    fitted = TrainingSet(Problem(SCHEMA, task), X, y).fit(model, params, "class_weights", disposable=True)
    assert np.isfinite(fitted.predict(X)).all()


def test_the_catalogue_has_the_papers_models():
    assert sum(family.classifies for family in CATALOGUE.values()) >= 18
    nine = ["random_forest", "gradient_boosting", "decision_tree", "xgboost", "ridge", "bayesian_ridge", "knn", "lasso"]
    assert models_for([*nine, "linear_svm"], is_classification=False) == [*nine, "linear_svm"]


@pytest.mark.parametrize("model", [model for model, family in CATALOGUE.items() if family.classifies])
@pytest.mark.parametrize("y", [[0, 1] * 8, [1] + [0] * 7 + [1] + [0] * 7], ids=["balanced", "one setting cracks"])
def test_a_designed_table_with_little_to_learn_breaks_no_model(model, y):
    X = np.tile(np.repeat([[0.0, 0], [0, 1], [1, 0], [1, 1]], 2, axis=0), (2, 1))
    fitted = TrainingSet(Problem(SCHEMA.subset(SCHEMA.names[:2]), TASKS[0]), X, np.array(y)).fit(model, {})
    assert np.isfinite(fitted.predict(X)).all()


@pytest.mark.parametrize(
    ("model", "params"),
    [("svm", {"C": 0}), ("xgboost", {"subsample": 80}), ("lightgbm", {"num_leaves": 0}), ("catboost", {"depth": 99})],
)
def test_a_value_that_a_library_refuses_is_the_users_mistake(model, params):
    with pytest.raises(UserError, match=f"model_settings.{model}"):
        TrainingSet(Problem(SCHEMA, TASKS[0]), *planted(TASKS[0], 0)).fit(model, params)
