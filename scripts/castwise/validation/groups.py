"""Which rows must be held out together. Groups are numbered from 0 in order of appearance."""

import numpy as np
import pandas as pd

from castwise.samples import sample

# Two casts are one alloy when every element agrees to within this much (percent) plus this share of its content.
ABSOLUTE_TOLERANCE = 0.03
RELATIVE_TOLERANCE = 0.04
NEIGHBOURS = 10
LARGEST_SHARE = 0.25
MOST_SEARCHED = 20_000
MOST_BLANK_PATTERNS = 300


def same_rows(frame: pd.DataFrame) -> np.ndarray:
    return pd.factorize(pd.util.hash_pandas_object(frame, index=False))[0]


def first_of(groups: np.ndarray) -> np.ndarray:
    """For each row, the position of the first row of its group."""
    _, first, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
    return first[group_of_row]


def _components(count: int, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(starts), dtype=bool), (starts, ends)), shape=(count, count))
    return pd.factorize(connected_components(links, directed=False)[1])[0]


def merge(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The finest groups that split neither."""
    rows = np.arange(len(one))
    return _components(len(one), np.tile(rows, 2), np.concatenate([first_of(one), first_of(other)]))


def in_tolerances(composition: np.ndarray) -> np.ndarray:
    """Percentages on a scale where a difference of 1 is the tolerance."""
    return np.log1p(composition.clip(0) * RELATIVE_TOLERANCE / ABSOLUTE_TOLERANCE) / RELATIVE_TOLERANCE


def fill_unmeasured(composition: np.ndarray) -> np.ndarray:
    """A blank takes the value of a full analysis that agrees in all the measured elements; failing that, 0."""
    from scipy.spatial import KDTree

    is_blank, filled = np.isnan(composition), np.nan_to_num(composition)
    if not is_blank.any():
        return filled
    full = np.unique(filled[~is_blank.any(axis=1)], axis=0)
    full = full[sample(len(full), MOST_SEARCHED, 0)]
    partial = np.flatnonzero(is_blank.any(axis=1) & ~is_blank.all(axis=1) & bool(len(full)))
    patterns = same_rows(pd.DataFrame(is_blank[partial]))
    for pattern in np.argsort(-np.bincount(patterns), kind="stable")[:MOST_BLANK_PATTERNS]:
        rows = partial[patterns == pattern]
        measured = ~is_blank[rows[0]]
        known, asked = in_tolerances(full[:, measured]), in_tolerances(filled[rows][:, measured])
        distances, found = KDTree(known).query(asked, p=np.inf, distance_upper_bound=1.0)
        rows, found = rows[distances <= 1], found[distances <= 1]
        filled[rows] = np.where(measured, filled[rows], full[found])
    return filled


def same_alloys(composition: np.ndarray) -> np.ndarray:
    """Links casts of nearly the same composition (percent, no blanks).

    Where the links chain across much of the table, the tolerance is halved until they no longer do.
    """
    from scipy.spatial import KDTree

    exact = same_rows(pd.DataFrame(composition))
    distinct = composition[np.unique(exact, return_index=True)[1]]
    points = in_tolerances(distinct)
    # Among very many compositions, each is linked through an even sample of them.
    anchors = np.arange(0, len(points), -(-len(points) // MOST_SEARCHED))
    distances, found = KDTree(points[anchors]).query(points, NEIGHBOURS, p=np.inf, distance_upper_bound=1.0)
    allowed = max(LARGEST_SHARE * len(exact), 2 * np.bincount(exact).max())
    for tolerance in 0.5 ** np.arange(6):
        starts, ranks = np.nonzero(distances <= tolerance)
        alloys = _components(len(points), starts, anchors[found[starts, ranks]])[exact]
        largest = np.bincount(alloys).argmax()
        is_compact = np.ptp(points[exact[alloys == largest]], axis=0).max() <= 3 * tolerance
        if (alloys == largest).sum() <= allowed or is_compact:
            return pd.factorize(alloys)[0]
    return exact


def time_blocks(time: np.ndarray, repeats: np.ndarray, count: int) -> np.ndarray:
    """Consecutive blocks of about equal size, in time order. Equal times, and repeated rows, share a block."""
    earliest = pd.Series(time).fillna(np.inf).groupby(repeats).transform("min")
    return pd.factorize((earliest.rank(method="min") - 1) * count // len(time), sort=True)[0]


def family_names(families: np.ndarray) -> np.ndarray:
    return np.array([f"C{family + 1}" for family in families], dtype=object)
