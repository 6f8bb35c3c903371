import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score

from castwise.data.screening import correlations, redundant, variance_inflation
from castwise.settings import Clusters
from castwise.simulate.billets import ELEMENTS, simulate_billets
from castwise.validation import clusters
from castwise.validation.clusters import best_count, find_families, silhouette
from castwise.validation.groups import fill_unmeasured, merge, same_alloys, time_blocks


def test_the_hot_tearing_papers_table_3_selects_eight_clusters():
    table = pd.DataFrame(
        {
            "clusters": range(2, 11),
            "silhouette": [0.29, 0.24, 0.26, 0.28, 0.30, 0.31, 0.33, 0.35, 0.32],
            "size_ratio": [5.0, 2.67, 6.0, 6.0, 6.0, 6.0, 6.86, 24.0, 18.5],
        }
    )
    assert best_count(table, max_ratio=10, fewest=5) == 8


def test_silhouette_equals_scikit_learns_even_with_a_cluster_of_one():
    points, labels = np.random.default_rng(0).normal(size=(41, 3)), np.append(np.arange(40) % 3, 7)
    assert silhouette(squareform(pdist(points)), labels) == pytest.approx(silhouette_score(points, labels))


@pytest.mark.parametrize("most_rows", [3000, 150])
def test_the_planted_families_are_found_with_or_without_sampling(monkeypatch, most_rows):
    monkeypatch.setattr(clusters, "MOST_ROWS", most_rows)
    composition = simulate_billets(324)[ELEMENTS].to_numpy()
    families = find_families(composition, same_alloys(composition), Clusters(), folds=5)
    assert sorted(np.bincount(families.labels)) == pytest.approx([21, 24, 24, 24, 27, 30, 30, 144], abs=4)
    assert [finding.code for finding in families.findings] == ["sampled"] * (most_rows < 324)


def test_a_few_odd_alloys_lead_to_more_families_and_a_finding():
    composition = np.random.default_rng(0).uniform(1, 5, (200, 3))
    composition[0] = 60
    families = find_families(composition, np.arange(200), Clusters(), folds=5)
    assert families.labels.max() >= 9
    assert [finding.code for finding in families.findings] == ["uneven_families"]


def test_casts_within_spectrometer_scatter_are_one_alloy():
    random = np.random.default_rng(0)
    nominal, alloy = random.uniform(0.1, 8, (12, 5)), np.repeat(range(12), 8)
    measured = nominal[alloy] * random.normal(1, 0.005, (96, 5)) + random.normal(0, 0.003, (96, 5))
    assert (same_alloys(measured) == alloy).all()


def test_one_grade_with_scatter_is_one_alloy_in_one_family():
    measured = np.random.default_rng(0).normal(1, 0.005, (60, 3)) * [0.2, 1.4, 6]
    alloys = same_alloys(measured)
    assert not alloys.any()
    assert not find_families(measured, alloys, Clusters(), folds=5).labels.any()


def test_a_dense_sweep_of_compositions_does_not_chain_into_one_alloy():
    assert np.bincount(same_alloys(np.linspace(0, 10, 300)[:, None])).max() <= 75


def test_merging_splits_neither_grouping():
    assert merge(np.array([0, 0, 1, 2, 3]), np.array([5, 6, 6, 7, 8])).tolist() == [0, 0, 0, 1, 2]


def test_time_blocks_are_consecutive_and_keep_repeats_together():
    time, repeats = np.random.default_rng(0).permutation(100).astype(float), np.arange(100)
    assert (time_blocks(time, repeats, 5) == time // 20).all()
    repeats[time.argmax()] = repeats[time.argmin()]
    assert time_blocks(time, repeats, 5)[time.argmax()] == 0


def test_the_screen_drops_the_papers_three_columns():
    numbers = simulate_billets().drop(columns="Cracked")
    twins = redundant(numbers, correlations(numbers), 0.8, ["FRange", "Mg", "InitWaterFlow"])
    assert twins == {"TempSol": "FRange", "TempLiq": "Mg", "SteadyWaterFlow": "InitWaterFlow"}


def test_correlations_with_blanks_equal_pandas_and_inflation_its_definition():
    random = np.random.default_rng(0)
    numbers = pd.DataFrame(random.normal(size=(80, 4)) @ random.normal(size=(4, 4)), columns=list("abcd"))
    holed = numbers.mask(random.random(numbers.shape) < 0.2)
    assert np.allclose(correlations(holed), holed.corr())
    others = numbers.assign(a=1.0)
    residual = numbers["a"] - others @ np.linalg.lstsq(others, numbers["a"])[0]
    assert variance_inflation(numbers)["a"] == pytest.approx(numbers["a"].var() / residual.var(), rel=1e-4)


def test_a_cast_with_an_unmeasured_element_stays_with_its_alloy():
    casts = np.array([[0.2, 1.5, 0.8], [0.2, 1.51, np.nan], [0.6, 0.3, np.nan], [0.9, 0.9, 0.1], [np.nan] * 3])
    filled = fill_unmeasured(casts)
    assert filled[:, 2].tolist() == [0.8, 0.8, 0, 0.1, 0]
    assert same_alloys(filled).tolist() == [0, 0, 1, 2, 3]
    assert not fill_unmeasured(casts[1:3])[:, 2].any()
