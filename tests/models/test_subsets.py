"""The search of feature subsets, and the repeated hold-outs that it rests on."""

import numpy as np
import pandas as pd
import pytest
from studies import ROOT

from castwise.models.fitting import Problem
from castwise.models.subsets import SubsetSearch, count_subsets, curve_sizes
from castwise.schema import Feature, Schema
from castwise.settings import Subsets
from castwise.task import Task
from castwise.validation.folds import Splitter

REGRESSION = Task("regression", "y")


def search_of(X, y, task=REGRESSION, **settings):
    problem = Problem(Schema(tuple(Feature(f"x{position}") for position in range(X.shape[1]))), task)
    model = "lda" if task.is_classification else "ridge"
    return SubsetSearch(problem, X, y, np.arange(len(y)), Subsets(**{"model": model, "repeats": 2, **settings}), {})


def planted(columns):
    random = np.random.default_rng(0)
    X = random.normal(size=(120, columns))
    return X, 2 * X[:, 4] - X[:, 1] + random.normal(0, 0.2, 120)


def test_six_features_give_the_papers_57_subsets_and_the_planted_pair_leads():
    search = search_of(*planted(6))
    scores = search.search()
    assert len(scores) == count_subsets(6, search.settings) == 57
    assert search.best({subset: found for subset, found in scores.items() if len(subset) == 2}) == (1, 4)
    assert (search.top(1), search.top(2)) == ((4,), (1, 4))
    assert search.importance.sum() == pytest.approx(1)


def test_above_the_cap_a_greedy_search_stays_within_it_and_finds_the_pair():
    search = search_of(*planted(30), cap=24, max_size=3)
    scores = search.search()
    assert len(scores) <= 24
    assert {len(subset) for subset in scores} == {2, 3}
    assert {1, 4} <= set(search.best(scores))


def test_on_noise_the_winner_looks_good_to_the_search_but_not_on_rows_that_did_not_choose_it():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(2040, 14)), random.normal(size=2040)
    search = search_of(X[:40], y[:40], max_size=2)
    scores = search.search()
    winner = search.best(scores)
    assert scores[winner]["r2"] > 0
    assert np.mean((search.predict(winner, X[40:])[:, 0] - y[40:]) ** 2) > y[40:].var()


def test_one_feature_and_a_class_too_rare_for_a_plain_sample_still_give_a_winner():
    y = (np.arange(30_000) % 5_000 == 0).astype(int)
    X = np.random.default_rng(0).normal(6 * y)[:, None]
    assert search_of(X, y, Task("binary", "y", ("0", "1")), repeats=4).search()[0,]["roc_auc"] > 0.95


@pytest.mark.parametrize(
    ("features", "sizes"), [(1, [1]), (6, [1, 2, 3, 4, 5, 6]), (30, [1, 2, 3, 4, 5, 6, 12, 24, 30])]
)
def test_the_top_k_curve_ends_with_all_features(features, sizes):
    assert curve_sizes(features, Subsets()) == sizes


def test_holdouts_differ_take_their_share_and_keep_material_pairs_whole():
    table = pd.read_csv(ROOT / "resources" / "undercooling.csv")
    assert table.shape == (56, 7)
    pairs, y = table.groupby(["MAR", "MMN"]).ngroup().to_numpy(), table["UR"].to_numpy()
    random_splits = Splitter(REGRESSION, y, np.arange(56), 3, 0).holdouts(10, 0.2)
    assert len({tuple(fold.test) for fold in random_splits}) == 10
    assert {len(fold.test) for fold in random_splits} == {11}
    for fold in Splitter(REGRESSION, y, pairs, 3, 0).holdouts(10, 0.2):
        assert not set(pairs[fold.train]) & set(pairs[fold.test])
