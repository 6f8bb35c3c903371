from castwise.cli.main import build_parser
from castwise.cli.options import own_settings
from castwise.folder import StudyFolder


def test_a_file_that_takes_a_removed_results_name_is_the_users(tmp_path):
    folder, figure = StudyFolder(tmp_path), tmp_path / "figures" / "parity.png"
    figure.parent.mkdir()
    folder.record([figure])
    for owner in ("ours", "theirs"):
        figure.write_text(owner)
        folder.remove_results(lambda path: True)
        assert figure.exists() == (owner == "theirs")


def test_an_option_adds_to_the_columns_that_a_study_drops(tmp_path):
    (tmp_path / "study.yaml").write_text("drop: Crack length")
    arguments = build_parser().parse_args(["run", "--out", "out", "--drop", "Shift"])
    assert own_settings(arguments, tmp_path / "study.yaml")["drop"] == ["Crack length", "Shift"]
