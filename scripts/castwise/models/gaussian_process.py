"""A Gaussian process with a Laplace kernel and a learnt relevance for each column.

The kernel, amplitude * exp(-sum(relevance * |difference|)), is close to additive while relevances are small, and
follows steps and kinks. Its gradient is one matrix product; scikit-learn's builds a matrix for each column.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist, pdist, squareform

from castwise.models.trend import Smooth
from castwise.samples import sample

MOST_COLUMNS = 64
TUNING_ROWS = 800
LIKELIHOOD_CALLS = 20
USUAL_NOISE = 0.05
SMALLEST_NOISE = 1e-4
VARIANCE_PRIOR = 2.0  # the standard deviation of the logarithms of amplitude and noise


def pair_differences(X: np.ndarray) -> np.ndarray:
    """(columns, pairs of rows)."""
    return np.array([pdist(column[:, None], "cityblock").astype(np.float32) for column in X.T])


def negative_log_likelihood(logs: np.ndarray, differences: np.ndarray, targets: np.ndarray) -> tuple[float, np.ndarray]:
    """Per target, with its gradient. `logs` are those of each relevance, the amplitude and the noise."""
    relevances, (amplitude, noise) = np.exp(logs[:-2]), np.exp(logs[-2:])
    pairs = amplitude * np.exp(-(relevances.astype(np.float32) @ differences).astype(float))
    covariance = squareform(pairs)
    np.fill_diagonal(covariance, amplitude + noise + SMALLEST_NOISE)
    factor, _ = cho_factor(covariance, lower=True)
    dual = cho_solve((factor, True), targets)
    value = (targets * dual).sum() / targets.shape[1] / 2 + np.log(factor.diagonal()).sum()
    # Only the upper triangle of this is right, and only that is read.
    surprise = dual @ dual.T / targets.shape[1] - lapack.dpotri(factor, lower=True)[0].T
    by_pair, by_diagonal = squareform(surprise, checks=False) * pairs, surprise.trace() / 2
    by_relevance = differences @ by_pair.astype(np.float32) * relevances
    return value, np.append(by_relevance, [-by_pair.sum() - by_diagonal * amplitude, -by_diagonal * noise])


def _most_probable(X: np.ndarray, targets: np.ndarray, relevance_prior: float) -> np.ndarray:
    """Relevances, amplitude and noise. Log-normal priors keep a few rows from ruling any column in or out."""
    differences = pair_differences(X)
    usual_relevance = 0.6 / (differences.sum(axis=0).mean() or 1.0)
    usual = np.log(np.append(np.full(X.shape[1], usual_relevance), [1.0, USUAL_NOISE]))
    precision = np.append(np.full(X.shape[1], relevance_prior), [VARIANCE_PRIOR] * 2) ** -2.0

    def loss(shifts: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = negative_log_likelihood(usual + shifts, differences, targets)
        return value + precision @ shifts**2 / 2, gradient + precision * shifts

    options = {"maxfun": LIKELIHOOD_CALLS, "ftol": 1e-4}
    return np.exp(usual + minimize(loss, 0 * usual, jac=True, bounds=[(-7, 4)] * len(usual), options=options).x)


class LaplaceProcess(Smooth):
    def _learn_rest(self, free: np.ndarray, residuals: np.ndarray, weights: np.ndarray) -> None:
        association = np.linalg.norm(free.T @ residuals, axis=1) / free.std(axis=0)
        self.columns = np.argsort(-association, kind="stable")[:MOST_COLUMNS]
        X, kept = free[:, self.columns], sample(len(free), TUNING_ROWS, self.context.seed)
        found = _most_probable(X[kept], residuals[kept], self.params["relevance_prior"])
        self.relevances, (self.amplitude, noise) = found[:-2], found[-2:]
        self.rows = np.ascontiguousarray(X * self.relevances)
        covariance = self._covariance(free) + np.diag(noise / weights + SMALLEST_NOISE)
        self.dual = cho_solve(cho_factor(covariance), residuals)

    def _covariance(self, free: np.ndarray) -> np.ndarray:
        distances = cdist(np.ascontiguousarray(free[:, self.columns] * self.relevances), self.rows, "cityblock")
        return np.exp(np.subtract(np.log(self.amplitude), distances, out=distances), out=distances)

    def _estimate_rest(self, free: np.ndarray) -> np.ndarray:
        return self._covariance(free) @ self.dual
