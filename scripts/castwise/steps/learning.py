"""Reads what the steps that learn from labels have in common."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from castwise import files
from castwise.data.names import matching_columns
from castwise.models.fitting import Problem
from castwise.models.oversampling import Rows
from castwise.schema import Schema
from castwise.steps.job import Job
from castwise.task import Task
from castwise.validation.folds import Fold


@dataclass(frozen=True)
class Data:
    problem: Problem
    features: pd.DataFrame  # every feature, also those that the screen left out
    X: np.ndarray
    y: np.ndarray


def read_data(job: Job) -> Data:
    """Needs the rule to name DATA as inputs and pass PROBLEM as settings."""
    settings, features = job.settings, job.read("features")
    schema, task = Schema.from_json(job.read("used")), Task.from_json(job.read("task"))
    monotonic = {
        column: 1 if direction == "rises" else -1
        for name, direction in settings.monotonic.items()
        for column in matching_columns(name, schema.numbers)
    }
    oversampling = settings.oversampling.method if task.is_classification else "none"
    problem = Problem(
        schema, task, settings.seed, settings.most_features, oversampling, monotonic, settings.sampling.row_scale
    )
    return Data(problem, features, schema.matrix(features), job.read("labels")["label"].to_numpy())


def read_folds(job: Job) -> dict[str, Fold]:
    return {name: Fold(name, roles.to_numpy()) for name, roles in job.read("roles").items()}


def read_synthetic(job: Job, fold: str) -> Rows | None:
    """The rows that a generator made from this fold's training side, if the rule names them."""
    paths = [path for path in map(Path, job.inputs.get("synthetic", [])) if path.stem == fold]
    return Rows.from_frame(files.read(paths[0])) if paths else None
