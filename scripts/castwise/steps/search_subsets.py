"""Ranks and searches the features on one fold's training side, then predicts its test rows with what was found."""

import pandas as pd

from castwise.errors import UserError
from castwise.models.catalogue import models_for
from castwise.models.subsets import SubsetSearch, curve_sizes
from castwise.settings import ModelSettings
from castwise.steps.job import Job
from castwise.steps.learning import read_data, read_folds
from castwise.validation.bootstrap import NO_SKILL
from castwise.validation.scoring import as_frame


def run(job: Job) -> None:
    data, fold, settings = read_data(job), read_folds(job)[job.wildcards["fold"]], job.settings.subsets
    task, names, train = data.problem.task, data.problem.schema.names, fold.train
    if settings.model not in models_for([settings.model], task.is_classification):
        raise UserError(f"subsets.model: {settings.model} cannot predict '{task.target}'. Use random_forest.")
    params, groups = ModelSettings.model_validate(job.options["overrides"]).fixed, job.read("units")["group"].to_numpy()
    search = SubsetSearch(data.problem, data.X[train], data.y[train], groups[train], settings, params)
    scores = search.search()
    tried = {"winner": search.best(scores)} | {
        str(size): search.top(size) for size in curve_sizes(len(names), settings)
    }
    predictions = {NO_SKILL: task.no_skill(search.y, len(fold.test))}
    if fold.is_own:
        predictions |= {name: search.predict(subset, data.X[fold.test]) for name, subset in tried.items()}
    job.write(
        predictions=pd.concat(
            as_frame(values).assign(model=name, row=fold.test, decision=task.decide(values).astype(float))
            for name, values in predictions.items()
        ),
        search={
            "fold": fold.name,
            "importance": dict(zip(names, search.importance, strict=True)),
            "chosen": {name: [names[position] for position in subset] for name, subset in tried.items()},
            "scores": [{"features": [names[at] for at in subset], **found} for subset, found in scores.items()],
        },
    )
