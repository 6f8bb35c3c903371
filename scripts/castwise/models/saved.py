"""The model folder. Its recipe and training rows are the model; the pickle only saves refitting it."""

import contextlib
import hmac
import pickle
import platform
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from castwise import files
from castwise.errors import UserError
from castwise.fingerprint import code_hash, library_versions
from castwise.models.ensemble import Ensemble, Recipe
from castwise.models.fitting import Problem, TrainingSet
from castwise.models.oversampling import Rows
from castwise.schema import Schema
from castwise.task import Task

FORMAT = 2  # format 1 lacks `problem.row_scale`, whose default holds for it
SIGNATURE_BYTES = 32


@dataclass(frozen=True)
class SavedModel:
    problem: Problem
    recipe: Recipe
    schema: Schema  # of every feature; the problem's has those that the model uses
    settings: dict[str, Any]
    features: pd.DataFrame
    rows: pd.DataFrame  # label, alloy and group; and, where a row was predicted out of fold, fold, error, disagreement
    synthetic: pd.DataFrame  # rows that a generator added, if any

    @cached_property
    def X(self) -> np.ndarray:
        return self.problem.schema.matrix(self.features)

    def fit(self) -> Ensemble:
        synthetic = Rows.from_frame(self.synthetic) if len(self.synthetic) else None
        return self.recipe.fit(TrainingSet(self.problem, self.X, self.rows["label"].to_numpy(), synthetic))

    def write(self, path_of: Callable[[str], Path]) -> None:
        """`path_of` gives the place of `manifest`, `features`, `rows`, `synthetic` and `fitted`."""
        described = {name: getattr(self, name) for name in ("problem", "recipe", "schema", "settings")}
        files.write(path_of("manifest"), {"format": FORMAT, "versions": library_versions(), **described})
        for name in ("features", "rows", "synthetic"):
            files.write(path_of(name), getattr(self, name))
        fitted = pickle.dumps(self.fit())
        path_of("fitted").write_bytes(_signature(fitted, path_of("manifest")) + fitted)


def read_saved(folder: Path) -> SavedModel:
    try:
        saved = files.read(folder / "manifest.json")
        if saved["format"] > FORMAT:
            raise UserError(f"'{folder}' was saved by a newer castwise (format {saved['format']}). Upgrade castwise.")
        frames = [files.read(folder / f"{name}.parquet") for name in ("features", "rows", "synthetic")]
        parts = {
            "schema": Schema.from_json(saved["problem"]["schema"]),
            "task": Task.from_json(saved["problem"]["task"]),
        }
        problem, recipe = Problem(**{**saved["problem"], **parts}), Recipe.from_json(saved["recipe"])
        return SavedModel(problem, recipe, Schema.from_json(saved["schema"]), saved["settings"], *frames)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"The model in '{folder}' is damaged ({error}). Run the study again.") from None


def read_fitted(folder: Path) -> Ensemble | None:
    """The pickle, only if this user made it with this code and these libraries, since loading one runs code."""
    path = folder / "fitted.pickle"
    content = path.read_bytes() if path.exists() else b""
    signature, fitted = content[:SIGNATURE_BYTES], content[SIGNATURE_BYTES:]
    return (
        pickle.loads(fitted) if hmac.compare_digest(signature, _signature(fitted, folder / "manifest.json")) else None
    )


def read_or_refit(folder: Path, saved: SavedModel) -> Ensemble:
    return read_fitted(folder) or saved.fit()


def _signature(fitted: bytes, manifest: Path) -> bytes:
    setting = f"{library_versions()} {platform.machine()} {code_hash('castwise.models.ensemble')}".encode()
    return hmac.digest(_user_key() + setting + manifest.read_bytes(), fitted, "sha256")


def _user_key() -> bytes:
    """A secret in the user's cache. Where none can be kept, no signature matches and models are refitted."""
    path = Path.home() / ".cache" / "castwise" / "key"
    with contextlib.suppress(OSError):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
            path.write_bytes(secrets.token_bytes(SIGNATURE_BYTES))
        if key := path.read_bytes():
            return key
    return secrets.token_bytes(SIGNATURE_BYTES)
