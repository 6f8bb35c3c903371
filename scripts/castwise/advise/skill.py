"""Which of a study's verdicts applies to a cast."""

import numpy as np
import pandas as pd

from castwise.advise.domain import Domain
from castwise.models.saved import SavedModel
from castwise.validation.groups import in_tolerances

UNTESTED = "untested"
SUBJECTS = {
    "known_alloys": "for known alloys",
    "new_alloys": "for new alloys near known ones",
    "new_families": "for new families of alloys",
    "own": "in this study",
}


class Skill:
    def __init__(self, saved: SavedModel, verdicts: dict[str, str] | None, columns: list[str]) -> None:
        """`columns` are those of the casts that will be asked about."""
        self.verdicts, self.saved = verdicts or {"own": UNTESTED}, saved
        self.elements = saved.schema.subset(
            feature.name for feature in saved.schema.elements if feature.name in columns
        )
        self.has_kinship = bool(self.elements.features) and len(self.verdicts) > 1
        if self.has_kinship:
            from scipy.spatial import KDTree

            composition = self._composition(saved.features)
            self.known = KDTree(in_tolerances(np.unique(composition, axis=0)))
            self.near = Domain(self.elements, composition, saved.rows["alloy"].to_numpy())

    def _composition(self, casts: pd.DataFrame) -> np.ndarray:
        return np.nan_to_num(self.elements.composition(casts))

    def questions(self, casts: pd.DataFrame) -> np.ndarray:
        """A known alloy by the folds' own tolerance, else one near them if inside their domain, else a new family."""
        if not self.has_kinship:
            return np.full(len(casts), "own")
        composition = self._composition(casts)
        gaps = self.known.query(in_tolerances(composition), p=np.inf, distance_upper_bound=1.0)[0]
        asked = np.select([gaps <= 1, self.near.contains(composition)], ["known_alloys", "new_alloys"], "new_families")
        return np.where(np.isin(asked, list(self.verdicts)), asked, "own")

    def lacks(self, casts: pd.DataFrame) -> np.ndarray:
        hopeless = [question for question, verdict in self.verdicts.items() if verdict == "no_skill"]
        return np.isin(self.questions(casts), hopeless) if hopeless else np.zeros(len(casts), dtype=bool)

    def caveats(self, casts: pd.DataFrame) -> list[str]:
        """For each cast, what its verdict means for advice; empty where there is skill."""
        words = {
            "skill": "",
            "inconclusive": "the test of skill was inconclusive {}",
            "no_skill": "the model has no skill {}",
            UNTESTED: "the model's skill was not tested",
        }
        return [words[self.verdicts[question]].format(SUBJECTS[question]) for question in self.questions(casts)]
