"""Whether a new row is like those that the model learnt from."""

import numpy as np

from castwise.neighbours import Ruler, nearest
from castwise.schema import Schema

RANGE_MARGIN = 0.05  # of the range: with many columns, most ordinary rows pass some end by a hair
TYPICAL_QUANTILE = 0.95
DISTANCE_MARGIN = 1.25
MOST_REFERENCE_ROWS = 10_000
MOST_PROBES = 500
FIRST_TRIED = 500


class Domain:
    """Far means clearly further from the training rows than these are from the rows of other alloys."""

    def __init__(self, schema: Schema, X: np.ndarray, alloys: np.ndarray) -> None:
        kept = slice(None, None, -(-len(X) // MOST_REFERENCE_ROWS))
        self.schema, self.ruler = schema, Ruler.of(schema, X[kept])
        self.lowest, self.highest = np.fmin.reduce(X), np.fmax.reduce(X)
        self.has_blanks = np.isnan(X).any(axis=0)
        self.places, alloys = self.ruler.place(X[kept]), alloys[kept]
        if len(np.unique(alloys)) < 3:
            alloys = np.unique(self.places, axis=0, return_inverse=True)[1].ravel()
        probes = slice(None, None, -(-len(alloys) // MOST_PROBES))
        gaps = nearest(self.places[probes], self.places, groups=(alloys[probes], alloys))[0]
        self.reach = DISTANCE_MARGIN * float(np.quantile(gaps, TYPICAL_QUANTILE, method="lower"))

    def distance(self, X: np.ndarray) -> np.ndarray:
        """To the nearest training row; above 1 is far."""
        return nearest(self.ruler.place(X), self.places)[0][:, 0] / max(self.reach, 1e-6)

    def _beyond(self, X: np.ndarray) -> np.ndarray:
        margin = RANGE_MARGIN * (self.highest - self.lowest)
        return (self.lowest - margin > X) | (self.highest + margin < X)

    def _newly_blank(self, X: np.ndarray) -> np.ndarray:
        return np.isnan(X) & ~self.has_blanks

    def _is_far(self, X: np.ndarray) -> np.ndarray:
        """Most rows are near one of a few training rows, which spares comparing them with all."""
        is_far = nearest(self.ruler.place(X), self.places[:: len(self.places) // FIRST_TRIED + 1])[0][:, 0] > self.reach
        if is_far.any():
            is_far[is_far] = self.distance(X[is_far]) > 1
        return is_far

    def contains(self, X: np.ndarray) -> np.ndarray:
        return ~(self._beyond(X) | self._newly_blank(X)).any(axis=1) & ~self._is_far(X)

    def objections(self, X: np.ndarray) -> list[str]:
        """Why each row is outside; empty for a row that is inside."""
        reasons, beyond, blank = np.full(len(X), "", dtype=object), self._beyond(X), self._newly_blank(X)
        for at in np.flatnonzero((beyond | blank).any(axis=0)):
            name, span = self.schema.features[at].name, f"{self.lowest[at]:.4g} to {self.highest[at]:.4g}"
            reasons[beyond[:, at]] += f"{name} is outside the training range ({span}); "
            reasons[blank[:, at]] += f"{name} has no usable value; "
        reasons[(reasons == "") & self._is_far(X)] = "far from every training row"
        return [reason.removesuffix("; ") for reason in reasons]
