"""Each model's scores on both sides of the repeated hold-outs, and its predictions on the first."""

import numpy as np
import pandas as pd

from castwise.models.catalogue import CATALOGUE
from castwise.samples import sample
from castwise.steps.job import Job
from castwise.task import Task
from castwise.validation.scoring import fold_table

MOST_ROWS = 2_000


def _first_holdout(pooled: pd.DataFrame, task: Task, y: np.ndarray) -> pd.DataFrame:
    drawn = sample(len(y), MOST_ROWS, 0)
    is_wanted = (pooled["fold"] == pooled["fold"].iloc[0]) & pooled["model"].isin(list(CATALOGUE))
    rows = pooled[is_wanted & pooled["row"].isin(drawn)]
    actual, prediction = task.spell(y[rows["row"]]), task.spell(rows["decision"].to_numpy())
    return rows[["model", "side"]].assign(actual=actual, prediction=prediction)


def run(job: Job) -> None:
    pooled, task, y = job.read("pooled"), Task.from_json(job.read("task")), job.read("labels")["label"].to_numpy()
    pooled = pooled[pooled["scheme"] == "holdouts"]
    job.write(holdout_scores=fold_table(pooled, task, y), holdout_predictions=_first_holdout(pooled, task, y))
