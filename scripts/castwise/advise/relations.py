"""Relations between columns that hold in every training row, and so should in a planned one."""

import numpy as np

TIGHT = 0.02  # of a column's variance, which the other columns leave unexplained
MOST_COMPARED_ROWS = 1_000


def find_orderings(values: np.ndarray) -> np.ndarray:
    """At [a, b]: 1 if a < b in all rows, 0 if a <= b, and -1 if neither or if their ranges alone see to it."""
    compared = values[:: -(-len(values) // MOST_COMPARED_ROWS)]
    overlap = np.fmax.reduce(values)[:, None] > np.fmin.reduce(values)
    np.fill_diagonal(overlap, False)
    signs = np.reshape([np.sign(np.fmin.reduce(compared - column[:, None])) for column in compared.T], overlap.shape)
    return np.where(overlap & (signs >= 0), signs, -1)


def keeps_order(orderings: np.ndarray, values: np.ndarray) -> np.ndarray:
    is_kept = np.ones(len(values), dtype=bool)
    for column, signs in zip(values.T, orderings, strict=True):
        is_kept &= (np.sign(values[:, signs >= 0] - column[:, None]) >= signs[signs >= 0]).all(axis=1)
    return is_kept


def follow_from_others(values: np.ndarray) -> np.ndarray:
    """The columns that the others all but fix, such as a total and its parts."""
    spreads = values.std(axis=0)
    standard = (values - values.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
    correlations = standard.T @ standard / len(values) + 1e-6 * np.eye(len(spreads))
    return (np.linalg.inv(correlations).diagonal() > 1 / TIGHT) & (spreads > 0)
