import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from castwise.advise.goals import read_goal
from castwise.advise.model import Model
from castwise.data.formulas import parse_formula
from castwise.errors import UserError
from castwise.physics.scheil_columns import with_source
from castwise.simulate.billets import ELEMENTS

STEEL = ["Fe", "C", "Mn", "Cr", "Ni", "Mo"]


def with_verdicts(predictor, verdicts):
    return Model(predictor.saved, predictor.ensemble, verdicts)


def test_suggestions_halve_the_true_risk(benchmark):
    found = pd.DataFrame(benchmark.suggestions(seed, models=["warped_linear", "laplace_process"]) for seed in range(3))
    assert found["after over before"].max() < 0.5


def test_only_varied_columns_change_within_their_bounds_and_predict_agrees(cracks, billets):
    rows = billets.iloc[40:10:-1]
    found = cracks.suggest(rows, ["SteadySpeed=1.15:1.5:0.05", "MeltTemp=695:720"])
    changed, fixed = found["changes"] != "", rows.columns.difference(["SteadySpeed", "MeltTemp"])
    pd.testing.assert_frame_equal(found[fixed], rows[fixed])
    pd.testing.assert_frame_equal(found.loc[~changed, rows.columns], rows[~changed])
    assert 5 < changed.sum() < len(rows)
    assert found[changed]["SteadySpeed"].between(1.15, 1.5).all()
    assert found[changed]["MeltTemp"].between(695, 720).all()
    assert set(found["SteadySpeed"][found["SteadySpeed"] != rows["SteadySpeed"]]) <= set(np.arange(115, 151, 5) / 100)
    assert (found["probability"] < found["probability_before"])[changed].all()
    assert found["in_domain"].all()
    np.testing.assert_allclose(cracks.predict(found[rows.columns])["probability"], found["probability"])


def test_the_change_is_nearly_the_smallest_that_meets_the_goal(cracks, billets):
    rows, levers = (
        billets[cracks.predict(billets)["probability"].between(0.5, 0.8)].head(6),
        ["SteadySpeed", "MeltTemp"],
    )
    found = cracks.suggest(rows, levers, goal=0.3)
    grid = pd.MultiIndex.from_product([np.arange(108, 181) / 100, range(686, 734)], names=levers).to_frame(index=False)
    for row, cast in rows.iterrows():
        tried = cracks.predict(grid.assign(**cast.drop(levers)))
        options = pd.concat([tried[(tried["probability"] <= 0.3) & tried["in_domain"]], found.loc[[row]]])
        moves = (options[levers] - cast[levers]).abs() / billets[levers].std()
        sizes = (moves + 0.2 * (moves > 0)).sum(axis=1)
        assert found.loc[row, "probability"] <= 0.3
        assert sizes.iloc[-1] <= sizes.min() + 0.15


def test_a_rows_answer_does_not_depend_on_the_others(cracks, billets):
    levers = {"SteadySpeed": None, "Mn": (0.1, 0.4), "Zn": None}
    together = cracks.suggest(billets.head(8), levers)
    assert list(cracks.suggest(billets.iloc[[6, 2, 3]], levers)["changes"]) == list(together["changes"][[6, 2, 3]])


@pytest.mark.parametrize(
    ("goal", "low", "high"), [(40, 39.7, 40.3), (">=40", 40, 99), ("<= 38", 0, 38), ("38:41", 38, 41)]
)
def test_a_property_is_brought_to_its_goal(hardness, steels, goal, low, high):
    found = hardness.suggest(steels.head(24), ["Tempering", "Hold (t=0)"], goal)
    meets = found["note"].str.contains("eets the goal")
    assert meets.mean() > 0.4
    assert found["prediction"][meets].between(low, high).all()
    assert found["Tempering"].dtype == steels["Tempering"].dtype


def test_the_balance_and_a_derived_column_follow_in_the_output(hardness, steels):
    rows = steels.head(12).assign(Ratio=steels["Mn"] / steels["C"])
    found = hardness.suggest(rows, ["C", "Mn"], ">=45")
    assert (found["C"] != rows["C"]).sum() > 3
    np.testing.assert_allclose(found[STEEL].sum(axis=1), 100)
    np.testing.assert_allclose(found["Ratio"], found["Mn"] / found["C"])
    pd.testing.assert_frame_equal(found[["Cr", "Ni", "Mo"]], rows[["Cr", "Ni", "Mo"]])
    as_balance = hardness.suggest(rows.assign(Fe="bal."), ["C", "Mn"], ">=45")
    assert set(as_balance["Fe"]) == {"bal."}
    np.testing.assert_allclose(as_balance["prediction"], found["prediction"])


def test_columns_that_the_study_dropped_still_follow_or_lead(fit, steels):
    predictor = fit(steels, "Hardness", drop=["Fe", "Tempering"], derived={"Kelvin": "Tempering + 273"})
    found = predictor.suggest(steels.head(12), ["C", "Tempering=250:550:50"], ">=48")
    assert (found[["C", "Tempering"]] != steels.head(12)[["C", "Tempering"]]).any().all()
    np.testing.assert_allclose(found[STEEL].sum(axis=1), 100)


def test_a_category_is_varied_among_the_given_levels(hardness, steels):
    rows = steels[steels["Quench"] == "air"].head(8)
    assert (hardness.suggest(rows, "Quench", ">=70")["Quench"] == "water").mean() > 0.7
    assert "water" not in set(hardness.suggest(rows, "Quench=air,oil", ">=70")["Quench"])


def test_a_formula_is_rewritten_to_reach_a_class(phases, formulas):
    rows = formulas[formulas["Phase"] == "FCC"].head(6)
    found = phases.suggest(rows, "Al", "bcc")
    assert set(found["prediction"]) == {"BCC"}
    for old, new in zip(rows["Formula"].map(parse_formula), found["Formula"].map(parse_formula), strict=True):
        assert new["Al"] > 0.2
        assert new["Co"] / new["Ni"] == pytest.approx(old["Co"] / old["Ni"], rel=1e-4)


def test_the_note_names_the_class_that_the_default_goal_avoids(cracks, billets):
    assert "probability of Cracked = " in cracks.suggest(billets.head(1), "SteadySpeed")["note"].iloc[0]


def test_a_goal_may_carry_the_targets_unit(hardness, steels):
    goal = read_goal(">=40 HRC", replace(hardness.task, unit="HRC"), steels["Hardness"].to_numpy())
    assert (goal.low, goal.high) == (40, np.inf)


def test_bounds_beyond_the_training_rows_are_pointed_out(hardness, steels):
    with pytest.warns(match="Tempering: the bounds lie outside"):
        assert not hardness.suggest(steels.head(2), "Tempering=2000:3000", ">=60")["changes"].any()


def test_it_says_why_a_row_is_unchanged(cracks, billets):
    ranked = billets.iloc[np.argsort(cracks.predict(billets)["probability"])]
    rows = pd.concat([ranked.head(1), ranked.tail(1), ranked.tail(1).assign(InitSpeed=5.0)])
    found = cracks.suggest(rows, "MoltenLevel")
    pd.testing.assert_frame_equal(found[rows.columns], rows)
    for note, words in zip(found["note"], ["already meets", "nothing within the bounds helps", "domain"], strict=True):
        assert words in note


def test_it_declines_where_the_casts_own_verdict_is_no_skill(cracks, billets):
    known = billets.iloc[[cracks.predict(billets)["probability"].sub(0.7).abs().argmin()]]
    stranger = known.assign(**billets[ELEMENTS].max())
    rows = pd.concat([known, known.assign(Cu=known["Cu"] + 0.2), stranger])
    questions = ["known_alloys", "new_alloys", "new_families"]
    for hopeless in questions:
        verdicts = dict.fromkeys([*questions, "own"], "skill") | {hopeless: "no_skill"}
        with pytest.warns(match="Declined"):
            found = with_verdicts(cracks, verdicts).suggest(rows, "SteadySpeed")
        assert list(found["note"].str.startswith("Declined")) == [question == hopeless for question in questions]
        assert found["changes"].iloc[questions.index(hopeless)] == ""


def test_it_never_proposes_an_alloy_for_which_there_is_no_skill(cracks, billets):
    verdicts = {"known_alloys": "skill", "new_alloys": "no_skill", "new_families": "no_skill", "own": "no_skill"}
    found = with_verdicts(cracks, verdicts).suggest(billets.head(10), "Mn")
    assert (found["Mn"] - billets["Mn"].head(10)).abs().max() < 0.06
    assert (cracks.suggest(billets.head(10), "Mn")["Mn"] - billets["Mn"].head(10)).abs().max() > 0.1


def test_the_command_equals_python_and_reads_the_studys_verdict(cracks, billets, saved_in, command):
    folder, rows = saved_in(cracks), billets.head(6)
    with pytest.warns(match="not tested"):
        found = command("suggest", folder, rows, "--vary", "SteadySpeed", "--vary", "Zn=4:7", "--goal", "20%")
    expected = cracks.suggest(rows, {"SteadySpeed": None, "Zn": (4, 7)}, 0.2)
    pd.testing.assert_frame_equal(found.drop(columns="note"), expected.drop(columns="note"), check_dtype=False)
    assert found["note"].str.contains("skill was not tested").all()
    (folder / "summary.json").write_text(json.dumps({"verdict": "no_skill", "verdicts": {}}))
    with pytest.warns(match="Declined"):
        pd.testing.assert_frame_equal(command("suggest", folder, rows, "--vary", "SteadySpeed")[rows.columns], rows)


@pytest.mark.parametrize(
    ("vary", "goal", "message"),
    [
        ("Temperin", 40, "Did you mean 'Tempering'"),
        ("Tempering=500:300", 40, "LOW no higher than HIGH"),
        ("Tempering=300", 40, "LOW:HIGH"),
        ("Tempering=a:b", 40, "LOW:HIGH"),
        ("Tempering=nan:400", 40, "LOW:HIGH"),
        ("Tempering=300:500:0", 40, "STEP above 0"),
        ("Quench=brine", 40, "no level 'brine'"),
        ("Ratio", 40, "computed from: 'Mn', 'C'"),
        (STEEL, 40, "Leave one out"),
        (["C", "C=0:1"], 40, "name it once"),
        ("Tempering", None, r"--goal [\d.]+:[\d.]+"),
        ("Tempering", "hard", "plain numbers"),
    ],
)
def test_a_mistaken_option_is_explained(hardness, steels, vary, goal, message):
    with pytest.raises(UserError, match=message):
        hardness.suggest(steels.head(1), vary, goal)


def test_changed_cells_keep_a_files_decimal_comma(hardness, steels, saved_in, command, tmp_path):
    steels.head(6).to_csv(tmp_path / "german.csv", sep=";", decimal=",", index=False)
    with pytest.warns(match="not tested"):
        found = command("suggest", saved_in(hardness), tmp_path / "german.csv", "--vary", "C", "--goal", ">=45")
    expected = hardness.suggest(steels.head(6), "C", ">=45")
    assert (expected["changes"] != "").any()
    assert list(found["C"]) == [str(value).replace(".", ",") for value in expected["C"]]
    np.testing.assert_allclose(found["prediction"], expected["prediction"])


class WithFreezingRange(Model):
    """Stands in for Scheil, and counts the alloys that it is asked about."""

    asked = 0

    def complete(self, features):
        self.asked += len(features)
        return features.assign(FRange=100 + 60 * features["C"] + 15 * features["Mn"])

    def features(self, table, reading):
        cells = table.cells[["C", "Mn", "Tempering"]].astype(float)
        return self.complete(cells), [""] * len(cells)


def test_scheil_columns_are_computed_for_finalists_only(fit, steels):
    rows = steels[["C", "Mn", "Tempering", "Hardness"]]
    plain = fit(rows.assign(FRange=100 + 60 * rows["C"] + 15 * rows["Mn"]), "Hardness")
    schema = with_source(plain.schema, ["FRange"], "scheil")
    saved = replace(plain.saved, schema=schema, problem=replace(plain.saved.problem, schema=schema))
    predictor = WithFreezingRange(saved, plain.ensemble, plain.verdicts)
    found = predictor.suggest(rows.head(10), ["C", "Tempering"], ">=46")
    assert predictor.asked <= 10 * 8
    assert (found["C"] != rows["C"].head(10)).any()
    assert found["in_domain"].all()
    assert list(found["prediction"] >= 46) == list(found["note"].str.contains("eets the goal"))


@pytest.mark.parametrize(
    ("classes", "goals"),
    [(("0", "1"), ("0", "1")), (("0", "1"), (0.0, 1)), (("1", "2"), (1, 2)), (("no", "yes"), (0, 1))],
)
def test_a_class_that_is_a_number_is_no_probability(cracks, classes, goals):
    task, y = replace(cracks.task, classes=classes), np.arange(40) % 2
    avoided, wanted = (read_goal(goal, task, y) for goal in goals)
    assert (avoided.low, avoided.high, wanted.low, wanted.high) == (-np.inf, 0.1, 0.9, np.inf)
    assert read_goal("1%", task, y).high == 0.01
