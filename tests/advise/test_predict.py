import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import castwise
from castwise.advise.model import Model
from castwise.cli.main import main
from castwise.errors import UserError
from castwise.models.saved import SIGNATURE_BYTES, read_fitted

ADDED = ["prediction", "low", "high", "in_domain", "domain_reason"]


def test_intervals_cover_unseen_alloys_and_widen_with_noise_and_distance(benchmark):
    found = pd.DataFrame(benchmark.coverage(seed, models=["warped_linear", "laplace_process"]) for seed in range(8))
    assert 0.87 <= found["covered"].mean() <= 0.95
    assert found["width, noisy over quiet"].mean() > 1.05
    assert found["width, outside over inside"].mean() > 1.02
    assert found["in domain"].mean() > 0.85


def test_intervals_keep_a_percentage_within_0_and_100(fit, steels):
    table = steels.assign(**{"RA (%)": ((steels["Hardness"] - 35) * 8 + 50).clip(0, 100)}).drop(columns="Hardness")
    found = fit(table, "RA (%)").predict(table)
    assert (found["low"].min(), found["high"].max()) == (0, 100)
    assert found["prediction"].between(found["low"], found["high"]).all()


def test_training_rows_are_in_the_domain(hardness, steels):
    assert hardness.predict(steels)["in_domain"].all()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"Tempering": 900}, "Tempering is outside the training range"),
        ({"Tempering": 1e25}, "Tempering is outside the training range"),
        ({"Tempering": None}, "Tempering has no usable value"),
        ({"Tempering": "hot"}, "'hot' is not a number"),
        ({"Quench": "brine"}, "'brine' was not seen in training"),
    ],
)
def test_an_odd_row_is_predicted_and_flagged(hardness, steels, change, reason):
    found = hardness.predict(steels.head(1).assign(**change)).iloc[0]
    assert not found["in_domain"]
    assert reason in found["domain_reason"]
    assert np.isfinite(found[["prediction", "low", "high"]].to_numpy(dtype=float)).all()


def test_an_unseen_combination_of_usual_values_is_outside(fit):
    random = np.random.default_rng(0)
    speed = random.uniform(1, 2, 80)
    table = pd.DataFrame({"Speed": speed, "Flow": speed + random.normal(0, 0.05, 80), "Depth": random.normal(speed)})
    found = fit(table, "Depth").predict(pd.DataFrame({"Speed": [1.5, 1.1], "Flow": [1.5, 1.9]}))
    assert list(found["domain_reason"]) == ["", "far from every training row"]


def test_columns_are_matched_by_name_and_the_index_is_kept(hardness, steels):
    shuffled = steels.iloc[::-7, ::-1].assign(Remark="x", prediction=0)
    found = hardness.predict(shuffled)
    pd.testing.assert_frame_equal(found[ADDED], hardness.predict(steels).iloc[::-7][ADDED])
    assert list(found.columns) == [*shuffled.columns[:-1], "prediction_input", *ADDED]


def test_predicting_a_result_again_keeps_every_column(hardness, steels):
    found = hardness.predict(hardness.predict(hardness.predict(steels.head(2))))
    assert found.columns.is_unique
    assert found.shape[1] == steels.shape[1] + 3 * len(ADDED)


def test_a_missing_column_and_an_empty_table_are_the_users_mistakes(hardness, steels, saved_in, command, capsys):
    folder = saved_in(hardness)
    assert command("predict", folder, steels.drop(columns="Cr")) == 2
    assert "Add 'Cr'" in capsys.readouterr().err
    assert command("predict", folder, steels.head(0)) == 2
    assert "no rows" in capsys.readouterr().err


@pytest.mark.parametrize("classes", [[0, 1], [False, True], ["sound", "cracked"]])
def test_python_equals_the_command_and_classes_keep_their_type(fit, billets, saved_in, command, classes):
    table = billets.assign(Cracked=np.array(classes)[billets["Cracked"]])
    folder = saved_in(fit(table, "Cracked", models=["warped_linear"]))
    found = castwise.load(folder).predict(table)
    pd.testing.assert_frame_equal(found, command("predict", folder, table), check_dtype=False)
    assert found["prediction"].dtype.kind == table["Cracked"].dtype.kind
    assert (found["prediction"] == table["Cracked"]).mean() > 0.8


def test_contributions_add_up_and_name_the_planted_cause(hardness, steels):
    rows = steels[(steels["Tempering"] > 580) & (steels["Mo"] < 0.4)]
    found = hardness.predict(rows, explain=True)
    parts = found.filter(regex=r"^(baseline|contribution_(\d|rest))$")
    np.testing.assert_allclose(parts.sum(axis=1), found["prediction"])
    assert found["driver_1"].mode()[0] == "Tempering"
    assert (found.loc[found["driver_1"] == "Tempering", "contribution_1"] < 0).all()


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("fault", ["missing", "tampered", "foreign"])
def test_an_untrusted_pickle_is_never_loaded_and_the_refit_agrees(hardness, steels, saved_in, monkeypatch, fault):
    folder = saved_in(hardness)
    path, sprung = folder / "model" / "fitted.pickle", folder / "sprung"
    assert read_fitted(path.parent)
    if fault == "missing":
        path.unlink()
    elif fault == "tampered":
        path.write_bytes(path.read_bytes()[:SIGNATURE_BYTES] + pickle.dumps(Trap(sprung)))
    else:
        monkeypatch.setenv("HOME", str(folder))
    assert read_fitted(path.parent) is None
    pd.testing.assert_frame_equal(castwise.load(folder).predict(steels), hardness.predict(steels))
    assert not sprung.exists()


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("manifest.json", lambda text: text[:100], "damaged"),
        ("manifest.json", lambda text: b"[]", "damaged"),
        ("manifest.json", lambda text: text.replace(b'"recipe"', b'"other"'), "damaged"),
        ("manifest.json", lambda text: json.dumps({"format": 99}).encode(), "newer castwise"),
        ("rows.parquet", lambda content: content[:100], "damaged"),
        ("../summary.json", lambda content: b"{", "damaged"),
    ],
)
def test_a_spoilt_folder_is_refused_in_words(cracks, saved_in, name, spoil, message):
    folder = saved_in(cracks)
    path = folder / "model" / name
    path.write_bytes(spoil(path.read_bytes() if path.exists() else b""))
    with pytest.raises(UserError, match=message):
        castwise.load(folder)


def test_a_folder_without_a_model_says_how_to_make_one(tmp_path):
    with pytest.raises(UserError, match="castwise run"):
        castwise.load(tmp_path)


def test_a_folder_of_format_1_still_opens_and_predicts(benchmark):
    """The folder is never regenerated: it stands for the models that users have saved. Water adds 6 to its hardness."""
    new = benchmark.simulate_steels(200, seed=5, tests_each=1).assign(Quench="air")
    found = castwise.load(Path(__file__).with_name("simulated_steels_format_1")).predict(new)
    truth = benchmark.hardness(new)
    assert np.abs(found["prediction"] - truth).mean() < truth.std() / 2
    assert new["Hardness"].between(found["low"], found["high"]).mean() > 0.7  # it has only 20 alloys


def test_the_studys_decimal_mark_reads_a_row_that_shows_none(fit, saved_in, tmp_path):
    table = pd.DataFrame({"Flow": np.linspace(1000, 1500, 60), "Noise": np.arange(60) % 7})
    model = fit(table.assign(Depth=table["Flow"] / 100 + np.sin(np.arange(60))), "Depth")
    folder = saved_in(Model(replace(model.saved, settings={"reading": {"decimal": ","}}), model.ensemble))
    (tmp_path / "new.csv").write_text("Flow;Noise\n1.250;3\n9.000;3\n")
    with pytest.warns(UserWarning, match="not to be trusted: 1 of 2 rows"):
        assert main(["predict", str(folder), str(tmp_path / "new.csv"), "--out", str(tmp_path / "out.csv")]) == 0
    found = pd.read_csv(tmp_path / "out.csv")
    assert found["prediction"][0] == pytest.approx(12.5, abs=1)
