"""One model on one outer fold: tune on the inner folds, then predict the inner and the test rows."""

import json
from collections.abc import MutableMapping
from dataclasses import dataclass, replace

import numpy as np

from castwise.models.catalogue import CATALOGUE
from castwise.models.fitting import Problem, TrainingSet
from castwise.models.oversampling import Rows
from castwise.models.space import Params, Range
from castwise.models.tuners import TUNERS
from castwise.samples import sample_labelled
from castwise.settings import ModelSettings, Tuning
from castwise.validation.folds import Fold
from castwise.validation.metrics import METRICS, Outcome, objective_for, score

InnerFold = tuple[TrainingSet, np.ndarray, np.ndarray]  # with the validation rows' X and y


@dataclass(frozen=True)
class Trial:
    params: Params
    score: float


def search_space(model: str, overrides: ModelSettings) -> dict[str, Range]:
    space = dict(CATALOGUE[model].space)
    for name, (low, high) in overrides.space.items():
        space[name] = replace(space[name], low=space[name].cast(low), high=space[name].cast(high))
    return {name: span for name, span in space.items() if name not in overrides.fixed}


class FoldFitter:
    """Holds the labels of the fold's training side only."""

    def __init__(
        self, problem: Problem, fold: Fold, X: np.ndarray, y: np.ndarray, synthetic: Rows | None = None
    ) -> None:
        self.problem, self.fold, self.X = problem, fold, X
        self.outer = TrainingSet(problem, X[fold.train], y[fold.train], synthetic)
        self.inner = self._split(fold.inner_rows)

    def _split(self, rows: np.ndarray) -> list[InnerFold]:
        """The inner folds, cut down to these rows. They get no synthetic rows, whose generator has seen them all."""
        found = []
        for train, valid in self.fold.inner:
            train, valid = np.intersect1d(train, rows), np.intersect1d(valid, rows)
            if len(train) and len(valid):
                training = TrainingSet(self.problem, self.X[train], self._labels(train))
                found.append((training, self.X[valid], self._labels(valid)))
        return found

    def _labels(self, rows: np.ndarray) -> np.ndarray:
        return self.outer.y[np.searchsorted(self.fold.train, rows)]

    def _for_trials(self, most_rows: int) -> list[InnerFold]:
        rows, problem = self.fold.inner_rows, self.problem
        if len(rows) <= most_rows:
            return self.inner
        kept = sample_labelled(self._labels(rows), most_rows, problem.seed, problem.task.is_classification)
        return self._split(rows[kept])

    def _inner_score(self, inner: list[InnerFold], model: str, params: Params, objective: str) -> float:
        task, scores = self.problem.task, []
        ranks_only = METRICS[task.kind][objective].ranks_only
        for training, X, y in inner:
            predictions = training.fit(model, params, disposable=True, ranks_only=ranks_only).predict(X)
            balanced = self.problem.oversampling != "none" or objective != "macro_recall"
            decisions = task.decide(predictions, 0.5 if balanced else float(training.mean[0]))
            scores.append(score(objective, Outcome(task, y, predictions, decisions)))
        defined = [value for value in scores if np.isfinite(value)]
        return float(np.mean(defined)) if defined else 0.0

    def tune(
        self, model: str, tuning: Tuning, overrides: ModelSettings, known: MutableMapping[str, float]
    ) -> tuple[Params, list[Trial]]:
        """The best settings, and every trial. Scores in `known` are reused, so a stopped search replays exactly."""
        space = search_space(model, overrides)
        budget = tuning.trials if overrides.trials is None else overrides.trials
        if not (budget and space and self.fold.is_tuned):
            return overrides.fixed, []
        objective = objective_for(self.problem.task, tuning.objective)
        sign = METRICS[self.problem.task.kind][objective].sign
        inner, trials = self._for_trials(tuning.rows), []

        def run_trial(proposed: Params) -> float:
            params = {**proposed, **overrides.fixed}
            key = json.dumps([self.fold.name, params], sort_keys=True)
            if key not in known:
                known[key] = self._inner_score(inner, model, params, objective)
            trials.append(Trial(params, known[key]))
            return sign * known[key]

        TUNERS[tuning.tuner](space, run_trial, tuning.model_copy(update={"trials": budget}), self.problem.seed)
        return max(trials, key=lambda trial: sign * trial.score).params, trials

    def predict(self, model: str, params: Params, oversampling: str) -> dict[str, np.ndarray]:
        """Predictions for the fold's `inner` (out of their inner folds), `test` and, if wanted, `train` rows."""
        found = {}
        if self.inner:
            fits = ((training.fit(model, params, oversampling, disposable=True), X) for training, X, _ in self.inner)
            found["inner"] = np.vstack([fitted.predict(X) for fitted, X in fits])
        if len(self.fold.test):
            fitted = self.outer.fit(model, params, oversampling, disposable=True)
            found["test"] = fitted.predict(self.X[self.fold.test])
            if self.fold.scores_train:
                found["train"] = fitted.predict(self.outer.X)
        return found


def median_params(model: str, tuned: list[Params]) -> Params:
    """Each searched setting's median over the folds."""
    space = CATALOGUE[model].space
    return {
        name: space[name].cast(float(np.median([float(params[name]) for params in tuned])))
        if name in space and any(params[name] != value for params in tuned)
        else value
        for name, value in tuned[0].items()
    }
