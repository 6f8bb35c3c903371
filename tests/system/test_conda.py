"""Needs `conda` on the path."""

import subprocess
import sys

import pytest
import yaml
from studies import ROOT, castwise, results_of, small_table

pytestmark = pytest.mark.system


def test_a_study_runs_in_the_pinned_envs_with_the_same_numbers(tmp_path):
    small_table(50).to_csv(tmp_path / "casts.csv", index=False)
    study = {"data": "casts.csv", "target": "Cracked", "effort": "quick", "models": ["logistic", "xgboost"]}
    study["scheil"] = {"features": True, "alloys": {"Al-4.5Cu": {"Cu": 4.5}}}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    words = ["--snakefile", ROOT / "Snakefile", "--sdm", "conda", "--cores", "8", "--configfile", "study.yaml"]
    done = subprocess.run(
        [sys.executable, "-m", "snakemake", *words], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    logs = "".join(path.read_text() for path in tmp_path.glob("results/study/work/logs/**/*.log"))
    assert done.returncode == 0, done.stderr + logs
    assert len(list(tmp_path.glob(".snakemake/conda/*/bin/python"))) == 4
    assert len(list(tmp_path.glob(".snakemake/conda/*/lib/python3.11/site-packages/xgboost"))) == 1
    castwise("run", "--config", tmp_path / "study.yaml", "--out", tmp_path / "host")
    in_envs, on_host = results_of(tmp_path / "results" / "study"), results_of(tmp_path / "host")
    assert in_envs["out_of_fold.csv"] == on_host["out_of_fold.csv"]
