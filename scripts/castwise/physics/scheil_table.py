"""Solidification columns for a table. Each distinct composition is computed once, in parallel, and kept."""

import json
import os
import warnings
from collections import defaultdict
from contextlib import AbstractContextManager, nullcontext, suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from castwise.data.names import named_rows
from castwise.finding import Finding
from castwise.fingerprint import code_hash, text_hash
from castwise.physics.gibbs import SolidificationError, System
from castwise.physics.scheil import COLUMNS, Database, solidify_in, solutes_of

ALLOYS_PER_WORKER = 4  # fewer do not repay a new process's imports
ALLOYS_PER_MINUTE = 200  # on one core
LONG_MINUTES = 3


def solidify_table(
    compositions: pd.DataFrame, cache: Path | None = None, database: Path | None = None, workers: int = 1
) -> tuple[pd.DataFrame, list[Finding]]:
    """COLUMNS for each row of wt% by element symbol, on the same index. Findings name rows by that index.

    Results are kept in `cache`, by default in the user's cache folder.
    """
    tdb = Database(database)
    distinct, alloy_of_row = np.unique(compositions.to_numpy(dtype=float), axis=0, return_inverse=True)
    with _writable(cache or Path.home() / ".cache" / "castwise" / "scheil") as folder:
        outcomes = _outcomes(pd.DataFrame(distinct, columns=compositions.columns), Path(folder), tdb, workers)
    table = pd.DataFrame(outcomes, columns=[*COLUMNS, "failure"]).iloc[alloy_of_row].set_axis(compositions.index)
    return table[COLUMNS].astype(float), _findings(table["failure"].dropna())


def _writable(folder: Path) -> AbstractContextManager[Path | str]:
    """Where nothing can be kept, as in a read-only container, the results last for this call only."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return nullcontext(folder) if os.access(folder, os.W_OK) else TemporaryDirectory()


def _outcomes(compositions: pd.DataFrame, cache: Path, tdb: Database, workers: int) -> list[dict[str, Any]]:
    fingerprint = _fingerprint(tdb)
    outcomes: dict[int, dict[str, Any]] = {}
    files, missing = {}, {}
    for position, row in enumerate(compositions.to_numpy()):
        try:
            solutes = solutes_of(dict(zip(compositions.columns, row, strict=True)))
        except SolidificationError as error:
            outcomes[position] = {"failure": str(error)}
            continue
        files[position] = cache / f"{sha256(json.dumps([fingerprint, solutes]).encode()).hexdigest()}.json"
        if not files[position].exists():
            missing[files[position]] = solutes
    if missing:
        _compute(missing, tdb, workers)
    outcomes |= {position: json.loads(file.read_text(encoding="utf-8")) for position, file in files.items()}
    return [outcomes[position] for position in range(len(compositions))]


def _fingerprint(tdb: Database) -> list[str]:
    """All that a result depends on, apart from the composition."""
    return [text_hash(tdb.text), version("pycalphad"), code_hash(__name__)]


def _compute(alloys: dict[Path, dict[str, float]], tdb: Database, workers: int) -> None:
    system = tdb.system(set().union(*alloys.values()))
    processes = max(1, min(workers, len(alloys) // ALLOYS_PER_WORKER))
    if (minutes := len(alloys) / ALLOYS_PER_MINUTE / processes) >= LONG_MINUTES:
        message = f"{len(alloys):,} different alloys take about {minutes:,.0f} minutes. If stopped, they resume."
        warnings.warn(f"{message} Rounded analyses share more results.", stacklevel=1)
    jobs = (delayed(_compute_and_keep)(system, solutes, file) for file, solutes in alloys.items())
    Parallel(processes, max_nbytes=None)(jobs)


def _compute_and_keep(system: System, solutes: dict[str, float], file: Path) -> None:
    result = solidify_in(system, solutes)
    outcome = {"failure": result.failure} if result.failure else {name: getattr(result, name) for name in COLUMNS}
    # Renamed into place, so that an interrupted or concurrent run never leaves half a file.
    draft = file.with_suffix(f".{uuid4().hex}.tmp")
    draft.write_text(json.dumps({"solutes": solutes, **outcome}), encoding="utf-8")
    draft.replace(file)


def _findings(failures: pd.Series) -> list[Finding]:
    rows_by_reason: dict[str, list[int]] = defaultdict(list)
    for row, reason in failures.items():
        rows_by_reason[reason].append(row)
    return [
        Finding("scheil_failed", f"No solidification values for {named_rows(rows)}: {reason}.", list(COLUMNS))
        for reason, rows in rows_by_reason.items()
    ]
