"""Reads what the steps that score pooled predictions have in common."""

from castwise.steps.job import Job
from castwise.task import Task
from castwise.validation.assessment import Assessor
from castwise.validation.schemes import Grouping


def read_assessor(job: Job, scheme: str) -> Assessor:
    units, y = job.read("units"), job.read("labels")["label"].to_numpy()
    grouping = Grouping(*(units[f"{scheme}.{level}"].to_numpy() for level in ("group", "subgroup", "unit")))
    return Assessor(Task.from_json(job.read("task")), y, scheme, grouping, job.settings.bootstrap, job.settings.seed)
