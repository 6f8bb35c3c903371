import json
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest

from castwise.data.features import features_for, refresh
from castwise.data.reading import table_from_frame
from castwise.errors import UserError
from castwise.schema import Feature, Schema
from castwise.settings import Reading

DERIVED = {"Ratio": "mn / Si", "Load": "Ratio * Speed * (Mould == 'copper')"}


def features(frame, schema):
    return features_for(table_from_frame(frame), schema, Reading())


@pytest.fixture
def alloys(casts):
    formulas = [f"Fe{9 + mn:.2f}Ni{si}" + "Cr" * (si > 0.3) for si, mn in zip(casts["Si"], casts["Mn"], strict=True)]
    return pd.DataFrame({"Alloy": formulas, "Speed": casts["Speed"], "Score": casts["Score"]})


@pytest.fixture
def billets(casts):
    return casts.assign(Cu=0.5, Al="bal.", Poured=pd.date_range("2024-01-01", periods=200))


def test_new_rows_are_read_as_the_training_rows_were(study, billets, alloys):
    for frame, options in (
        (billets, {"derived": DERIVED, "drop": ["Ratio", "Speed"], "keep": "Poured"}),
        (alloys, {"derived": {"Ratio": "Ni / Fe"}}),
    ):
        prepared = study(frame, "Score", **options)
        schema = Schema.from_json(json.loads(json.dumps(asdict(prepared.schema))))
        assert schema == prepared.schema
        shuffled = frame.drop(columns="Score").iloc[:, ::-1].rename(columns=str.upper).assign(Extra="x")
        for rows in (slice(None), slice(0, 1)):
            new, notes = features(shuffled[rows].astype(str), schema)
            pd.testing.assert_frame_equal(new, prepared.features[rows], check_exact=True)
            assert set(notes) == {""}


def test_what_the_model_cannot_know_is_noted(study, casts, alloys):
    new = pd.DataFrame({"Si": ["0,2", "high", "0,2"], "Mn": 1, "Speed": 1, "Mould": [" COPPER", None, "sand"]})
    frame, notes = features(new, study(casts).schema)
    assert frame["Mould"].tolist() == ["copper", None, "sand"]
    assert notes == ["", "Si: 'high' is not a number", "Mould: 'sand' was not seen in training"]
    frame, notes = features(pd.DataFrame({"Alloy": ["Fe", "FeW", "Fe_"], "Speed": 1}), study(alloys).schema)
    np.testing.assert_array_equal(frame[["Fe", "Ni"]], [[1, 0], [0.5, 0], [np.nan, np.nan]])
    assert notes == ["", "Alloy: 'FeW' has W, which training never had", "Alloy: 'Fe_' is not a formula"]


def test_an_element_that_never_varied_is_optional_but_a_change_in_it_is_noted(study, casts):
    schema = study(casts.assign(Cu=0), "Score").schema
    assert features(casts.head(2), schema)[1] == ["", ""]
    assert features(casts.head(2).assign(Cu=[0, 1.2]), schema)[1] == ["", "Cu: '1.2' was always 0 in training"]


def test_only_the_schemas_columns_are_required(study, casts):
    schema = study(casts).schema
    with pytest.raises(UserError, match=r"Add 'Speed'. Did you mean 'Sped'"):
        features(casts.rename(columns={"Speed": "Sped"}), schema)
    schema = replace(schema, features=(schema["Si"], Feature("FRange", source="scheil")))
    assert list(features(casts[["Si"]], schema)[0]) == ["Si"]


def test_headers_without_their_unit_are_paired_and_a_missing_formula_is_explained(study, casts, alloys):
    schema = study(casts.rename(columns={"Speed": "Speed [m/min]"})).schema
    with pytest.raises(UserError, match=r"rename 'Speed' to 'Speed \[m/min\]'.\s+Add 'Mould'.$"):
        features(casts.drop(columns="Mould"), schema)
    with pytest.raises(UserError, match=r"lacks 'Alloy'.*as a formula"):
        features(casts, study(alloys).schema)


@pytest.mark.parametrize("unit", ["ºC", "℃"])
def test_a_degree_sign_matches_its_lookalikes(study, casts, unit):
    prepared = study(casts.rename(columns={"Speed": f"Melt ({unit})"}))
    found, _ = features(casts.rename(columns={"Speed": "Melt (°C)"}), prepared.schema)
    pd.testing.assert_frame_equal(found, prepared.features)


def test_a_column_in_another_unit_or_case_is_not_taken_for_a_feature(study, casts):
    frame = casts.rename(columns={"Speed": "Speed [m/min]", "Si": "TT", "Mn": "Tt"})
    schema = study(frame).schema
    for wrong in (frame.drop(columns="Tt"), frame.rename(columns={"Speed [m/min]": "Speed [mm/s]"})):
        with pytest.raises(UserError, match="lacks"):
            features(wrong, schema)
    schema = study(casts).schema
    with pytest.raises(UserError, match="ppm"):
        features(casts.rename(columns={"Si": "Si [ppm]"}), schema)


def test_moving_a_column_moves_the_balance_and_the_derived_columns(study, billets):
    prepared = study(billets, "Score", derived=DERIVED, drop="Ratio")
    assert prepared.schema.balance == "Al"
    pd.testing.assert_frame_equal(refresh(prepared.features, prepared.schema), prepared.features)
    moved = prepared.features.assign(Si=2.0)
    expected, _ = features(billets.assign(Si=2.0), prepared.schema)
    pd.testing.assert_frame_equal(refresh(moved, prepared.schema), expected)
    assert moved["Al"].equals(prepared.features["Al"])
    assert prepared.schema.subset(["Al", "Si"]).balance is None


def test_a_formulas_main_element_is_its_balance(study, alloys):
    prepared = study(alloys)
    assert (prepared.schema.basis, prepared.schema.formula, prepared.schema.balance) == ("atomic", "Alloy", "Fe")
    moved = refresh(prepared.features.assign(Ni=0.2), prepared.schema)
    np.testing.assert_allclose(prepared.schema.composition(moved).sum(axis=1), 100)
