"""Seeded samples of a large table's rows."""

import numpy as np
import pandas as pd

RARE_SHARE = 0.25  # of an even share of the sample: what each class gets at least, if it has that many rows


def sample(total: int, count: int, seed: int) -> np.ndarray:
    """Positions, in order. A smaller sample is part of a larger one."""
    return np.sort(np.random.default_rng(seed).permutation(total)[:count])


def turns_in_class(y: np.ndarray) -> np.ndarray:
    """For each row, how many of its class come before it."""
    return pd.Series(y).groupby(y).cumcount().to_numpy()


def sample_labelled(y: np.ndarray, count: int, seed: int, is_classification: bool) -> np.ndarray:
    """As `sample`, but a class that it would leave with few rows is topped up."""
    if not is_classification or count >= len(y):
        return sample(len(y), count, seed)
    shuffled = np.random.default_rng(seed).permutation(len(y))
    is_reserved = turns_in_class(y[shuffled]) < RARE_SHARE * count / len(np.unique(y))
    return np.sort(shuffled[np.argsort(~is_reserved, kind="stable")[:count]])
