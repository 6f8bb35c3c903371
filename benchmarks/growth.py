"""Time and memory at quick effort as simulated tables grow, through the command, Snakemake and Python."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd
import yaml
from simulated_tables import aluminium_casts, steels, tensile_tests
from timing import CASTWISE, timed

from castwise.workflow.locations import SNAKEFILE

SEED = 11  # budgets were set on tables of other seeds
FEW_ROWS = 100
Commands = dict[str, list[object]]
Simulator = Callable[..., pd.DataFrame]


@dataclass(frozen=True)
class Case:
    simulate: Simulator
    study: dict[str, str]


CRACKS, HARDNESS = partial(steels, target="Cracked"), partial(steels, target="Hardness")
CASES = {
    "default": Case(CRACKS, {"target": "Cracked"}),
    "measured": Case(HARDNESS, {"target": "Hardness"}),
    "hot-tearing": Case(CRACKS, {"target": "Cracked", "preset": "hot-tearing"}),
    "internal-cracks": Case(CRACKS, {"target": "Cracked", "preset": "internal-cracks"}),
    "twinning": Case(CRACKS, {"target": "Cracked", "preset": "twinning"}),
    "undercooling": Case(HARDNESS, {"target": "Hardness", "preset": "undercooling"}),
    "hot-ductility": Case(tensile_tests, {"target": "RA", "group": "Steel", "preset": "hot-ductility"}),
    "solidify": Case(aluminium_casts, {}),
}


def write_tables(simulate: Simulator, rows: int, columns: int) -> None:
    frame = simulate(rows, columns, seed=SEED)
    frame.to_csv("all.csv", index=False)
    frame.head(FEW_ROWS).to_csv("few.csv", index=False)


def from_python(call: str) -> list[object]:
    return [sys.executable, "-c", f"import castwise; from pandas import read_csv; castwise.load('out').{call}"]


def commands(name: str, through: str, cores: int) -> Commands:
    if name == "solidify":  # in a new home, no result is known yet
        return {"solidify": ["env", f"HOME={Path.cwd()}", *CASTWISE, "solidify", "all.csv", "--cores", cores]}
    runs: Commands = {
        "castwise": [*CASTWISE, "run", "--config", "study.yaml", "--out", "out", "--cores", cores],
        "snakemake": [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, "--configfile", "study.yaml", "-c", cores],
    }
    runs["snakemake"] += ["--quiet", "all"]
    found: Commands = {f"run ({through})": runs[through], "rerun": runs[through]}
    found["predict (Python)"] = from_python("predict(read_csv('all.csv'))")
    if name == "default":
        found |= {
            "check": [*CASTWISE, "check", "all.csv", "--target", "Cracked"],
            "predict": [*CASTWISE, "predict", "out", "all.csv"],
            "predict --explain": [*CASTWISE, "predict", "out", "few.csv", "--explain"],
            "suggest": [*CASTWISE, "suggest", "out", "few.csv", "--vary", "Sensor 0", "--vary", "Mn"],
            "suggest (Python)": from_python("suggest(read_csv('few.csv'), ['Sensor 0', 'Mn'])"),
            "plan": [*CASTWISE, "plan", "out"],
            "plan (Python)": from_python("plan()"),
        }
    return found


def measure(name: str, rows: int, columns: int, arguments: argparse.Namespace) -> None:
    """In an empty working directory."""
    with ProcessPoolExecutor(1) as maker:  # a child would inherit this process's peak memory
        maker.submit(write_tables, CASES[name].simulate, rows, columns).result()
    study = {"data": "all.csv", "effort": "quick", "out": "out", **CASES[name].study}
    Path("study.yaml").write_text(yaml.safe_dump(study))
    for what, words in commands(name, arguments.through, arguments.cores).items():
        took = timed(*words)
        cells = [name, f"{rows:,} × {columns}", what, f"{took.wall:.1f}", f"{took.cpu:.1f}", f"{took.megabytes:,.0f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=list(CASES), default=list(CASES))
    parser.add_argument("--rows", type=int, nargs="+", default=[100, 10_000, 100_000])
    parser.add_argument("--columns", type=int, nargs="+", default=[20, 500])
    parser.add_argument("--through", choices=["castwise", "snakemake"], default="castwise")
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    print("| Case | Table | Command | Wall, s | CPU, s | Largest process, MB |\n|---|---|---|---|---|---|")
    for name, columns, rows in product(arguments.cases, arguments.columns, arguments.rows):
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            measure(name, rows, columns, arguments)


if __name__ == "__main__":
    main()
