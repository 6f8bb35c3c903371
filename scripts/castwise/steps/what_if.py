"""Predicts, with the saved model, everything that the report's what-if panel can show."""

from pathlib import Path

from castwise.advise.predictor import Predictor
from castwise.advise.what_if import panel
from castwise.models.saved import read_or_refit, read_saved
from castwise.steps.job import Job


def run(job: Job) -> None:
    folder = Path(job.inputs["manifest"]).parent
    saved = read_saved(folder)
    predictor = Predictor(saved, read_or_refit(folder, saved))
    drivers, row_numbers = list(job.read("drivers")["feature"]), job.read("row_numbers")["row"].to_numpy()
    job.write(what_if=panel(predictor, drivers, row_numbers))
