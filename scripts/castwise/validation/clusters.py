"""Families of alloys: Ward clusters of the standardised compositions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import dendrogram, fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from castwise.finding import Finding
from castwise.neighbours import nearest
from castwise.samples import sample
from castwise.settings import Clusters
from castwise.validation.folds import pack
from castwise.validation.groups import first_of

MOST_ROWS = 3_000  # Ward's memory is quadratic
MOST_FAMILIES = 60
LARGEST_FOLD = 1.5  # times an even share
DENDROGRAM_LEAVES = 120


@dataclass(frozen=True)
class Families:
    labels: np.ndarray  # from 0, in order of appearance
    scores: pd.DataFrame  # one row for each number of clusters tried
    dendrogram: pd.DataFrame  # one row for each merge
    findings: list[Finding]


def silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    """scikit-learn's score, from one distance matrix that serves every number of clusters."""
    members = pd.get_dummies(labels).to_numpy()
    sizes, totals = members.sum(axis=0), distances @ members
    others = members @ sizes - 1
    within = totals[members] / np.maximum(others, 1)
    between = np.where(members, np.inf, totals / sizes).min(axis=1)
    with np.errstate(invalid="ignore"):
        return float(np.where(others > 0, np.nan_to_num((between - within) / np.maximum(within, between)), 0).mean())


def best_count(scores: pd.DataFrame, max_ratio: float, fewest: int) -> int | None:
    """The best silhouette among the balanced partitions that have enough clusters."""
    allowed = scores[(scores["size_ratio"] <= max_ratio) & (scores["clusters"] >= fewest)]
    return int(allowed.loc[allowed["silhouette"].idxmax(), "clusters"]) if len(allowed) else None


def _largest_fold(labels: np.ndarray, folds: int) -> float:
    return float(np.bincount(pack(labels, folds)).max() * folds / len(labels))


def _merges(tree: np.ndarray, count: int) -> pd.DataFrame:
    drawn = dendrogram(tree, p=DENDROGRAM_LEAVES, truncate_mode="lastp", no_plot=True)
    across, up = np.array(drawn["icoord"]), np.array(drawn["dcoord"])
    merges = {"left": across[:, 0], "right": across[:, 3], "left_height": up[:, 0], "right_height": up[:, 3]}
    heights = np.append(0, tree[:, 2])
    return pd.DataFrame({**merges, "height": up[:, 1], "cut": (heights[-count] + heights[-count + 1]) / 2})


def find_families(composition: np.ndarray, alloys: np.ndarray, settings: Clusters, folds: int) -> Families:
    """Takes no blanks. An alloy is never split between families."""
    spread = composition.std(axis=0)
    scaled = (composition - composition.mean(axis=0)) / np.where(spread > 0, spread, 1)
    kept, findings = sample(len(scaled), MOST_ROWS, 0), []
    stand_in = first_of(alloys)
    if len(kept) < len(scaled):
        stand_in = nearest(scaled[stand_in], scaled[kept])[1][:, 0]
        message = f"Families were found on a sample of {MOST_ROWS:,} rows; every other row joined the nearest."
        findings.append(Finding("sampled", message))
    condensed = pdist(scaled[kept])
    tree, distances = linkage(condensed, "ward"), squareform(condensed)

    def cut(count: int) -> np.ndarray:
        return pd.factorize(fcluster(tree, count, "maxclust")[stand_in])[0]

    def describe(count: int) -> dict[str, float]:
        sizes, quality = np.bincount(cut(count)), silhouette(distances, fcluster(tree, count, "maxclust"))
        spread = {"smallest": sizes.min(), "largest": sizes.max(), "size_ratio": sizes.max() / sizes.min()}
        return {"clusters": count, "silhouette": quality, **spread}

    most = max(int(alloys.max()) + 1, 2)
    tried = [describe(count) for count in range(2, min(settings.max_count, most) + 1)]
    count = best_count(pd.DataFrame(tried), settings.max_ratio, min(folds, most))
    if count is None:
        counts = range(min(settings.max_count, most), min(max(MOST_FAMILIES, settings.max_count), most) + 1)
        count = min(counts, key=lambda count: max(_largest_fold(cut(count), folds), LARGEST_FOLD))
        tried += [describe(count)] if count > settings.max_count else []
        message = (
            "The families of alloys differ widely in size, since a few unusual alloys form families of their own. "
            f"{count} were used, to make the folds as even as they allow."
        )
        findings.append(Finding("uneven_families", message))
    scores = pd.DataFrame(tried)
    return Families(cut(count), scores.assign(chosen=scores["clusters"] == count), _merges(tree, count), findings)
