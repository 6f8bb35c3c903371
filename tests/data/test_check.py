import json
import os
import sys
from pathlib import Path

import pytest

from castwise.cli.main import main

FAULTS = [f"{name}_Fault" for name in ("Pastry", "Z_Scratch", "K_Scatch", "Stains", "Dirtiness", "Bumps")]
FAULTS.append("Other_Faults")


def test_json(cracks, tmp_path, capsys):
    cracks.assign(Copy=cracks["Cracked"], Void=None).to_csv(path := tmp_path / "casts.csv")
    for targets, leaks in (([], []), (["--target", "cracked"], [["Copy"]])):
        assert main(["check", str(path), "--json", *targets]) == 0
        summary = json.loads(capsys.readouterr().out)
        assert summary["rows"] == 200
        assert summary["columns"]["Si"]["mean"] == pytest.approx(cracks["Si"].mean())
        assert summary["columns"]["Mould"] == {"kind": "category", "missing": 0, "levels": ["copper", "graphite"]}
        assert summary["columns"]["Void"] == {"kind": "number", "missing": 200, "mean": None}
        assert [each["columns"] for each in summary["findings"] if each["code"] == "leak_by_value"] == leaks


def test_users_text_is_neither_markup_nor_a_control_sequence(cracks, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    cracks.rename(columns={"Speed": "[/b]V[red]", "Mould": "M\x1b[2J"}).to_csv(path := tmp_path / "casts.csv")
    main(["check", str(path), "--target", "Cracked"])
    shown = capsys.readouterr().out
    assert "[/b]V[red]" in shown and "M?[2J" in shown and "The event is 'yes'" in shown


def test_a_finding_about_several_columns_is_grammatical(study, cracks):
    messages = [finding.message for finding in study(cracks.assign(Pit=1, Line=2), "Cracked").findings]
    assert "Each of 'Pit', 'Line' is left out because it is constant. --keep puts it back." in messages


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        ("check casts.csv --target Melt temp", "quotation marks"),
        ("check casts.csv --targte Cracked", "castwise check -h"),
        ("check casts.csv --target Cracked --drop Si,Mn", "one column at a time"),
        ("predict casts.csv .", "castwise predict . casts.csv"),
        ("predict nowhere casts.csv", "no folder 'nowhere'"),
        ("plan . --out next.xlsx", "Name it 'next.csv'"),
    ],
)
def test_a_mistyped_command_gets_its_remedy(cracks, tmp_path, monkeypatch, capsys, words, remedy):
    monkeypatch.chdir(tmp_path)
    cracks.to_csv("casts.csv", index=False)
    with pytest.raises(SystemExit, match="2"):
        sys.exit(main(words.split()))
    assert remedy in capsys.readouterr().err


@pytest.mark.skipif("CASTWISE_TABLES" not in os.environ, reason="needs the real tables")
@pytest.mark.parametrize(
    ("file", "target", "rows", "dropped"),
    [
        ("al_weld_cracking", "L*", 50, ["Catalog", "Test_Date", "Fmax [N]"]),
        ("hea_phases", "Phase", 1251, []),
        ("matbench_glass", "gfa", 5680, ["Unnamed: 0"]),
        ("matbench_steels", "yield strength", 312, ["Unnamed: 0"]),
        ("steel_strength", "yield strength", 312, ["Unnamed: 0", "formula", "tensile strength", "elongation"]),
        ("steel_tempering", "Final hardness (HRC) - post tempering", 1466, ["Source"]),
        *[("steel_plates_faults", fault, 1941, [other for other in FAULTS if other != fault]) for fault in FAULTS],
    ],
)
def test_real_tables_work_untouched(study, file, target, rows, dropped):
    prepared = study(Path(os.environ["CASTWISE_TABLES"]) / f"{file}.csv", target)
    assert (len(prepared.labels), list(prepared.dropped), prepared.time) == (rows, dropped, None)
