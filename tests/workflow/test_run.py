"""What a run leaves, for three kinds of target at once, in a folder with an awkward name and other files in it."""

import numpy as np
import pandas as pd
import pytest
from studies import SMALL, castwise, job_times, small_table, summary_of

TARGETS = {"Cracked": "binary", "Hardness_HV": "regression", "Grain": "multiclass"}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("run") / "Anna's {new} casts", small_table(150)
    (folder / "figures").mkdir(parents=True)
    (folder / "figures" / "mine.png").write_text("mine")
    random = np.random.default_rng(0)
    table["Filler"] = random.choice(["None", "5356 wire", None], 150)
    table["Hardness [HV]"] = (100 + 12 * table["Zn"] + random.normal(0, 4, 150)).round()
    table["Grain"] = pd.qcut(table["MeltTemp"] + random.normal(0, 5, 150), 3, ["fine", "mixed", "coarse"])
    table.loc[::11, "Mn"] = np.nan
    pd.concat([table, table.head(10)]).to_csv(folder / "casts.csv", index=False)
    targets = ["--target", "Cracked", "--target", "Hardness [HV]", "--target", "Grain"]
    words = ["run", folder / "casts.csv", *targets, "--out", folder, *SMALL]
    return folder, words, castwise(*words).stdout


@pytest.mark.parametrize(("name", "kind"), TARGETS.items())
def test_each_target_has_its_summary_and_shows_the_planted_skill(study, name, kind):
    summary = summary_of(study[0] / name)
    assert (summary["task"], summary["rows"], summary["verdict"]) == (kind, 160, "skill")
    assert set(summary["verdicts"]) == {"known_alloys", "new_alloys", "new_families"}
    assert summary["features"] == ["Si", "Mn", "Zn", "Mg", "SteadySpeed", "MeltTemp", "Filler"]
    score = summary["metrics"][summary["model"]]["rmse" if kind == "regression" else "brier"]
    assert score["low"] < score["value"] < score["high"]
    drivers = {"Cracked": {"SteadySpeed", "MeltTemp", "Zn"}, "Hardness_HV": {"Zn"}, "Grain": {"MeltTemp"}}
    assert next(iter(summary["importance"])) in drivers[name]
    figures = study[0] / name / "figures"
    assert {path.stem for path in figures.glob("*.png")} == {path.stem for path in figures.glob("*.pdf")} != set()


def test_repeated_rows_share_a_fold(study):
    folds = pd.read_csv(study[0] / "Cracked" / "tables" / "out_of_fold.csv")["fold"].to_numpy()
    assert (folds[:10] == folds[150:]).all()


def test_the_terminal_gives_the_verdicts_and_the_report(study):
    folder, _, printed = study
    assert "Hardness [HV]: skill" in printed
    assert printed.endswith(f"Report: {folder / 'report.html'}\n")
    assert 'href="Hardness_HV/report.html"' in (folder / "report.html").read_text()


def test_a_second_run_does_nothing_and_the_users_files_are_still_there(study):
    folder, words, _ = study
    before = job_times(folder / "Grain")
    castwise(*words)
    assert job_times(folder / "Grain") == before != {}
    assert (folder / "figures" / "mine.png").read_text() == "mine"


@pytest.mark.parametrize(("words", "status"), [(["--drop", "Hardnes"], 2), (["--set", "seed=5", "--", "--dry-run"], 0)])
def test_a_typo_or_a_dry_run_leaves_the_results_and_claims_nothing(study, words, status):
    folder, earlier, _ = study
    before = [(folder / name).read_bytes() for name in ("report.html", "castwise.yaml")]
    assert "Report:" not in castwise(*earlier, *words, status=status).stdout
    assert [(folder / name).read_bytes() for name in ("report.html", "castwise.yaml")] == before


def test_a_run_that_samples_says_where(tmp_path):
    table = small_table(400)
    table.to_csv(tmp_path / "casts.csv", index=False)
    budgets = ["models=[svm]", "sampling.row_scale=0.1", "sampling.columns=4", "tuning={trials: 2, rows: 100}"]
    options = [word for budget in budgets for word in ("--set", budget)]
    castwise("run", tmp_path / "casts.csv", "--target", "Cracked", "--out", tmp_path, *SMALL, *options)
    said = " ".join(found["message"] for found in summary_of(tmp_path)["findings"] if found["code"] == "sampled")
    assert all(part in said for part in ("300 for SVM", "the 4 most informative columns", "tuning (100 rows)"))
