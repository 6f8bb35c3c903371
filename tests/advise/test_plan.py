import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from castwise.advise import planning
from castwise.data.formulas import parse_formula


def test_a_plan_is_new_plausible_casts_that_predict_takes(hardness, steels, saved_in, command):
    folder, columns = saved_in(hardness), steels.columns.drop("Hardness")
    found, numbers = command("plan", folder, "-n", 12), steels[columns].select_dtypes("number")
    pd.testing.assert_frame_equal(found, hardness.plan(12), check_dtype=False)
    pd.testing.assert_frame_equal(found, command("predict", folder, found[columns]))
    assert len(found.drop_duplicates()) == 12
    assert found["in_domain"].all()
    assert found.merge(steels, on=list(columns)).empty
    assert all(found[name].between(cells.min(), cells.max()).all() for name, cells in numbers.items())
    np.testing.assert_allclose(found[["Fe", "C", "Mn", "Cr", "Ni", "Mo"]].sum(axis=1), 100)
    assert command("plan", folder, "-n", 0) == 2


def test_a_plan_is_more_varied_and_less_sure_than_its_candidates(cracks):
    planned, others = cracks.plan(10), cracks.predict(planning.candidates(cracks, 0).head(200))
    spacing = [pdist(cracks.domain.ruler.place(cracks.schema.matrix(casts))).mean() for casts in (planned, others)]
    assert spacing[0] > spacing[1]
    assert (planned["probability"] - 0.5).abs().mean() < (others["probability"] - 0.5).abs().mean() / 2


def test_a_plan_writes_formulas(phases):
    found = phases.plan(5)
    assert found["in_domain"].all()
    assert all(set(parse_formula(text)) == {"Al", "Co", "Cr", "Ni"} for text in found["Formula"])


def test_a_plan_needs_no_composition_and_leaves_no_blank(fit, steels):
    table = steels[["Quench", "Tempering", "Hold (t=0)", "Hardness"]].copy()
    table.loc[::5, ["Quench", "Tempering"]] = None
    assert fit(table, "Hardness").plan(8).notna().all().all()


def test_a_plan_keeps_the_orderings_and_sums_of_the_table(fit):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.uniform(0, 50, (150, 4)).round(1), columns=["Low", "Top", "Side", "Speed"])
    start = random.integers(0, 1_000_000, 150)
    table = table.assign(Start=start, End=start + random.integers(1, 40, 150), Water=table["Top"] + table["Side"])
    table["High"] = (table["Low"] + random.uniform(0, 80, 150)).round(1)
    model = fit(table.assign(Depth=table["Speed"] + table["Low"] + random.normal(0, 9, 150)), "Depth")
    found = planning.candidates(model, 0)
    assert len(found) > planning.CANDIDATES / 2
    assert (found["End"] - found["Start"]).between(1, 40).all()
    assert (found["Low"] <= found["High"]).all()
    np.testing.assert_allclose(found["Top"] + found["Side"], found["Water"], atol=0.16)


def test_a_plan_says_when_there_are_too_few_casts_to_choose_from(fit, steels):
    table = steels[["Quench", "Hardness"]].assign(Furnace=["east", "west"] * 80)
    with pytest.warns(match="Only 6"):
        assert len(fit(table, "Hardness").plan(8)) == 6


def test_a_plan_keeps_dates_and_a_grade_that_suits_the_composition(fit, steels):
    days = pd.date_range("2024-01-01", periods=len(steels)).strftime("%Y-%m-%d")
    table = steels.assign(Day=days, Grade=np.where(steels["Cr"] > 1.2, "rich", "lean"))
    found = fit(table, "Hardness", keep=["Day"]).plan(20)
    assert found["Day"].between(days[0], days[-1]).all()
    assert ((found["Cr"] > 1.2) == (found["Grade"] == "rich")).mean() >= 0.75


def test_planned_casts_lower_the_error_faster_than_random_candidates(benchmark):
    found = pd.DataFrame(benchmark.plan_steels(seed, models=["warped_linear", "laplace_process"]) for seed in range(8))
    assert found["planned"].mean() < min(found["random candidates"].mean(), 0)
