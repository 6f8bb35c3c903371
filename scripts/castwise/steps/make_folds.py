"""Builds and checks every outer and inner fold, which settles the shape of the job graph."""

import numpy as np
import pandas as pd

from castwise.schema import Schema
from castwise.steps.job import Job
from castwise.task import Task
from castwise.validation.folds import FINAL
from castwise.validation.groups import family_names, first_of, same_rows
from castwise.validation.schemes import Plan, describe_folds, find_groupings, plan_folds


def _group_names(plan: Plan, keys: pd.DataFrame) -> np.ndarray:
    groups = plan.groupings[plan.own].group
    if plan.own == "group":
        columns = [keys[name].iloc[first_of(groups)].to_numpy() for name in keys]
        return np.array([" / ".join(parts) for parts in zip(*columns, strict=True)], dtype=object)
    return family_names(groups) if plan.own == "new_families" else (groups + 1).astype(str).astype(object)


def run(job: Job) -> None:
    settings, task, y = job.settings, Task.from_json(job.read("task")), job.read("labels")["label"].to_numpy()
    used, keys, time = Schema.from_json(job.read("used")), job.read("group_keys"), job.read("time")
    kinship = job.read("kinship") if "kinship" in job.inputs else None
    groupings = find_groupings(
        same_rows(job.read("features")[used.names]),
        kinship,
        {"group": keys[settings.group], "also_group": keys[settings.validation.also_group]},
        time["time"].to_numpy() if len(time) else None,
        settings.validation.folds,
    )
    calibrates = task.is_classification and (settings.oversampling.method != "none" or settings.decision.aim == "f1")
    is_plain_blend = settings.combine == "blend" and not calibrates
    plan = plan_folds(task, y, groupings, settings.validation, is_plain_blend, settings.seed)
    names = _group_names(plan, keys[settings.group])
    units = {f"{name}.{level}": labels for name, found in groupings.items() for level, labels in vars(found).items()}
    alloys = groupings.get("new_alloys", groupings["known_alloys"]).group
    own_folds = [fold for fold in plan.folds if fold.is_own]
    job.write(
        roles=pd.DataFrame({fold.name: fold.roles for fold in plan.folds}),
        units=pd.DataFrame({**units, "name": names, "alloy": alloys, "group": groupings[plan.own].group}),
        folds=describe_folds(task, y, own_folds, names),
        plan={
            "task": task.kind,
            "rows": len(y),
            "inner_rows": next(len(fold.inner_rows) for fold in plan.folds if fold.name == FINAL),
            "features": len(used.names),
            "numbers": len(used.numbers),
            "has_composition": kinship is not None,
            "own": plan.own,
            "answered_by": plan.answered_by,
            "folds": {fold.name: fold.is_tuned for fold in plan.folds},
            "findings": plan.findings,
        },
    )
