"""The vocabulary of the rules. Every path starts with the wildcard {out}: an analysis's folder, slash included."""

import json
import math
import re
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

from castwise.fingerprint import code_hash
from castwise.settings import Settings
from castwise.workflow.configuration import merge
from castwise.workflow.study import Study

Wildcards = Any
Extra = Callable[[Wildcards], dict[str, Any]]

RUN_STEP = 'exec python3 -P "$CASTWISE_LAUNCHER" {params.task:q} {params.files:q} >{log:q} 2>&1'
BYTES_PER_CELL = {".csv": 5, ".tsv": 5, ".txt": 5}  # other formats are compressed


def work(*names: str) -> dict[str, str]:
    """Intermediate files, keyed by their stems. A name without a suffix is a Parquet frame."""
    return {name.partition(".")[0]: f"{{out}}work/{name}{'' if '.' in name else '.parquet'}" for name in names}


def tables(*names: str) -> dict[str, str]:
    """Outputs that users read as CSV, each with a twin in work/ for later steps."""
    return {**work(*names), **{f"{name}_csv": f"{{out}}tables/{name}.csv" for name in names}}


def within(out: str, paths: dict[str, str]) -> dict[str, str]:
    """The paths for one analysis, as an input function must give them."""
    return {key: path.replace("{out}", out) for key, path in paths.items()}


def _slice(values: dict[str, Any], key: str) -> dict[str, Any]:
    head, _, rest = key.partition(".")
    return {head: _slice(values[head], rest) if rest else values[head]}


class Wiring:
    def __init__(self, studies: list[Study]) -> None:
        self.studies = studies
        self._by_folder = {out: study for study in studies for out in (study.out, *study.targets)}

    def __getitem__(self, out: str) -> Study:
        return self._by_folder[out]

    @property
    def analyses(self) -> list[str]:
        return [out for study in self.studies for out in study.targets]

    @property
    def analysis_pattern(self) -> str:
        return any_of(self.analyses)

    def folders(self, is_wanted: Callable[[Settings], bool]) -> list[str]:
        """The folders, of analyses or of whole studies, whose settings pass a test."""
        return [out for out, study in self._by_folder.items() if is_wanted(study.settings)]

    def step(
        self, name: str, *keys: str, extra: Extra | None = None, modules: Callable[[Wildcards], str] | None = None
    ) -> dict[str, Callable[..., str]]:
        """A rule's params: `name` is a module of castwise.steps, and `keys` the settings that it may read.

        Snakemake reruns a job when `task` changes, so that holds settings and a hash of the code, but no path.
        """

        def task(wildcards: Wildcards) -> str:
            values = self[wildcards.out].values
            settings = reduce(merge, [{}, *(_slice(values, key) for key in keys)])
            code = code_hash(f"castwise.steps.{name}", *([modules(wildcards)] if modules else []))
            options = extra(wildcards) if extra else {}
            return json.dumps({"step": name, "settings": settings, "options": options, "code": code})

        def files(wildcards: Wildcards, input: Any, output: Any, threads: int) -> str:
            study = self[wildcards.out]
            place: dict[str, Any] = {"root": study.out, "table": str(study.table), "wildcards": dict(wildcards.items())}
            place |= {"database": study.database and str(study.database), "threads": threads}
            return json.dumps({**place, "input": dict(input.items()), "output": dict(output.items())})

        return {"task": task, "files": files}

    def sized(self, minutes: float | Callable[[Wildcards], float] = 1, copies: int = 8) -> dict[str, Any]:
        """A rule's resources, for a job that holds this many copies of the table. They double on a retry."""

        def cells(wildcards: Wildcards) -> float:
            table = self[wildcards.out].table
            return table.stat().st_size / BYTES_PER_CELL.get(table.suffix.lower(), 2)

        def memory(wildcards: Wildcards, attempt: int) -> int:
            return math.ceil((1_000 + cells(wildcards) * 8e-6 * copies) * 2 ** (attempt - 1))

        def runtime(wildcards: Wildcards, attempt: int) -> int:
            expected = minutes(wildcards) if callable(minutes) else minutes * (1 + cells(wildcards) / 5e6)
            return math.ceil((2 + 3 * expected) * 2 ** (attempt - 1))

        return {"mem_mb": memory, "runtime": runtime}


def any_of(names: Any) -> str:
    """A wildcard constraint."""
    return f"(?:{'|'.join(map(re.escape, names))})" if names else "(?!)"


def read_json(path: str) -> Any:
    return json.loads(Path(path).read_bytes())
