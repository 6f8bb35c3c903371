"""The one fitting routine: inner folds, outer folds, stability refits and the final model all come through here.

A TrainingSet is given training rows and nothing else, so whatever it learns cannot have seen a test row.
"""

import inspect
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from castwise.errors import UserError
from castwise.models.catalogue import CATALOGUE
from castwise.models.encoding import Encoder
from castwise.models.family import Context, Family
from castwise.models.oversampling import OVERSAMPLERS, Rows, repeat_by_weight
from castwise.models.selection import mutual_information
from castwise.models.space import Params
from castwise.samples import sample, sample_labelled
from castwise.schema import Schema
from castwise.task import Task

ROWS_AT_ONCE = 10_000
# By name, so that no library is imported for its exception.
REFUSALS = ("InvalidParameterError", "XGBoostError", "LightGBMError", "CatBoostError")


@dataclass(frozen=True)
class Problem:
    """What is learnt from what. Matrices `X` are `schema.matrix(frame)`."""

    schema: Schema
    task: Task
    seed: int = 0
    top_k: int | None = None
    oversampling: str = "none"
    monotonic: dict[str, int] = field(default_factory=dict)  # feature -> 1 if it raises the target, -1 if it lowers it
    row_scale: float = 1.0  # multiplies each family's row limit


@dataclass(frozen=True)
class Fitted:
    model: str
    task: Task
    columns: np.ndarray  # the selected features
    encoder: Encoder
    estimator: Any  # None when the training rows leave nothing to learn
    classes: np.ndarray  # those present in training; the estimator knows them by position
    mean: np.ndarray  # the no-skill prediction
    scale: float = 1.0  # a regressor learns (y - mean) / scale
    odds: np.ndarray | None = None  # how much commoner each of `classes` is than in the sample that was learnt from

    def encode(self, X: np.ndarray) -> np.ndarray:
        return self.encoder.transform(X[:, self.columns])

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Predictions as the task describes them, (rows, width)."""
        if self.estimator is None or not len(X):
            return np.tile(self.mean, (len(X), 1))
        blocks = (self.encode(X[start : start + ROWS_AT_ONCE]) for start in range(0, len(X), ROWS_AT_ONCE))
        with warnings.catch_warnings(action="ignore"):
            return np.vstack([self._predict_encoded(block) for block in blocks])

    def _predict_encoded(self, encoded: np.ndarray) -> np.ndarray:
        if not self.task.is_classification:
            return self.mean + self.scale * self.estimator.predict(encoded)[:, None]
        probabilities = np.zeros((len(encoded), len(self.task.classes)))
        probabilities[:, self.classes] = _probabilities(self.estimator, encoded)
        if self.odds is not None:
            probabilities[:, self.classes] *= self.odds
            probabilities /= probabilities.sum(axis=1, keepdims=True)
        return probabilities[:, -self.task.width :]


def _probabilities(estimator: Any, encoded: np.ndarray) -> np.ndarray:
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(encoded)
    from scipy.special import softmax

    margins = estimator.decision_function(encoded)
    return softmax(margins if margins.ndim == 2 else np.column_stack([np.zeros(len(margins)), margins]), axis=1)


class TrainingSet:
    """Training rows. Selection, oversampling and encoding are done once and shared by every fit on them."""

    def __init__(self, problem: Problem, X: np.ndarray, y: np.ndarray, synthetic: Rows | None = None) -> None:
        self.problem, self.X, self.y, self.synthetic = problem, X, y, synthetic
        self._prepared: dict[tuple[str, str], tuple[Encoder, Rows]] = {}

    @cached_property
    def columns(self) -> np.ndarray:
        """Positions of the features that are used."""
        problem = self.problem
        if problem.top_k is None or problem.top_k >= self.X.shape[1]:
            return np.arange(self.X.shape[1])
        information = mutual_information(problem.schema, problem.task, self.X, self.y, problem.seed)
        return np.sort(np.argsort(-information, kind="stable")[: problem.top_k])

    @cached_property
    def schema(self) -> Schema:
        return self.problem.schema.subset(self.problem.schema.names[position] for position in self.columns)

    @cached_property
    def mean(self) -> np.ndarray:
        return self.problem.task.ideal(self.y).mean(axis=0)

    def _prepare(self, family: Family, oversampling: str) -> tuple[Encoder, Rows]:
        seed, classifies = self.problem.seed, self.problem.task.is_classification
        kept = sample_labelled(self.y, family.row_limit(self.problem.row_scale), seed, classifies)
        rows = Rows(self.X[np.ix_(kept, self.columns)], self.y[kept])
        encoder = Encoder(self.schema, family.inputs, rows.X, self.problem.monotonic)
        if oversampling == "ctgan" and self.synthetic is not None:
            extra = _balancing(self.synthetic.y, rows.y, seed)
            rows += Rows(self.synthetic.X[np.ix_(extra, self.columns)], self.synthetic.y[extra])
        elif classifies:
            rows = OVERSAMPLERS[oversampling](rows, self.schema, seed)
        return encoder, Rows(encoder.transform(rows.X), rows.y, rows.weights)

    def _directions(self, encoder: Encoder, width: int) -> tuple[int, ...]:
        if not self.problem.monotonic or self.problem.task.kind == "multiclass":
            return ()
        known = tuple(self.problem.monotonic.get(self.schema.names[position], 0) for position in encoder.origin)
        return known + (0,) * (width - len(known))

    def fit(
        self,
        model: str,
        params: Params,
        oversampling: str | None = None,
        disposable: bool = False,
        ranks_only: bool = False,
    ) -> Fitted:
        """Fits one model; `params` replace its defaults. See Context for the last two options."""
        family, task, key = CATALOGUE[model], self.problem.task, (model, oversampling or self.problem.oversampling)
        if key not in self._prepared:
            self._prepared[key] = self._prepare(family, key[1])
        encoder, rows = self._prepared[key]
        classes, counts, scale, odds = np.array([], dtype=int), np.array([0]), 1.0, None
        if task.is_classification:
            classes, labels, counts = np.unique(rows.y, return_inverse=True, return_counts=True)
            if key[1] == "none" and len(rows.y) < len(self.y):
                odds = np.bincount(self.y)[classes] / counts
        else:
            scale = float(rows.y.std()) or 1.0
            labels = (rows.y - self.mean) / scale
        estimator = None
        if np.ptp(labels) > 0 and (np.fmax.reduce(rows.X) > np.fmin.reduce(rows.X)).any():
            context = Context(
                len(classes),
                len(labels),
                int(counts.min()),
                self.problem.seed,
                encoder.categories,
                self._directions(encoder, rows.X.shape[1]),
                disposable,
                ranks_only,
            )
            estimator = _trained(model, params, context, Rows(rows.X, labels, rows.weights))
        return Fitted(model, task, self.columns, encoder, estimator, classes, self.mean, scale, odds)


def _balancing(synthetic: np.ndarray, real: np.ndarray, seed: int) -> np.ndarray:
    """Positions of the synthetic labels that bring each class of the real ones up to the largest."""
    counts = np.bincount(real)
    of_classes = (np.flatnonzero(synthetic == label) for label in range(len(counts)))
    pairs = zip(of_classes, counts.max() - counts, strict=True)
    return np.concatenate([rows[sample(len(rows), lacking, seed)] for rows, lacking in pairs])


def _trained(model: str, params: Params, context: Context, rows: Rows) -> Any:
    """None where the rows give this family nothing to learn, as when a class's rows are all alike."""
    family = CATALOGUE[model]
    try:
        return _train(family.build({**family.defaults, **params}, context), rows)
    except Exception as error:
        if isinstance(error, np.linalg.LinAlgError) or "worse than random" in str(error):
            return None
        if params and type(error).__name__ in REFUSALS:
            reason = str(error).partition("\n")[0]
            raise UserError(f"{family.label} refuses a setting. Check model_settings.{model}: {reason}") from None
        raise


def _train(estimator: Any, rows: Rows) -> Any:
    # Searches visit settings that do not converge; their scores say so well enough.
    with warnings.catch_warnings(action="ignore"):
        if rows.weights is None:
            return estimator.fit(rows.X, rows.y)
        if "sample_weight" in inspect.signature(estimator.fit).parameters:
            return estimator.fit(rows.X, rows.y, sample_weight=rows.weights)
        repeated = repeat_by_weight(rows)
        return estimator.fit(repeated.X, repeated.y)
