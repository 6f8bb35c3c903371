import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from castwise.errors import UserError

RANDOM = np.random.default_rng


def production_log(rows=300):
    random = RANDOM(1)
    walks = {name: 50 + random.normal(size=rows).cumsum().round(2) for name in ("Speed", "Level", "Flow", "Superheat")}
    return pd.DataFrame(walks).assign(Cracked=random.integers(0, 2, rows))


@pytest.mark.parametrize(
    ("sound", "cracked", "classes"),
    [
        (["No", "no ", "No"], ["Yes", "Yes", "YES"], ("No", "Yes")),
        (["OK"], ["NG"], ("OK", "NG")),
        (["sound"], ["cracked"], ("sound", "cracked")),
        (["not torn"], ["badly torn"], ("not torn", "badly torn")),
        *[
            ([good], [bad], (good, bad))
            for good, bad in [
                *[("Conforming", "Non-conforming"), ("Acceptable", "Unacceptable"), ("Stable", "Unstable")],
                *[("Normal", "Undercut"), ("OK", "not OK (cracked)"), ("Uncracked", "Split"), ("non", "oui")],
                *[("no crack", "hairline"), ("non-defective", "other"), ("No hot tears", "Hot tears")],
            ]
        ],
        ([False], [True], ("False", "True")),
        ([0.0], [1.0], ("0", "1")),
        (["N", "no", "0"], ["Y", "yes", "1"], ("no", "yes")),
    ],
)
def test_the_event_is_the_last_class_even_when_it_is_the_commoner(study, casts, sound, cracked, classes):
    is_cracked = (casts.pop("Score") > 600).to_numpy()
    prepared = study(casts.assign(Y=np.where(is_cracked, np.resize(cracked, 200), np.resize(sound, 200))))
    assert prepared.task.classes == classes
    assert prepared.labels.tolist() == is_cracked.tolist()


def test_a_negation_of_an_unknown_word_tells_the_event_only_if_it_is_the_targets_name(study, casts, found):
    is_common = casts.pop("Score") > 600
    for rare in ("Undercut", "Unfused", "Notched"):
        prepared = study(casts.assign(Bead=np.where(is_common, "Flush", rare)))
        assert (prepared.task.classes[1], found(prepared, "positive_class")) == (rare, ["Bead"])
    named = study(casts.assign(Inclusions=np.where(is_common, "some", "no inclusion")))
    assert (named.task.classes[1], found(named, "positive_class")) == ("some", None)


def test_rare_strays_beside_yes_and_no_are_unlabelled_rows(study, cracks):
    frame = cracks.head(60).copy()
    frame.loc[:2, "Cracked"] = ["maybe", "no?", "-"]
    prepared = study(frame)
    assert (prepared.task.classes, prepared.left_out["row"].tolist()) == (("no", "yes"), [1, 2, 3])
    assert any("3 rows" in each.message and "'maybe'" in each.message for each in prepared.findings)
    frame.loc[:7, "Cracked"] = "maybe"
    assert study(frame).task.classes == ("maybe", "no", "yes")


def test_tasks(study, casts, cracks, found):
    assert study(casts.round({"Score": -1})).task.kind == "regression"
    assert study(casts, target_above=645).labels.tolist() == study(cracks).labels.tolist()
    assert study(cracks, positive=False).task.classes == ("yes", "no")
    phases = casts.assign(Score=np.resize(["fcc", "bcc", "hcp"], 200))
    assert study(phases).task.classes == ("bcc", "fcc", "hcp")
    assert study(phases, positive="FCC").task.classes == ("not fcc", "fcc")
    guessed = study(phases.replace("hcp", "bcc"))
    assert (guessed.task.classes[-1], found(guessed, "positive_class")) == ("fcc", ["Score"])


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda frame: frame, {"target": "Craked"}, "Did you mean 'Cracked'"),
        (lambda frame: frame, {"drop": "Sped"}, "drop.*Did you mean 'Speed'"),
        (lambda frame: frame, {"group": "Cracked"}, "is the target"),
        (lambda frame: frame, {"time": "Mould"}, "order of 'Mould'"),
        (lambda frame: frame, {"positive": "torn"}, "no class 'torn'"),
        (lambda frame: frame, {"task": "regression"}, "not numbers"),
        (lambda frame: frame, {"derived": {"Si": "Mn"}}, "already"),
        (lambda frame: frame, {"cleaning": {"rules": "Speed"}}, "not a condition"),
        (lambda frame: frame, {"cleaning": {"rules": "Speed > 9"}}, "0 usable rows.*Speed > 9"),
        (lambda frame: frame.head(9), {}, "9 usable rows"),
        (lambda frame: frame.assign(Cracked="no"), {}, "constant"),
        (lambda frame: frame.assign(Cracked=["yes"] * 3 + ["no"] * 197), {}, "'yes' occurs in 3 rows"),
        (lambda frame: frame[["Cracked"]], {}, "no column left"),
    ],
)
def test_a_study_that_cannot_work_is_refused(study, cracks, change, options, message):
    with pytest.raises(UserError, match=message):
        study(change(cracks), **options)


def test_cleaning_logs_each_row_once_with_its_number_and_reason(study, cracks, tmp_path, found):
    cracks.loc[0, "Cracked"], cracks.loc[1, "Cracked"] = None, "NA"
    cracks.loc[[0, 2], "Si"] = np.nan
    cracks.loc[3, "Speed"], cracks.loc[4, "Speed"] = 0, np.nan
    cracks.loc[5, ["Si", "Mn"]], cracks.loc[6, "Mn"] = 2.0, 2.0
    (path := tmp_path / "casts.csv").write_text("Trial casts\n" + cracks.to_csv(index=False))
    prepared = study(path, cleaning={"critical": "si", "rules": "Speed > 0", "drop_after": 2})
    reasons = dict(prepared.left_out.itertuples(index=False))
    assert list(reasons) == [3, 4, 5, 6, 8]
    for row, part in {3: "target", 4: "target", 5: "critical column 'Si'", 6: "Speed > 0", 8: "'Si', 'Mn'"}.items():
        assert part in reasons[row]
    assert prepared.row_numbers[:3].tolist() == [7, 9, 10]
    assert len(prepared.features) == len(prepared.labels) == len(prepared.keys) == 195
    assert "Mn" in found(prepared, "outliers")
    assert study(path).left_out["row"].tolist() == [3, 4]


@pytest.mark.parametrize(
    ("leak", "code"),
    [
        (lambda cracked: np.where(cracked, RANDOM(0).uniform(1, 40, 200), 0), "leak_by_value"),
        (lambda cracked: cracked + RANDOM(0).uniform(0, 0.5, 200), "leak_by_value"),
        (lambda cracked: np.where(cracked, np.resize(["K1", "K2"], 200), "none"), "leak_by_value"),
        (lambda cracked: cracked ^ (np.arange(200) == 7), "leak_by_value"),
        (lambda cracked: np.where(cracked, RANDOM(0).uniform(1, 40, 200), np.nan), "leak_by_blank"),
        (lambda cracked: np.where(cracked, np.nan, RANDOM(0).uniform(1, 40, 200)), "leak_by_blank"),
        (lambda cracked: np.where(cracked, np.resize([np.nan, 3, np.nan, 5], 200), np.nan), "leak_by_blank"),
    ],
)
def test_a_column_that_gives_the_class_away_is_left_out_unless_kept(study, cracks, found, leak, code):
    cracks.insert(0, "Q", leak((cracks["Cracked"] == "yes").to_numpy()))
    prepared = study(cracks)
    assert (list(prepared.dropped), found(prepared, code)) == (["Q"], ["Q"])
    assert "Q" in study(cracks, keep="q").schema.names


@pytest.mark.parametrize(
    "leak",
    [
        lambda score: (score / 6.895).round(1),
        lambda score: np.exp(score / 20),
        lambda score: np.where(score > 620, "pass", "fail"),
        lambda score: score.where(score > 620) * 0 + RANDOM(0).random(200),
    ],
)
def test_a_column_that_gives_a_measurement_away_is_left_out(study, casts, leak):
    assert list(study(casts.assign(Q=leak(casts["Score"])), "Score").dropped) == ["Q"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rows", [30, 400])
def test_strong_honest_predictors_stay(study, seed, rows):
    random = RANDOM(seed)
    speed, noise = random.normal(size=(2, rows))
    aged = np.arange(rows) % 2
    frame = pd.DataFrame({"Speed": speed, "Gaps": np.where(random.random(rows) < 0.3, np.nan, noise[::-1])})
    assert not study(frame.assign(Y=speed + 0.1 * noise)).dropped
    assert not study(frame.assign(Y=speed + 0.15 * noise > 0)).dropped
    ageing = frame.assign(Temper=np.array(["O", "T6"])[aged], Ageing=np.where(aged, 150 + 9 * speed, np.nan))
    assert not study(ageing.assign(Y=100 + 200 * aged + 10 * noise)).dropped


def test_a_setting_that_alone_decides_the_class_is_reported_and_stays(study, casts, found):
    prepared = study(casts.assign(Score=casts["Speed"] > 1.3))
    assert (prepared.dropped, found(prepared, "possible_leak")) == ({}, ["Speed"])
    assert list(study(casts.assign(Passed=casts["Score"] > 630)).dropped) == ["Score"]


def test_columns_that_leak_only_together_are_left_out(study, casts, found):
    kinds = pd.get_dummies(RANDOM(0).choice(list("WXYZ"), 200), dtype=int).add_prefix("Kind ")
    steel = ((kinds["Kind Z"] == 0) & (casts["Mn"] > 0.4)).astype(int)  # never with Z, yet honest
    frame = pd.concat([casts.assign(A300=steel, A400=1 - steel), kinds], axis=1)
    assert list(study(frame).dropped) == found(study(frame), "leak_jointly") == ["Kind W", "Kind X", "Kind Y"]
    assert set(study(frame, ["Kind Z", "Kind W"]).dropped) == {"Kind W", "Kind X", "Kind Y"}
    parts = casts.assign(Rest=RANDOM(1).normal(0, 40, 200)).eval("Total = Score + Rest")
    assert list(study(parts).dropped) == ["Score", "Rest"]
    assert list(study(parts, drop="Rest").dropped) == ["Rest"]


def test_other_outcomes_are_known_by_name_and_inputs_are_not(study, casts, found):
    outcomes = ["UTS (MPa)", "Elongation", "Hardness HV", "RA (%)"]
    inputs = ["Initial hardness", "Tensile test temperature", "Strain rate", "Ra (µm)"]
    frame = casts.assign(**dict(zip(outcomes + inputs, RANDOM(0).uniform(1, 9, (8, 200)), strict=True)))
    assert found(study(frame.rename(columns={"Score": "YS"}), "YS"), "other_outcome") == outcomes
    assert not study(frame, "Score").dropped


def test_nothing_computed_from_a_result_is_a_feature(study, casts):
    derived = {"Ratio": "Mn / Si", "Noisy": "Score * Mn", "Again": "Noisy + Si"}
    assert list(study(casts, derived=derived, keep="Again").dropped) == ["Noisy", "Again"]
    high = study(casts, "High", derived={"High": "Score * Mn > 300"})
    assert (high.task.kind, high.schema.names) == ("binary", ["Si", "Speed", "Mould"])
    assert list(study(casts.assign(Al="bal."), "Si").dropped) == ["Al"]


def test_a_column_derived_from_a_dropped_one_stays_and_is_reported(study, casts, found):
    prepared = study(casts, derived={"Ratio": "Mn / Si", "Again": "Ratio + Si", "Fast": "Speed * Si"}, drop="mn")
    assert (list(prepared.dropped), found(prepared, "possible_leak")) == (["Mn"], ["Ratio", "Again"])


def test_findings_about_values(study, cracks, found):
    assert {finding.code for finding in study(cracks).findings} <= {"outliers"}
    frame = pd.concat([cracks, cracks[:1], cracks[1:2].replace({"yes": "no", "no": "yes"})], ignore_index=True)
    frame.loc[9, "Speed"] *= 10
    frame.loc[20, "Mn"] = 140
    frame = frame.assign(Mode=1, Void=None, Rare=frame["Si"].where(frame["Si"] > 0.5), Cu="<0.01")
    frame.loc[30:60, "Cu"] = "0.2"
    prepared = study(frame, "Cracked")
    messages = {finding.code: finding.message for finding in reversed(prepared.findings)}
    assert list(prepared.dropped) == ["Mode", "Void"]
    assert found(prepared, "likely_typo") == ["Mn", "Speed"]
    assert (found(prepared, "mostly_empty"), found(prepared, "detection_limits")) == (["Rare"], ["Cu"])
    assert "row 21" in messages["composition_over_100"]
    assert "201" in messages["repeated_rows"]
    assert "rows 2, 202" in messages["conflicting_repeats"]
    assert found(study(cracks.head(30)), "few_cases") == ["Cracked"]


def test_a_long_tail_is_no_typo(study, casts, found):
    tails = {f"Count {seed}": RANDOM(seed).lognormal(0, 1.5, 200) for seed in range(10)}
    assert found(study(casts.assign(**tails), "Score"), "likely_typo") is None


def test_groups(study, casts, found):
    frame = casts.assign(Steel=np.arange(200) // 4, Plant=np.resize(["A", "a ", "B", None], 200))
    frame.loc[0, "Mould"] = None
    prepared = study(frame, "Score", group=["mould", "Si", "Steel"], validation={"also_group": ["Plant", "Speed"]})
    assert prepared.schema.names == ["Si", "Mn", "Speed"]
    assert list(prepared.keys) == ["mould", "Si", "Steel", "Plant", "Speed"]
    assert prepared.keys["Plant"][:4].tolist() == ["A", "B", "(blank)", "A"]
    assert (prepared.left_out["row"].tolist(), found(prepared, "blank_group")) == ([1], ["Mould", "Plant"])


@pytest.mark.parametrize(
    ("name", "values", "is_feature"),
    [
        ("Schmelze", [41237, 41290, 52011, 60458], False),
        ("Heat", [12, 40, 75, 310], False),
        ("Width", [1000, 1250, 1500, 1825], True),
        ("Pouring temp", [1523, 1538, 1551, 1566], True),
        ("Thickness", [8, 12, 20, 32], True),
    ],
)
def test_a_group_of_whole_numbers_is_a_feature_only_if_it_is_a_quantity(study, casts, name, values, is_feature):
    prepared = study(casts.assign(**{name: np.resize(values, 200)}), "Score", group=name)
    assert (name in prepared.schema.names) == is_feature


@pytest.mark.parametrize(
    "style",
    [
        "%Y-%m-%d",
        "%d.%m.%Y",
        "%d/%m/%Y",
        "%m/%d/%Y %H:%M",
        "%d %b %Y",
        "H%j",
        "%y-%m-%d",
        "%d/%m/%y",
        "%d.%m.%y",
        "%d%m%Y",
        "%m%d%Y",
    ],
)
def test_time_orders_dates_however_they_are_written(study, casts, style):
    days = RANDOM(0).permutation(200)
    dates = (pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")).strftime(style)
    prepared = study(casts.assign(Poured=dates), "Score", time="poured")
    assert (prepared.time - prepared.time.min()).tolist() == days.tolist()
    assert list(prepared.dropped) == ["Poured"]


@pytest.mark.parametrize(
    "style", ["%y-%m-%d", "%y.%m.%d", "%d-%m-%y", "%m/%d/%y", "%d%m%Y", "%d%m%y", "%y%m%d", "%Y%m%d"]
)
@pytest.mark.parametrize("name", ["Date", "Poured"])
def test_the_order_of_the_rows_settles_how_short_dates_are_read(study, casts, style, name):
    days = pd.date_range("2023-09-01", "2024-12-31")
    dates = days[days.day <= 12][:160].strftime(style)
    for cells in (dates, dates.astype(int)) if dates[0].isdigit() else (dates,):
        assert (np.diff(study(casts.head(160).assign(**{name: cells}), "Score", time=name).time) > 0).all()


@pytest.mark.parametrize("style", ["%y-%m-%d", "%d%m%Y"])
def test_dates_that_nothing_settles_are_refused(study, casts, style):
    dates = pd.to_datetime(
        {"year": 2024, "month": RANDOM(0).integers(1, 13, 200), "day": RANDOM(1).integers(1, 13, 200)}
    )
    with pytest.raises(UserError, match="order of 'Poured' is unclear"):
        study(casts.assign(Poured=dates.dt.strftime(style)), "Score", time="Poured")


def test_dates_that_were_sorted_as_text_are_not_read_year_first(study, casts):
    dates = pd.date_range("2024-01-01", periods=200).strftime("%d-%m-%y")
    time = study(casts.assign(Poured=dates.sort_values()), "Score", time="Poured").time
    assert (time - time.min()).tolist() == dates.argsort().tolist()


@pytest.mark.parametrize("start", [100101, 1012001, 24010001])
def test_a_running_number_is_no_date(study, casts, start):
    numbers = start + RANDOM(0).integers(0, 95, 200)
    assert study(casts.assign(Sequence=numbers), "Score", time="Sequence").time.tolist() == numbers.tolist()


def test_only_a_production_log_gets_blocks_in_time(study, found):
    log = production_log()
    assert study(log).time.tolist() == list(range(300))
    assert found(study(log), "production_log") == ["Speed", "Level", "Flow", "Superheat"]
    assert study(log.sample(frac=1, random_state=0)).time is None
    assert study(log.sort_values("Cracked", kind="stable")).time is None
    assert study(log.sample(frac=1, random_state=0).sort_values("Speed")[["Speed", "Cracked"]]).time is None
    assert study(log.assign(Si=log["Flow"] / 99, Mn=log["Level"] / 99), "Cracked").time is None
    assert study(log.assign(Lot=np.arange(300) // 9), "Cracked", group="Lot").time is None


def test_a_shuffled_log_is_ordered_by_its_dates_and_its_drift_is_reported(study, found):
    log = production_log().assign(Date=pd.date_range("2024-01-01", periods=300))
    log["Cracked"] = RANDOM(0).random(300) < np.linspace(0, 0.8, 300)
    shuffled = log.sample(frac=1, random_state=0)
    prepared = study(shuffled, "Cracked")
    assert (prepared.time - prepared.time.min()).tolist() == shuffled.index.tolist()
    assert found(prepared, "drift") == ["Cracked"]


def test_preparing_imports_nothing_heavy():
    code = "import sys, castwise.cli.check, castwise.data.features; print({'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
