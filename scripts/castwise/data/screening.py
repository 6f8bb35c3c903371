"""Correlated features: which of a pair is kept, and how much collinearity is left. Labels play no part."""

import numpy as np
import pandas as pd

from castwise.samples import sample
from castwise.schema import Schema

MOST_ROWS = 20_000
FEWEST_SHARED_ROWS = 8
SHARED_SHARE = 0.8


def correlations(numbers: pd.DataFrame) -> pd.DataFrame:
    """Pearson's r over the rows that each pair shares, as DataFrame.corr gives it but in four matrix products."""
    values = numbers.iloc[sample(len(numbers), MOST_ROWS, 0)]
    known = values.notna().to_numpy(dtype=float)
    centred = (values - values.mean()).fillna(0).to_numpy(dtype=float)
    shared, sums = known.T @ known, centred.T @ known
    with np.errstate(divide="ignore", invalid="ignore"):
        squares = (centred**2).T @ known - sums**2 / shared
        r = (centred.T @ centred - sums * sums.T / shared) / np.sqrt(squares * squares.T)
    is_defined = np.isfinite(r) & (shared >= min(FEWEST_SHARED_ROWS, len(values)))
    return pd.DataFrame(np.where(is_defined, r.clip(-1, 1), np.nan), numbers.columns, numbers.columns)


def redundant(numbers: pd.DataFrame, r: pd.DataFrame, limit: float, prefer: list[str]) -> dict[str, str]:
    """Each column to leave out, with the kept one that it repeats.

    Preferred columns win, then those with fewer blanks, then those further left.
    """
    known = numbers.notna()
    filled = known.sum()
    order = sorted(numbers, key=lambda name: (prefer.index(name) if name in prefer else len(prefer), -filled[name]))
    strength, is_kept, twins = r.abs(), pd.Series(False, index=r.index), {}
    for name in order:
        rivals = strength[name][is_kept & (strength[name] > limit)].sort_values(ascending=False, kind="stable")
        # A column that is mostly blank where this one is filled cannot stand in for it.
        covering = (rival for rival in rivals.index if known[rival][known[name]].mean() >= SHARED_SHARE)
        if twin := next(covering, None):
            twins[name] = twin
        else:
            is_kept[name] = True
    return twins


def variance_inflation(numbers: pd.DataFrame) -> pd.Series:
    """1 / (1 - R²) of each column on the others, with blanks at the median; infinite for an exact combination."""
    r = correlations(numbers.fillna(numbers.median())).fillna(0).to_numpy(copy=True)
    np.fill_diagonal(r, 1 + 1e-10)
    inflation = np.diag(np.linalg.inv(r))
    return pd.Series(np.where(inflation > 1e7, np.inf, inflation), numbers.columns)


def summarise(features: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """One row for each feature: its kind, unit, spread and blanks."""
    quantiles = features[schema.numbers].astype(float).quantile([0, 0.25, 0.5, 0.75, 1]).T.reindex(schema.names)
    kinds = ["composition" if feature.element else feature.kind for feature in schema.features]
    return pd.DataFrame(
        {
            "feature": schema.names,
            "kind": kinds,
            "unit": [feature.unit for feature in schema.features],
            "median": quantiles[0.5],
            "iqr": quantiles[0.75] - quantiles[0.25],
            "min": quantiles[0],
            "max": quantiles[1],
            "levels": [", ".join(feature.levels) for feature in schema.features],
            "blanks": features.isna().sum(),
        }
    ).reset_index(drop=True)
