"""The whole procedure on one fold: the members' predictions become a choice, and that the fold's predictions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from castwise.models.choosing import Choice, Policy, choose, settle
from castwise.task import Task
from castwise.validation.bootstrap import NO_SKILL
from castwise.validation.folds import Fold
from castwise.validation.scoring import as_frame

Members = dict[str, np.ndarray]  # model -> predictions


@dataclass(frozen=True)
class FoldResult:
    """Every member's predictions on one fold, by side: `inner`, `test` and perhaps `train`."""

    task: Task
    fold: Fold
    y: np.ndarray
    sides: dict[str, Members]

    def choice(self, policy: Policy) -> Choice:
        if "inner" in self.sides:
            return choose(self.task, self.y[self.fold.inner_rows], self.sides["inner"], policy)
        equal = dict.fromkeys(self.sides["test"], 1 / len(self.sides["test"]))
        return settle(self.task, equal, self.y[self.fold.train], {}, policy)

    def _decide_alone(self, model: str, members: Members, policy: Policy) -> np.ndarray:
        rows = self.fold.inner_rows if "inner" in self.sides else self.fold.train
        alone = settle(self.task, {model: 1.0}, self.y[rows], self.sides.get("inner", {}), policy)
        return self.task.decide(alone.combine(members), alone.threshold)

    def predictions(self, side: str, choice: Choice, policy: Policy) -> pd.DataFrame:
        """One row for each model and table row: the members as they are, the procedure, and no-skill."""
        rows, members, task = getattr(self.fold, side), self.sides[side], self.task
        found = {model: (values, self._decide_alone(model, members, policy)) for model, values in members.items()}
        combined = choice.combine(members)
        found[procedure_name(policy.combine)] = combined, task.decide(combined, choice.threshold)
        constant = task.no_skill(self.y[self.fold.train], len(rows))
        found[NO_SKILL] = constant, task.decide(constant)
        return pd.concat(
            as_frame(values).assign(model=model, row=rows, decision=decisions.astype(float))
            for model, (values, decisions) in found.items()
        )


def procedure_name(combine: str) -> str:
    return "blend" if combine == "blend" else "chosen"
