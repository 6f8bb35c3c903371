"""Mutual information between each feature and the target, from counts in bins of equal size.

On a few hundred rows this is steadier than the nearest-neighbour estimate, and it takes blanks and categories alike.
"""

import numpy as np

from castwise.ranks import ranks
from castwise.samples import sample_labelled
from castwise.schema import Schema
from castwise.task import Task

MOST_ROWS = 10_000
MOST_BINS = 12
SHUFFLES = 8


def _bins(column: np.ndarray, is_category: bool) -> np.ndarray:
    """Whole numbers from 0, which stands for a blank. Equal values share the bin of their middle rank."""
    is_known, bins = ~np.isnan(column), np.zeros(len(column), dtype=int)
    if is_category:
        bins[is_known] = 1 + column[is_known]
    else:
        count = np.clip(int(len(column) ** (1 / 3)), 2, MOST_BINS)
        bins[is_known] = 1 + (ranks(column[is_known]) - 0.5) / is_known.sum() * count
    return bins


def _entropy(codes: np.ndarray) -> float:
    counts = np.bincount(codes)
    shares = counts[counts > 0] / len(codes)
    return float(-shares @ np.log(shares))


def mutual_information(schema: Schema, task: Task, X: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    """In nats, (features,), less what shuffled labels give: noise scores about 0, however many levels it has."""
    random, rows = np.random.default_rng(seed), sample_labelled(y, MOST_ROWS, seed, task.is_classification)
    kinds = (feature.kind == "category" for feature in schema.features)
    columns, labels = np.array(list(map(_bins, X[rows].T, kinds))), _bins(y[rows], task.is_classification)
    versions = [labels, *(random.permutation(labels) for _ in range(SHUFFLES))]
    # I(X; Y) = H(X) + H(Y) - H(X, Y), and a shuffle changes only the last.
    joint = np.array([[_entropy(cells + version) for version in versions] for cells in columns * (labels.max() + 1)])
    return joint[:, 1:].mean(axis=1) - joint[:, 0]
