"""For each cast, the smallest allowed change that meets the goal, and a note on how far to rely on it."""

import warnings
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from castwise.advise.casts import Casts
from castwise.advise.editing import as_text, differences, edited
from castwise.advise.goals import Goal, read_goal
from castwise.advise.levers import Lever, Vary, read_levers
from castwise.advise.predictor import Predictor, beside
from castwise.advise.search import MOST_EXHAUSTIVE, Search
from castwise.advise.skill import Skill
from castwise.data.columns import read_columns
from castwise.data.description import balance_element
from castwise.data.features import features_for
from castwise.data.names import counted, listed, matching_columns
from castwise.data.reading import Table
from castwise.neighbours import CELLS_AT_ONCE, Ruler
from castwise.physics.scheil_columns import computed_names
from castwise.schema import Feature
from castwise.settings import Reading

SMALLEST_GAIN = 0.05  # in standard deviations of the target; a change that gains less and misses the goal is no help
UNDONE = (0, 0.35, 0.7, 1)  # of the change in composition, in the finalists whose Scheil columns are computed
NOTES = {
    "met": "Meets the goal ({goal})",
    "closer": "Closer, but no allowed change reaches the goal ({goal})",
    "already": "No change needed: already meets the goal ({goal})",
    "stuck": "No change: nothing within the bounds helps toward the goal ({goal})",
    "outside": "No change: no allowed setting puts this cast inside the model's domain",
    "declined": "Declined",
}


@dataclass(frozen=True)
class Adviser:
    predictor: Predictor
    casts: Casts
    levers: list[Lever]
    goal: Goal
    skill: Skill

    @property
    def moves_elements(self) -> bool:
        return any(lever.feature.element for lever in self.levers)

    @property
    def scheil_columns(self) -> list[str]:
        """Those that the levers put out of date. They are slow to compute, so the search holds them."""
        return computed_names(self.predictor.schema) if self.moves_elements else []

    def at(self, before: pd.DataFrame, settings: np.ndarray, exactly: bool = False) -> pd.DataFrame:
        """A row for each cast and try."""
        repeated = before.iloc[np.repeat(np.arange(len(before)), settings.shape[1])].reset_index(drop=True)
        values = {lever.name: lever.spell(settings[..., at].ravel()) for at, lever in enumerate(self.levers)}
        after = self.casts.changed(repeated, values)
        if exactly and self.scheil_columns and (possible := self.casts.is_possible(after)).any():
            stale = [name for name in self.scheil_columns if name in after]
            after.loc[possible, stale] = self.predictor.complete(after[possible])[stale]
            return self.casts.with_derived(after)
        return after

    def shortfalls(self, before: pd.DataFrame, settings: np.ndarray, exactly: bool = False) -> np.ndarray:
        after = self.at(before, settings, exactly)
        X = self.predictor.schema.matrix(after)
        allowed = self.casts.is_possible(after) & self.predictor.domain.contains(X)
        if self.moves_elements:
            allowed &= ~self.skill.lacks(after)
        found = np.full(len(X), np.inf)
        found[allowed] = self.goal.shortfall(self.predictor.ensemble.predict(X[allowed]))
        return found.reshape(settings.shape[:2])

    def improve(self, before: pd.DataFrame) -> pd.DataFrame:
        """The best version of each cast, with its shortfall as the index."""
        alone = [self.casts.schema.subset([lever.name]) for lever in self.levers]
        spreads = np.concatenate([Ruler.of(one, one.matrix(self.casts.training)).spread for one in alone])
        spreads = np.where(np.isfinite(spreads), spreads, [np.std(lever.values) or 1.0 for lever in self.levers])
        search = Search(self.levers, spreads, np.hstack([one.matrix(before) for one in alone]))
        settings, shortfalls = search.run(partial(self.shortfalls, before))
        if self.scheil_columns:
            finalists = search.undone(
                settings, np.outer(UNDONE, [bool(lever.feature.element) for lever in self.levers])
            )
            settings, shortfalls = search.best(finalists, partial(self.shortfalls, before, exactly=True))
        return self.at(before, settings[:, None], exactly=True).set_axis(pd.Index(shortfalls))

    def advise(self, before: pd.DataFrame, is_readable: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
        """The casts as they should be, and for each a key of NOTES."""
        now = self.goal.shortfall(self.predictor.ensemble.predict(self.predictor.schema.matrix(before)))
        cases = [self.skill.lacks(before), now == 0, ~is_readable]
        outcomes = np.select(cases, ["declined", "already", "outside"], "").astype(object)
        after, open_rows = before.copy(), np.flatnonzero(outcomes == "")
        at_once = max(1, CELLS_AT_ONCE // (MOST_EXHAUSTIVE * max(before.shape[1], 50)))
        for start in range(0, len(open_rows), at_once):
            rows = open_rows[start : start + at_once]
            best = self.improve(before.iloc[rows])
            left = best.index.to_numpy()
            cases = [left == 0, now[rows] - left >= SMALLEST_GAIN, np.isfinite(left)]
            outcomes[rows] = np.select(cases, ["met", "closer", "stuck"], "outside")
            helps = cases[0] | cases[1]
            after.loc[rows[helps]] = best[helps].set_axis(rows[helps])
        return after, outcomes


def _read(
    predictor: Predictor, casts: Casts, names: list[str], table: Table, reading: Reading
) -> tuple[pd.DataFrame, list[str]]:
    """The model's features, with the varied columns and those of the table's others that may move with them."""
    features, notes = predictor.features(table, reading)
    schema = casts.schema
    needed = {*names, *(source for name in predictor.schema.names for source in casts.inputs_of(name))}

    def is_given(name: str) -> bool:
        return schema[name].source == "formula" or bool(matching_columns(name, table.names))

    followers = [feature.name for feature in schema.features if feature.element or feature.expression]
    needed |= {name for name in followers if is_given(name) and all(map(is_given, casts.inputs_of(name)))}
    needed |= {source for name in needed for source in casts.inputs_of(name)}
    plain = [name for name in needed if not schema[name].expression]
    others = features_for(table, schema.subset(plain), reading)[0].assign(**dict(features.items()))
    return casts.with_derived(others.reindex(columns=[*others, *sorted(needed - set(others))])), notes


def _with_table_balance(casts: Casts, table: Table, reading: Reading) -> Casts:
    """A balance that the study left out must still follow the other elements."""
    if casts.adds_up:
        return casts
    columns = read_columns(table, reading)
    name = balance_element(list(columns.values()))
    if name is None or matching_columns(name, casts.schema.names) or not (element := columns[name].element):
        return casts
    balance = Feature(name, element=element.symbol, to_percent=element.to_percent)
    schema = replace(casts.schema, features=(*casts.schema.features, balance), balance=name)
    return Casts(schema, casts.training.assign(**{name: np.nan}))


def _changes(before: pd.DataFrame, after: pd.DataFrame, names: list[str]) -> list[str]:
    parts: list[list[str]] = [[] for _ in range(len(before))]
    for row, at in zip(*np.nonzero(differences(before[names], after[names]).to_numpy()), strict=True):
        old, new = (as_text(frame[names[at]].iloc[row], digits=6) for frame in (before, after))
        parts[row].append(f"{names[at]}: {old} -> {new}")
    return ["; ".join(found) for found in parts]


def _warn(predictor: Predictor, casts: Casts, names: list[str], outcomes: np.ndarray) -> None:
    used = {source for name in predictor.schema.names for source in casts.inputs_of(name)}
    if idle := [name for name in names if name not in used and not (casts.adds_up and casts.schema[name].element)]:
        warnings.warn(f"The model does not use {listed(idle)}, so it has no advice there.", stacklevel=4)
    if declined := (outcomes == "declined").sum():
        warnings.warn(f"Declined to advise on {counted(declined, 'row')}: the model has no skill there.", stacklevel=4)
    if predictor.verdicts is None:
        warnings.warn("The model's skill was not tested. Run the study without --only model to test it.", stacklevel=4)


def suggest(predictor: Predictor, table: Table, reading: Reading, vary: Vary, aim: str | float | None) -> pd.DataFrame:
    saved, casts = predictor.saved, Casts.of(predictor.saved)
    levers, goal = read_levers(vary, casts), read_goal(aim, predictor.task, saved.rows["label"].to_numpy())
    names = [lever.name for lever in levers]
    if any(lever.feature.element for lever in levers):
        casts = _with_table_balance(casts, table, reading)
    before, notes = _read(predictor, casts, names, table, reading)
    skill = Skill(saved, predictor.verdicts, list(before.columns))
    after, outcomes = Adviser(predictor, casts, levers, goal, skill).advise(before, np.equal(notes, ""))
    _warn(predictor, casts, names, outcomes)
    # The answers are read from the finished cells, so they are what `predict` says of the output.
    result = edited(table, reading, casts, before, after)
    added = predictor.answers(*predictor.features(result, reading))
    shown = predictor.task.column_names("probability" if predictor.task.is_classification else "prediction")
    added[f"{shown[goal.column]}_before"] = predictor.ensemble.predict(predictor.schema.matrix(before))[:, goal.column]
    added["changes"] = _changes(before, after, names)
    remarks = zip((NOTES[outcome].format(goal=goal.words) for outcome in outcomes), skill.caveats(after), strict=True)
    added["note"] = ["; ".join(filter(None, parts)) for parts in remarks]
    return beside(result.cells, added)
