"""Tunes and fits one model on a batch of folds."""

import json
from pathlib import Path

import pandas as pd

from castwise.fingerprint import file_hash, text_hash
from castwise.models.tuning import FoldFitter
from castwise.settings import ModelSettings
from castwise.steps.job import Job
from castwise.steps.journal import Journal
from castwise.steps.learning import read_data, read_folds, read_synthetic
from castwise.validation.scoring import as_frame


def _journal(job: Job) -> Journal:
    """Named after all that a trial's score depends on."""
    hashes = [file_hash(Path(path)) for path in job.inputs.values() if isinstance(path, str)]
    name = text_hash(job.code, json.dumps([job.values, job.options, job.wildcards]), *hashes)
    return Journal(job.study.state / "trials" / f"{name}.jsonl")


def run(job: Job) -> None:
    model, data, folds, journal = job.wildcards["model"], read_data(job), read_folds(job), _journal(job)
    problem, overrides = data.problem, ModelSettings.model_validate(job.options["overrides"])
    compared = job.settings.oversampling.compare if problem.task.is_classification else []
    if journal:
        print(f"Resuming after {len(journal)} saved trials.")
    frames, searches = [], {}
    for name in job.options["folds"]:
        fitter = FoldFitter(problem, folds[name], data.X, data.y, read_synthetic(job, name))
        params, trials = fitter.tune(model, job.settings.tuning, overrides, journal)
        searches[name] = {"params": params, "trials": trials}
        for method in dict.fromkeys([problem.oversampling, *(compared if folds[name].is_own else [])]):
            for side, predictions in fitter.predict(model, params, method).items():
                frames.append(as_frame(predictions).assign(model=model, fold=name, method=method, side=side))
    job.write(predictions=pd.concat(frames), search={"model": model, "folds": searches})
    journal.path.unlink(missing_ok=True)
