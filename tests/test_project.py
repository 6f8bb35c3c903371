"""The project's own files agree with each other."""

import runpy
import subprocess
import sys
from graphlib import TopologicalSorter

import pandas as pd
import pytest
from studies import ROOT

from castwise.fingerprint import PACKAGE, imports_of, with_imports
from castwise.simulate.billets import simulate_billets
from castwise.workflow.configuration import names_in, resolve
from castwise.workflow.locations import PRESETS


@pytest.mark.parametrize("tool", ["write_envs", "write_settings_page"])
def test_generated_files_are_current(tool):
    for path, text in runpy.run_path(str(ROOT / "tools" / f"{tool}.py"))["generated"]().items():
        assert path.read_text(encoding="utf-8") == text, "Run `make generated`."


@pytest.mark.parametrize("preset", names_in(PRESETS))
@pytest.mark.parametrize("effort", ["quick", "standard", "paper"])
def test_every_preset_is_valid_at_every_effort_and_yields_to_the_user(preset, effort):
    own = {"data": "a.csv", "target": "y", "preset": preset, "effort": effort, "tuning": {"trials": 7}}
    settings = resolve(own)
    assert {settings.tuning.trials, *(model.trials or 7 for model in settings.model_settings.values())} == {7}


def test_the_bundled_billets_are_the_generators():
    pd.testing.assert_frame_equal(pd.read_csv(ROOT / "resources" / "simulated_billets.csv"), simulate_billets())


def test_an_edit_to_any_model_code_reruns_some_step():
    hashed = with_imports(*(f"castwise.steps.{path.stem}" for path in PACKAGE.glob("steps/*.py")))
    assert {f"castwise.models.{path.stem}" for path in PACKAGE.glob("models/[a-z]*.py")} <= hashed


def test_imports_go_one_way():
    modules = [".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in PACKAGE.rglob("*.py")]
    assert set(TopologicalSorter({name: imports_of(name) for name in modules}).static_order()) == set(modules)
    layers = [
        "data",
        "validation",
        "models",
        "physics",
        "simulate",
        "explain",
        "advise",
        "report",
        "steps",
        "workflow",
        "cli",
    ]
    height = {name: layers.index(part) if (part := name.split(".")[1]) in layers else -1 for name in modules}
    entries = {"castwise.__init__", "castwise.__main__"}
    upward = [
        (name, used) for name in set(modules) - entries for used in imports_of(name) if height[used] > height[name]
    ]
    assert not upward


@pytest.mark.parametrize(
    ("module", "heavy"),
    [("cli.main", "pandas"), ("workflow.hooks", "pandas"), ("steps.draw", "scipy"), ("steps.clean", "sklearn")],
)
def test_light_code_stays_light(module, heavy):
    code = f"import sys, castwise.{module}; sys.exit('{heavy}' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_snakemake_finds_no_lint():
    done = subprocess.run(
        [sys.executable, "-m", "snakemake", "--lint"], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
