"""Which few columns are enough. The search is given one fold's training rows, so the fold's test rows can judge it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from castwise.models.fitting import Problem, TrainingSet
from castwise.models.space import Params
from castwise.samples import turns_in_class
from castwise.settings import Subsets
from castwise.validation.folds import Splitter
from castwise.validation.metrics import Outcome, objective_for, score_all

Subset = tuple[int, ...]  # positions of features, in order
Scores = dict[Subset, dict[str, float]]

MOST_ROWS = 1_000
MOST_CELLS = 200_000
HOLDOUT_SHARE = 0.2
IMPORTANCE_TREES = 200
MOST_TRIED = 40  # columns at each split of those trees, which otherwise try half


def sizes_for(features: int, settings: Subsets) -> range:
    largest = min(settings.max_size, features)
    return range(min(settings.min_size, largest), largest + 1)


def count_subsets(features: int, settings: Subsets) -> int:
    return sum(math.comb(features, size) for size in sizes_for(features, settings))


def fitted_rows(features: int) -> int:
    """The most training rows behind a held-out score: the same for every subset, so that scores compare."""
    return max(MOST_ROWS, MOST_CELLS // features)


def curve_sizes(features: int, settings: Subsets) -> list[int]:
    """The numbers of top features to score: each up to the largest subset, then doubling up to all."""
    doubled = (settings.max_size * 2**step for step in range(features.bit_length() + 1))
    return sorted({min(size, features) for size in (*range(1, settings.max_size), *doubled)})


@dataclass(frozen=True)
class SubsetSearch:
    problem: Problem
    X: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    settings: Subsets
    params: Params  # of the model that scores a subset

    @cached_property
    def _shuffled(self) -> np.ndarray:
        return np.random.default_rng(self.problem.seed).permutation(len(self.y))

    @cached_property
    def _sample(self) -> np.ndarray:
        """Rows of a large table, taken from each class in turn so that a rare one is not lost."""
        rows = self._shuffled
        if self.problem.task.is_classification:
            rows = rows[np.argsort(turns_in_class(self.y[rows]), kind="stable")]
        return np.sort(rows[:MOST_ROWS])

    @cached_property
    def _holdouts(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Every subset meets the same hold-outs of whole groups."""
        rows = self._sample
        splitter = Splitter(self.problem.task, self.y[rows], self.groups[rows], 0, self.problem.seed)
        return [(rows[fold.train], rows[fold.test]) for fold in splitter.holdouts(self.settings.repeats, HOLDOUT_SHARE)]

    def _training(self, subset: Subset, rows: np.ndarray) -> TrainingSet:
        schema = self.problem.schema.subset(self.problem.schema.names[position] for position in subset)
        problem = replace(self.problem, schema=schema, top_k=None, oversampling="none")
        return TrainingSet(problem, self.X[np.ix_(rows, np.array(subset))], self.y[rows])

    @property
    def everything(self) -> Subset:
        return tuple(range(self.X.shape[1]))

    @cached_property
    def importance(self) -> np.ndarray:
        """Each feature's share of a random forest's decrease in impurity."""
        forest: Params = {"n_estimators": IMPORTANCE_TREES, "max_features": min(0.5, MOST_TRIED / self.X.shape[1])}
        fitted = self._training(self.everything, self._sample).fit("random_forest", forest)
        shares = fitted.estimator.feature_importances_ if fitted.estimator else np.zeros(len(fitted.encoder.origin))
        return np.bincount(fitted.encoder.origin, shares, minlength=self.X.shape[1])

    def top(self, count: int) -> Subset:
        return tuple(sorted(np.argsort(-self.importance, kind="stable")[:count].tolist()))

    def predict(self, subset: Subset, X: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """Predictions for `X` from these features of the given training rows, by default all that are affordable."""
        rows = np.sort(self._shuffled[: fitted_rows(self.X.shape[1])]) if rows is None else rows
        training = self._training(subset, rows)
        return training.fit(self.settings.model, self.params, disposable=True).predict(X[:, subset])

    def score(self, subset: Subset) -> dict[str, float]:
        """Pooled over the hold-outs, since one alone may have too few rows for a steady R² or AUC."""
        predictions = np.vstack([self.predict(subset, self.X[test], train) for train, test in self._holdouts])
        y, task = np.concatenate([self.y[test] for _, test in self._holdouts]), self.problem.task
        return score_all(Outcome(task, y, predictions, task.decide(predictions)))

    def best(self, scores: Scores) -> Subset:
        """The lowest squared error; of equals, the fewest features."""
        error = objective_for(self.problem.task, None)
        return min(scores, key=lambda subset: (scores[subset][error], len(subset)))

    def _grow(self, sizes: range) -> Scores:
        """Adds the most useful feature at each step, from as many of the most important as the cap allows."""
        candidates = self.top(max(sizes[-1], self.settings.cap // sizes[-1]))
        found: Scores = {}
        kept: Subset = ()
        for size in range(1, sizes[-1] + 1):
            grown = [tuple(sorted((*kept, feature))) for feature in candidates if feature not in kept]
            scores = {subset: self.score(subset) for subset in grown}
            kept = self.best(scores)
            found |= scores if size in sizes else {}
        return found

    def search(self) -> Scores:
        """Every subset of the wanted sizes; or, if there are more than the cap, those on a greedy path."""
        sizes = sizes_for(len(self.everything), self.settings)
        if count_subsets(len(self.everything), self.settings) > self.settings.cap:
            return self._grow(sizes)
        return {subset: self.score(subset) for size in sizes for subset in combinations(self.everything, size)}
