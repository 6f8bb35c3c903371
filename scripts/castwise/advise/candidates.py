"""Plausible casts between the existing ones."""

from itertools import compress

import numpy as np
import pandas as pd

from castwise.advise.casts import FORMULA_DECIMALS, Casts
from castwise.advise.levers import lever_for
from castwise.advise.relations import find_orderings, follow_from_others, keeps_order
from castwise.neighbours import Ruler, nearest

SHARES = (0.3, 0.3)  # a beta distribution
PARTNERS_TRIED = 4
SHRINKAGE = 0.05


def _filled(casts: Casts) -> pd.DataFrame:
    """A planned cast has no blanks: an element takes none, another column its usual value."""
    training = casts.training
    usual = {name: cells.mode().iloc[0] for name, cells in training.items() if cells.hasnans}
    usual |= training[[name for name in casts.schema.numbers if name in usual]].median().to_dict()
    return training.fillna(usual | {feature.name: 0.0 for feature in casts.schema.elements if casts.adds_up})


def _parents(places: np.ndarray, alloys: np.ndarray, count: int, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Every alloy is as likely as any other. Half of the partners are the nearest of a few, and half are any."""
    chances = 1 / np.bincount(alloys)[alloys]
    drawn = random.choice(len(alloys), (count, 1 + PARTNERS_TRIED), p=chances / chances.sum())
    first, others = drawn[:, 0], drawn[:, 1:]
    gaps = np.linalg.norm(places[others] - places[first, None], axis=2) * (random.random((count, 1)) < 0.5)
    return first, others[np.arange(count), np.where(alloys[others] == alloys[first, None], np.inf, gaps).argmin(axis=1)]


def _crossed(first: np.ndarray, second: np.ndarray, is_tied: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each column lies between the two rows', mostly near one of them. Even mixtures would crowd in the middle.

    Tied columns all go the same share of the way, which keeps any ordering or linear relation of both rows.
    """
    shares = random.beta(*SHARES, first.shape)
    shares[:, is_tied] = shares[:, is_tied][:, :1]
    return first + shares * (second - first)


def _as_recorded(values: pd.Series, seen: pd.Series) -> pd.Series:
    """A lever's round steps can be wider than the gap between two tied columns."""
    exact = (decimals for decimals in range(FORMULA_DECIMALS) if seen.round(decimals).equals(seen))
    return values.round(next(exact, FORMULA_DECIMALS))


def _shifts(before: np.ndarray, after: np.ndarray, places: np.ndarray, process: np.ndarray) -> np.ndarray:
    """How process columns go with a move between places, by ridge regression on the training rows."""
    centred = places - places.mean(axis=0)
    gram = centred.T @ centred + SHRINKAGE * len(places) * np.eye(places.shape[1])
    return (after - before) @ np.linalg.solve(gram, centred.T @ process)


def _tied_to_alloy(categories: pd.DataFrame, alloys: np.ndarray) -> list[str]:
    """Categories such as a grade, which a new cast should take from the alloy nearest to it."""
    return [name for name, cells in categories.items() if (cells.groupby(alloys).nunique() == 1).mean() >= 0.9]


def between(casts: Casts, alloys: np.ndarray, count: int, random: np.random.Generator) -> pd.DataFrame:
    """Each crosses two alloys, and takes the process of a real cast, shifted as far as that goes with composition.

    In a table without a composition, all the numbers are crossed. Orderings such as minimum <= maximum are kept.
    """
    schema, training = casts.schema, _filled(casts)
    numbers = [name for name in schema.numbers if name in casts.settable]
    elements = [feature.name for feature in schema.elements]
    others = [name for name in numbers if name not in elements]
    crossed, process = schema.subset(elements or numbers), others if elements else []
    orderings = find_orderings(casts.training[others].to_numpy(dtype=float))
    is_ordered = (np.maximum(orderings, orderings.T) >= 0).any(axis=0)
    is_tied = is_ordered | follow_from_others(training[others].to_numpy(dtype=float))
    tied = [] if elements else list(compress(others, is_tied))
    amounts = crossed.matrix(training)
    ruler = Ruler.of(crossed, amounts)
    places = ruler.place(amounts)
    first, second = _parents(places, alloys, count, random)
    donors = np.where(random.random(count) < 0.5, first, random.integers(len(training), size=count))
    found, settings = training.iloc[donors].reset_index(drop=True), training[process].to_numpy(dtype=float)
    found[crossed.names] = _crossed(amounts[first], amounts[second], np.isin(crossed.names, tied), random)
    if casts.adds_up and not schema.balance:
        found[elements] = found[elements].mul(100 / schema.composition(found).sum(axis=1), axis=0)
    reached = ruler.place(crossed.matrix(found))
    found[process] = settings[donors] + _shifts(places[donors], reached, places, settings)
    if grades := _tied_to_alloy(training.drop(columns=schema.numbers), alloys) if elements else []:
        found[grades] = training[grades].to_numpy()[nearest(reached, places)[1][:, 0]]
    snapped = {name: lever_for(casts, name).snap(found[name].to_numpy()) for name in numbers if name not in tied}
    found = found.assign(**snapped, **{name: _as_recorded(found[name], casts.training[name]) for name in tied})
    if casts.adds_up:
        found[elements] = _made_whole(casts, found, schema.composition(training).sum(axis=1)[first])
    # Mixing two alloy systems can give more elements than anyone has ever melted together.
    is_usual = (found[elements] > 0).sum(axis=1) <= (training[elements] > 0).sum(axis=1).max()
    is_within = (found[numbers].ge(training[numbers].min()) & found[numbers].le(training[numbers].max())).all(axis=1)
    is_in_order = keeps_order(orderings, found[others].to_numpy(dtype=float))
    return casts.with_derived(found[is_usual & is_within & is_in_order]).drop_duplicates(ignore_index=True)


def _made_whole(casts: Casts, found: pd.DataFrame, totals: np.ndarray) -> np.ndarray:
    """The main element takes up what rounding has lost."""
    percent = casts.schema.composition(found)
    percent[np.arange(len(found)), percent.argmax(axis=1)] += totals.round(1) - percent.sum(axis=1)
    return (percent / [feature.to_percent for feature in casts.schema.elements]).round(FORMULA_DECIMALS)
