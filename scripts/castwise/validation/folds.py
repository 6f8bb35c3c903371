"""Folds of whole groups, balanced by size, each checked before any fit."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from castwise.samples import sample
from castwise.task import Task

FINAL = "all"  # the fold that trains on every row and gives the final model
TEST, TRAIN_ONLY = -1, -2  # a row's role; from 0 up it is a training row's inner fold
SHUFFLES = 20
FEW_GROUPS = 30
USUAL_INNER_ROWS = 6_000
FEWEST_INNER_CASES = 50  # of the rarest class


@dataclass(frozen=True)
class Fold:
    name: str  # "3" in the study's own folds, "new_families.3" in another scheme
    roles: np.ndarray

    @property
    def scheme(self) -> str:
        """Empty for the study's own folds."""
        return self.name.rpartition(".")[0]

    @property
    def is_own(self) -> bool:
        return not self.scheme and self.name != FINAL

    @property
    def is_tuned(self) -> bool:
        return self.scheme in ("", "holdouts", "also_group")

    @property
    def scores_train(self) -> bool:
        return self.scheme == "holdouts"

    @property
    def train(self) -> np.ndarray:
        return np.flatnonzero(self.roles != TEST)

    @property
    def test(self) -> np.ndarray:
        return np.flatnonzero(self.roles == TEST)

    @property
    def inner(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return [
            (np.flatnonzero((self.roles >= 0) & (self.roles != number)), np.flatnonzero(self.roles == number))
            for number in range(self.roles.max() + 1)
        ]

    @property
    def inner_rows(self) -> np.ndarray:
        """The inner validation rows, in the order of their saved predictions."""
        order = np.argsort(self.roles, kind="stable")
        return order[self.roles[order] >= 0]


def pack(groups: np.ndarray, count: int, random: np.random.Generator | None = None, jitter: float = 0.3) -> np.ndarray:
    """Each row's fold: groups go to the lightest fold, the largest first; `random` shakes that order."""
    _, group_of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    priority = sizes if random is None else sizes * random.lognormal(0, jitter, len(sizes))
    loads = [(0, fold) for fold in range(count)]
    fold_of_group = np.empty(len(sizes), dtype=int)
    for group in np.argsort(-priority, kind="stable").tolist():
        load, fold = loads[0]
        fold_of_group[group] = fold
        heapq.heapreplace(loads, (load + int(sizes[group]), fold))
    return fold_of_group[group_of_row]


def _packings(groups: np.ndarray, count: int, seed: list[int], shuffle: bool) -> Iterator[np.ndarray]:
    """Candidate assignments, best first: `count` folds, then fewer."""
    distinct = len(np.unique(groups))
    for folds in range(min(count, distinct), 1, -1):
        random = np.random.default_rng(seed)
        if distinct <= FEW_GROUPS and not shuffle:
            yield pack(groups, folds)
        yield from (pack(groups, folds, random, 0.3 * attempt) for attempt in range(1, SHUFFLES))


def _can_learn(y: np.ndarray) -> bool:
    return len(y) > 2 and bool(np.ptp(y) > 0)


def _inner_roles(task: Task, y: np.ndarray, groups: np.ndarray, count: int, seed: int) -> np.ndarray | None:
    """Inner folds whose training sides all vary, preferring those whose validation sides do too."""
    # Choosing among models needs far fewer rows than fitting them does. Calibration needs the classes' true rates.
    rarest = np.unique(y, return_counts=True)[1].min() if task.is_classification else len(y)
    rows = sample(len(y), max(USUAL_INNER_ROWS, FEWEST_INNER_CASES * len(y) // rarest), seed)
    y, best = y[rows], None
    for assignment in _packings(groups[rows], count, [seed], shuffle=False):
        numbers = range(assignment.max() + 1)
        if best is not None and assignment.max() < best.max():
            break
        if all(_can_learn(y[assignment != number]) for number in numbers):
            is_varied = not task.is_classification or all(np.ptp(y[assignment == number]) > 0 for number in numbers)
            best = assignment if is_varied or best is None else best
            if is_varied:
                break
    if best is None:
        return None
    roles = np.full(len(groups), TRAIN_ONLY)
    roles[rows] = best
    return roles


@dataclass(frozen=True)
class Splitter:
    """Makes folds for one scheme. Labels serve only to reject a split that nothing could be learnt from."""

    task: Task
    y: np.ndarray
    groups: np.ndarray
    inner_folds: int  # 0 for none
    seed: int

    def fold(self, name: str, is_test: np.ndarray) -> Fold | None:
        roles, train = np.where(is_test, TEST, TRAIN_ONLY).astype(np.int8), ~is_test
        if not _can_learn(self.y[train]):
            return None
        if self.inner_folds:
            inner = _inner_roles(self.task, self.y[train], self.groups[train], self.inner_folds, self.seed)
            if inner is None:
                return None
            roles[train] = inner
        return Fold(name, roles)

    def k_fold(self, count: int, repeats: int = 1, prefix: str = "") -> list[Fold]:
        """As many of `count` folds as the groups allow, `repeats` times; none if even two are too many."""
        folds: list[Fold] = []
        for repeat in range(repeats):
            for assignment in _packings(self.groups, count, [self.seed, repeat], shuffle=repeat > 0):
                numbers = range(assignment.max() + 1)
                found = [self.fold(f"{prefix}{len(folds) + number + 1}", assignment == number) for number in numbers]
                if all(found):
                    folds += filter(None, found)
                    break
        return folds

    def holdouts(self, count: int, share: float, prefix: str = "holdouts.") -> list[Fold]:
        """Random hold-outs of whole groups, each with about `share` of the rows."""
        random = np.random.default_rng([self.seed, count])
        _, group_of_row, sizes = np.unique(self.groups, return_inverse=True, return_counts=True)
        folds: list[Fold] = []
        for _ in range(count * SHUFFLES):
            order = random.permutation(len(sizes))
            taken = order[: np.abs(np.cumsum(sizes[order]) - share * len(self.y)).argmin() + 1]
            if fold := self.fold(f"{prefix}{len(folds) + 1}", np.isin(group_of_row, taken)):
                folds.append(fold)
            if len(folds) == count:
                break
        return folds
