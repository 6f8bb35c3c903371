"""The final model: the choice made on all rows, fitted to all rows."""

import pandas as pd

from castwise.advise.intervals import out_of_fold
from castwise.models.ensemble import Recipe
from castwise.models.saved import SavedModel
from castwise.schema import Schema
from castwise.steps.fits import read_params, read_policy, read_results
from castwise.steps.job import Job
from castwise.steps.learning import read_data, read_synthetic
from castwise.validation.folds import FINAL


def run(job: Job) -> None:
    data = read_data(job)
    problem = data.problem
    result = read_results(job, data)[FINAL, problem.oversampling]
    choice, tuned = result.choice(read_policy(job, problem.oversampling)), read_params(job)
    errors = out_of_fold(result, choice)
    synthetic = read_synthetic(job, FINAL)
    SavedModel(
        problem,
        Recipe({model: tuned[model][FINAL] for model in choice.weights}, choice),
        Schema.from_json(job.read("schema")),
        job.values,
        data.features,
        job.read("units")[["alloy", "group"]].assign(label=data.y, fold=result.fold.roles).join(errors),
        synthetic.to_frame() if synthetic else pd.DataFrame(),
    ).write(job.draft)
