"""Reads what the steps that explain have in common."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from castwise.explain.explanation import with_weighted_members
from castwise.explain.shapley import without_idle_members
from castwise.models.ensemble import Ensemble, Recipe
from castwise.models.saved import SavedModel, read_fitted, read_saved
from castwise.steps.job import Job


def read_explained(job: Job) -> tuple[SavedModel, Ensemble]:
    """The model to explain and its fit on all rows, which is the saved one if they are the same model."""
    folder, recipe = Path(job.inputs["manifest"]).parent, Recipe.from_json(job.read("explained"))
    saved = read_saved(folder)
    model = replace(saved, recipe=with_weighted_members(recipe))
    fitted = read_fitted(folder) if model.recipe == with_weighted_members(saved.recipe) else None
    return model, without_idle_members(fitted or model.fit())


def with_file_rows(job: Job, table: pd.DataFrame) -> pd.DataFrame:
    """Numbers the rows as the user's file does."""
    return table.assign(row=job.read("row_numbers")["row"].to_numpy()[table["row"].to_numpy(dtype=int)])
