"""Ranks from 1. pandas takes several times as long, and scipy is too heavy an import for light jobs."""

import numpy as np


def ranks(values: np.ndarray) -> np.ndarray:
    """Ties share their mean rank."""
    _, position, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[position]
