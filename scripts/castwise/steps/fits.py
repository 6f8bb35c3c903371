"""Reads what the fit jobs wrote."""

from collections import defaultdict

import pandas as pd

from castwise.models.catalogue import CATALOGUE
from castwise.models.choosing import Policy
from castwise.models.procedure import FoldResult, Members
from castwise.models.space import Params
from castwise.models.tuning import median_params
from castwise.steps.job import Job
from castwise.steps.learning import Data, read_folds
from castwise.validation.folds import FINAL
from castwise.validation.scoring import as_array


def read_results(job: Job, data: Data) -> dict[tuple[str, str], FoldResult]:
    """By fold and oversampling method."""
    sides: dict[tuple[str, str], dict[str, Members]] = defaultdict(lambda: defaultdict(dict))
    for frame in job.read_each("predictions"):
        for (fold, method, side, model), rows in frame.groupby(["fold", "method", "side", "model"], sort=False):
            sides[fold, method][side][model] = as_array(rows)
    folds = read_folds(job)
    return {key: FoldResult(data.problem.task, folds[key[0]], data.y, dict(found)) for key, found in sides.items()}


def read_params(job: Job) -> dict[str, dict[str, Params]]:
    """By model and fold."""
    params: dict[str, dict[str, Params]] = defaultdict(dict)
    for search in job.read_each("searches"):
        params[search["model"]] |= {fold: found["params"] for fold, found in search["folds"].items()}
    return params


def median_of_folds(model: str, by_fold: dict[str, Params]) -> Params:
    return median_params(model, [params for fold, params in by_fold.items() if fold.isdigit()])


def read_model_settings(job: Job) -> pd.DataFrame:
    described = [
        (model, name, str(value), str(by_fold[FINAL].get(name, value)))
        for model, by_fold in read_params(job).items()
        for name, value in {**CATALOGUE[model].defaults, **median_of_folds(model, by_fold)}.items()
    ]
    return pd.DataFrame(described, columns=["model", "setting", "median_of_folds", "all_rows"])


def read_trials(job: Job) -> pd.DataFrame:
    trials = [
        {"model": search["model"], "fold": fold, "trial": number, "score": trial["score"], **trial["params"]}
        for search in job.read_each("searches")
        for fold, found in search["folds"].items()
        for number, trial in enumerate(found["trials"], start=1)
    ]
    return pd.DataFrame(trials) if trials else pd.DataFrame(columns=["model", "fold", "trial", "score"])


def read_policy(job: Job, oversampling: str) -> Policy:
    """Needs the rule to pass POLICY as settings."""
    settings = job.settings
    return Policy(settings.combine, settings.tuning.objective, settings.decision, oversampling != "none", settings.seed)
