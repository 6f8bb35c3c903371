"""A saved model, ready for new rows."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from castwise.advise.domain import Domain
from castwise.advise.intervals import Errors, Intervals
from castwise.advise.solidifying import Solidifier
from castwise.data.features import features_for, refresh
from castwise.data.reading import Table
from castwise.models.ensemble import Ensemble
from castwise.models.fitting import ROWS_AT_ONCE
from castwise.models.saved import SavedModel
from castwise.physics.scheil_columns import computed_names
from castwise.settings import Reading

AS_GIVEN = Reading.model_validate({})


def beside(cells: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """The user's columns, then ours. One of theirs that has the name of one of ours gets the suffix `_input`."""
    names = list(cells.columns)
    for at in np.flatnonzero(cells.columns.isin(added.columns)):
        while names[at] in added or names.count(names[at]) > 1:
            names[at] += "_input"
    return cells.set_axis(names, axis=1).join(added)


class Predictor:
    def __init__(
        self,
        saved: SavedModel,
        ensemble: Ensemble,
        verdicts: dict[str, str] | None = None,
        database: Path | None = None,
    ) -> None:
        self.saved, self.ensemble, self.database = saved, ensemble, database
        self.verdicts = verdicts  # by question; None if skill was not tested
        self.task, self.schema = saved.problem.task, saved.problem.schema

    @cached_property
    def domain(self) -> Domain:
        return Domain(self.schema, self.saved.X, self.saved.rows["alloy"].to_numpy())

    @cached_property
    def intervals(self) -> Intervals:
        rows = self.saved.rows.dropna(subset="error")
        found = (rows[name].to_numpy() for name in ("error", "disagreement", "fold"))
        return Intervals(self.schema, Errors(self.saved.X[rows.index], *found))

    def reading_for(self, table: Table, reading: Reading) -> Reading:
        """The study's decimal mark holds for a table that does not show its own."""
        if reading.decimal or table.decimal_marks or table.separator == ",":
            return reading
        return reading.model_copy(update={"decimal": self.saved.settings.get("reading", {}).get("decimal")})

    def features(self, table: Table, reading: Reading) -> tuple[pd.DataFrame, list[str]]:
        """The table's rows as the model knows them, with a note on each that it cannot fully know."""
        if computed_names(self.schema):
            return Solidifier(self.schema, self.database).features(table, reading)
        return features_for(table, self.schema, reading)

    def complete(self, features: pd.DataFrame) -> pd.DataFrame:
        """A copy in which every computed column follows the columns that it is computed from."""
        features = refresh(features, self.saved.schema.subset(features.columns))
        if not computed_names(self.schema):
            return features
        computed = Solidifier(self.schema, self.database).columns(features)
        # Derived columns may follow the Scheil ones in turn.
        return refresh(features.assign(**computed), self.saved.schema)[list(features)]

    def answers(self, features: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
        """The columns that a prediction adds."""
        blocks = [slice(start, start + ROWS_AT_ONCE) for start in range(0, max(len(features), 1), ROWS_AT_ONCE)]
        return pd.concat([self._answer(features.iloc[rows], notes[rows]) for rows in blocks], ignore_index=True)

    def _answer(self, features: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
        task, choice, X = self.task, self.ensemble.choice, self.schema.matrix(features)
        members = self.ensemble.predict_members(X)
        predictions = choice.combine(members)
        added = {"prediction": task.spell(task.decide(predictions, choice.threshold))}
        if task.kind == "multiclass":
            added["probability"] = predictions.max(axis=1)
        if task.is_classification:
            added |= dict(zip(task.column_names("probability"), predictions.T, strict=True))
        else:
            added |= self.intervals.around(X, members, choice)
        reasons = [note or objection for note, objection in zip(notes, self.domain.objections(X), strict=True)]
        return pd.DataFrame({**added, "in_domain": np.array(reasons, dtype=object) == "", "domain_reason": reasons})

    def predict_table(self, table: Table, reading: Reading, explain: bool = False) -> pd.DataFrame:
        features, notes = self.features(table, reading)
        added = self.answers(features, notes)
        if explain:
            from castwise.advise.contributions import main_contributions

            added = added.join(main_contributions(self.ensemble, self.schema.matrix(features), self.saved.X))
        return beside(table.cells, added)
