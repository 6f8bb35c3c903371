"""The saved models of a hot-ductility study, ready for new steels."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from castwise.advise.domain import Domain
from castwise.advise.predictor import AS_GIVEN, Predictor, beside
from castwise.data.features import features_for
from castwise.data.names import matching_columns, split_unit
from castwise.data.reading import Table, table_from_frame
from castwise.physics.curve_bounds import Margins, predicted_ra
from castwise.physics.ductility import PARAMETERS, safe_ranges, to_celsius
from castwise.schema import Schema
from castwise.settings import Reading

FORMAT = 1
SHOWN_EVERY = 50  # K
CURVES_AT_ONCE = 500


def _spelt(ranges: list[tuple[int, int]]) -> str:
    return "; ".join(f"{low} to {high}" for low, high in ranges) or "none"


class CurvePredictor:
    def __init__(self, saved: dict[str, Any], known: pd.DataFrame, targets: dict[str, Predictor]) -> None:
        self.saved, self.known, self.targets = saved, known, targets
        self.schema = Schema.from_json(saved["schema"])
        self.margins = Margins(**{name: np.array(values, dtype=float) for name, values in saved["margins"].items()})

    @cached_property
    def domain(self) -> Domain:
        return Domain(self.schema, self.schema.matrix(self.known), np.array(self.saved["steels"]))

    def reading_for(self, table: Table, reading: Reading) -> Reading:
        return next(iter(self.targets.values())).reading_for(table, reading)

    def _guesses(self, features: pd.DataFrame) -> pd.DataFrame:
        guesses = pd.DataFrame(self.saved["medians"], index=features.index)
        for target, predictor in self.targets.items():
            guesses[target] = predictor.ensemble.predict(predictor.schema.matrix(features))[:, 0]
        return guesses

    def _safe(self, guesses: pd.DataFrame) -> dict[str, list[str]]:
        lowest, highest = self.margins.grid[[0, -1]]
        degrees = np.arange(np.ceil(lowest), np.floor(highest) + 1)  # a coarser grid could step over the trough
        blocks = (guesses.iloc[start : start + CURVES_AT_ONCE] for start in range(0, len(guesses), CURVES_AT_ONCE))
        ranges = [
            safe_ranges(degrees, low, self.saved["safe_level"], (lowest, highest), trough)
            for block in blocks
            for low, trough in zip(self.margins.bounds(block, degrees)[0], block["p4"], strict=True)
        ]
        return {
            "safe_bending": [_spelt(found.bending) for found in ranges],
            "safe_unbending": [_spelt(found.unbending) for found in ranges],
        }

    def _curve(self, guesses: pd.DataFrame) -> dict[str, np.ndarray]:
        shown = self.margins.grid[self.margins.grid % SHOWN_EVERY == 0]
        curves = {"RA": predicted_ra(guesses, shown), "RA_low": self.margins.bounds(guesses, shown)[0]}
        return {f"{stem}_{at:.0f}": ra[:, position] for stem, ra in curves.items() for position, at in enumerate(shown)}

    def _temperatures(self, table: Table, reading: Reading) -> np.ndarray | None:
        """Those of the rows, if the table has such a column."""
        for header in matching_columns(split_unit(self.saved["temperature"])[0], table.names):
            numbers = table.numbers(header, reading)
            stated = numbers.unit or split_unit(header)[1] or table.units.get(header)
            return to_celsius(numbers.values, stated or self.saved["temperature_unit"])[:, None]
        return None

    def predict_table(self, table: Table, reading: Reading) -> pd.DataFrame:
        features, notes = features_for(table, self.schema, reading)
        guesses, objections = self._guesses(features), self.domain.objections(self.schema.matrix(features))
        reasons = pd.Series([note or objection for note, objection in zip(notes, objections, strict=True)])
        # The margins were calibrated on steels like the tested ones, and promise nothing for others.
        safe = pd.DataFrame(self._safe(guesses)).where(reasons == "", "unknown", axis=0)
        is_n, at_temperature = guesses["shape"] >= 0.5, {}
        if (at := self._temperatures(table, reading)) is not None:
            found = predicted_ra(guesses, at), *self.margins.bounds(guesses, at)
            at_temperature = dict(zip(["prediction", "low", "high"], np.hstack(found).T, strict=True))
            lowest, highest = self.margins.grid[[0, -1]]
            is_beyond = (reasons == "") & ((at < lowest) | (at > highest))[:, 0]
            reasons[is_beyond] = f"the temperature is outside the tested range ({lowest:g} to {highest:g} °C)"
        added = {
            **at_temperature,
            "shape": is_n.map({True: "N", False: "U"}),
            "probability_N": guesses["shape"],
            **dict(guesses[PARAMETERS].assign(p3=guesses["p3"].where(is_n)).items()),
            **dict(safe.items()),
            "in_domain": reasons == "",
            "domain_reason": reasons,
            **self._curve(guesses),
        }
        return beside(table.cells, pd.DataFrame(added))

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The frame's columns, with each steel's shape, parameters, safe temperatures, `in_domain` and curve."""
        return self.predict_table(table_from_frame(frame), AS_GIVEN).set_axis(frame.index)
