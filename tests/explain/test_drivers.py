import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from explain.planted import TASKS, explained, saved

from castwise.explain.drivers import drivers_table, stability_table
from castwise.explain.explanation import refits
from castwise.explain.local_effects import local_effects
from castwise.explain.maps import make_maps
from castwise.explain.shapes import candidates
from castwise.schema import Feature, Schema
from castwise.settings import Map
from castwise.simulate.billets import simulate_billets
from castwise.task import Task

CRACKED = Task("binary", "Cracked", ("0", "1"))
STRENGTH = TASKS["regression"]
TREES = {"n_estimators": 100, "learning_rate": 0.08, "max_depth": 2}
UNCONFIRMED = "The data alone does not confirm it."
NUMBER = r"([\d.]+)"


def uniform(names, rows, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.uniform(size=(rows, len(names))), columns=names), random


def sentences(model, **settings):
    return drivers_table(explained(model, **settings)).set_index("feature")["sentence"]


@pytest.fixture(scope="module")
def shaped():
    frame, random = uniform(["Slope", "Step", "Peak", "Band", "Level", "Noise"], 500)
    frame["Mould"] = random.choice(["steel", "copper", "sand"], len(frame))
    frame["Strength"] = (
        -50 * frame["Slope"]
        + 30 * (frame["Step"] > 0.3)
        - 100 * (frame["Peak"] - 0.6).abs()
        + 30 * frame["Band"].between(0.25, 0.7)
        + 120 * frame["Level"].clip(upper=0.4)
        + frame["Mould"].map({"steel": 0, "copper": 20, "sand": -15})
        + random.normal(0, 3, len(frame))
    )
    numbers = (Feature(name, unit="mm") for name in frame.columns[:6])
    schema = Schema((*numbers, Feature("Mould", "category", levels=("copper", "sand", "steel"))))
    return sentences(saved(frame, STRENGTH, "xgboost", TREES | {"n_estimators": 300}, schema=schema))


@pytest.mark.parametrize(
    ("feature", "pattern", "truth"),
    [
        ("Slope", f"Strength falls by {NUMBER} MPa as Slope goes from", [40]),
        ("Step", rf"Strength rises above Step = {NUMBER} mm \(.* to .*\), by {NUMBER} MPa", [0.3, 30]),
        ("Peak", f"Strength is highest near Peak = {NUMBER} mm", [0.6]),
        ("Band", f"Strength is highest when Band is between {NUMBER} mm .* and {NUMBER} mm", [0.25, 0.7]),
        ("Level", f"Strength rises with Level up to {NUMBER} mm .*levels off", [0.4]),
        (
            "Mould",
            f"Strength is highest when Mould is copper and lowest when it is sand; they differ by {NUMBER}",
            [35],
        ),
    ],
)
def test_each_planted_shape_is_named_with_its_values(shaped, feature, pattern, truth):
    found = re.match(pattern, shaped[feature])
    assert found, shaped[feature]
    assert list(map(float, found.groups())) == pytest.approx(truth, rel=0.15)
    assert UNCONFIRMED not in shaped[feature]


def test_a_negligible_column_has_no_sentence(shaped):
    assert (shaped.index[-1], shaped.iloc[-1]) == ("Noise", "")


def test_trees_on_plain_slopes_claim_few_thresholds_and_noise_is_unconfirmed():
    slopes, noise = [], []
    for seed in range(15):
        frame, random = uniform(["A", "B", "C", "D"], 110, seed)
        frame["Cracked"] = (random.logistic(size=len(frame)) < 4 * (frame["A"] - frame["B"])).astype(int)
        found = sentences(saved(frame, CRACKED, "xgboost", TREES | {"n_estimators": 40}))
        slopes += found[["A", "B"]].tolist()
        noise += filter(None, found[["C", "D"]])
    assert sum(" goes from " not in sentence for sentence in slopes) <= 0.15 * len(slopes)
    assert sum(UNCONFIRMED not in sentence for sentence in noise) <= 0.2 * len(noise)


def test_correlated_columns_share_one_sentence():
    frame, random = uniform(["Ni", "Speed"], 200)
    frame["Cr"] = 1 - frame["Ni"] + random.normal(0, 0.05, len(frame))
    frame["Strength"] = 100 * frame["Ni"] + 30 * frame["Speed"]
    drivers = drivers_table(explained(saved(frame, STRENGTH, "ridge", {"alpha": 20}))).set_index("feature")
    expected = r"Strength rises by 7\d MPa as Ni .* closely correlated Cr \(which moves the other way\)\."
    assert re.fullmatch(expected, drivers["sentence"]["Ni"])
    assert drivers.loc["Cr", ["sentence", "counted_with"]].tolist() == ["", "Ni"]


@pytest.mark.parametrize(
    ("classes", "start"),
    [(("no", "Yes"), "The chance of Result rises"), (("cracked", "sound"), "The chance of Result = sound rises")],
)
def test_sentences_name_the_class(classes, start):
    frame, random = uniform(["Speed"], 100)
    frame["Result"] = (random.uniform(size=100) < frame["Speed"]).astype(int)
    assert sentences(saved(frame, Task("binary", "Result", classes), "logistic"))["Speed"].startswith(start)


def billets(rows):
    return simulate_billets(rows).drop(columns=["SteadyWaterFlow", "TempLiq", "TempSol"])


@pytest.mark.parametrize("model", ["logistic", "svm", "xgboost"])
def test_the_billets_planted_drivers_rank_on_top_with_their_signs(model):
    params = {"svm": {"C": 10, "gamma": 0.01}, "xgboost": TREES}.get(model)
    found = sentences(saved(billets(108), CRACKED, model, params), refits=2, predictions=16_000)
    rising = ["SteadySpeed", "Mn", "Zn", "MeltTemp"]
    assert set(rising) <= set(found.index[:6])
    assert all(" rises " in found[name] for name in rising)


def test_more_billets_show_the_step_at_silicon():
    found = sentences(saved(billets(1500), CRACKED, "xgboost", TREES | {"n_estimators": 250}), refits=3)
    assert float(re.search(f"rises above Si = {NUMBER}", found["Si"])[1]) == pytest.approx(0.15, abs=0.02)
    assert " falls " in found["InitWaterFlowHold"]


def test_each_refit_leaves_out_whole_groups():
    frame, _ = uniform(["A"], 60)
    groups = np.repeat([0, 1, 2], [30, 20, 10])
    model = saved(frame.assign(Strength=groups * 1.0), STRENGTH, "ridge", groups=groups)
    means = [fit.members["ridge"].mean[0] for fit in refits(model, 8)]
    assert means == pytest.approx([groups[groups != left_out].mean() for left_out in range(3)])
    assert len(refits(saved(frame.assign(Strength=frame["A"]), STRENGTH, "ridge"), 5)) == 5


def test_a_driver_of_one_group_alone_has_an_unstable_rank():
    frame, _ = uniform(["Everywhere", "Local", "Noise"], 90)
    groups = np.arange(90) % 3
    frame["Strength"] = 10 * frame["Everywhere"] + 90 * (frame["Local"] - 0.5) * (groups == 0)
    ranks = stability_table(explained(saved(frame, STRENGTH, "ridge", groups=groups))).set_index(["feature", "refit"])
    assert ranks["rank"]["Local"][0] == 1
    assert ranks["rank"]["Local"].max() > 1


@pytest.fixture(scope="module")
def alloy():
    """Strength is exactly 100 * Ratio - 2 * Al, where Ratio = Mg / Si and Al is the balance."""
    frame, _ = uniform(["Mg", "Si", "Speed"], 150)
    frame["Si"] += 1 + frame["Mg"]
    frame = frame.assign(Al=100 - frame["Mg"] - frame["Si"], Ratio=frame["Mg"] / frame["Si"])
    elements = [Feature(name, element=name) for name in ("Mg", "Si", "Al")]
    ratio = Feature("Ratio", source="derived", expression="Mg / Si")
    schema = Schema((*elements, Feature("Speed"), ratio), balance="Al", helpers=tuple(elements[:2]))
    model = saved(
        frame.assign(Strength=100 * frame["Ratio"] - 2 * frame["Al"]), STRENGTH, "ridge", {"alpha": 1e-9}, None, schema
    )
    return explained(replace(model, problem=replace(model.problem, schema=schema.subset(["Al", "Speed", "Ratio"]))))


def test_derived_columns_and_the_balance_follow_a_map(alloy):
    cells = make_maps(alloy, [Map(x="mg", y="Si", step=0.05)]).cells.query("has_data")
    expected = 100 * cells["x"] / cells["y"] - 2 * (100 - cells["x"] - cells["y"])
    np.testing.assert_allclose(cells["prediction"], expected, atol=1e-4)
    np.testing.assert_allclose(np.diff(np.unique(cells["x"])), 0.05)


def test_a_map_holds_fixed_values_and_marks_empty_corners(alloy):
    held, free = Map(x="Mg", y="Speed", fixed={"Si": 2}), Map(x="Mg", y="Si")
    first, second = (cells for _, cells in make_maps(alloy, [held, free]).cells.groupby("map"))
    np.testing.assert_allclose(first["prediction"], 50 * first["x"] - 2 * (98 - first["x"]), atol=1e-4)
    assert not second.query("x < 0.1 and y > 2.7")["has_data"].any()
    assert second.query("abs(y - x - 1.5) < 0.2")["has_data"].all()


def test_maps_that_cannot_be_drawn_give_way_to_the_main_drivers(alloy):
    maps = make_maps(alloy, [Map(x="Zn", y="Mg"), Map(x="Mg", y="Mg")])
    assert [finding.code for finding in maps.findings] == ["map_skipped"]
    assert maps.views and all({view.x, view.y} <= set(alloy.schema.names) for view in maps.views)


def test_local_effects_give_a_column_s_own_slope_despite_correlation(alloy):
    effects = local_effects(alloy, ["Ratio", "Al"]).groupby("feature")
    for name, slope in (("Ratio", 100), ("Al", -2)):
        rows = effects.get_group(name)
        np.testing.assert_allclose(np.diff(rows["effect"]) / np.diff(rows["value"]), slope, rtol=1e-4)


def test_a_steady_effect_of_a_logarithm_is_no_threshold():
    times = np.repeat([10, 90, 900, 3600, 9000, 86400], 20).astype(float)
    assert [shape.form for shape in candidates(times, -np.log(times))] == ["log_slope"]
