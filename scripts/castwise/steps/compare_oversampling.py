"""Scores with each oversampling method, paired against none."""

from castwise.report.labels import decision_metrics
from castwise.steps.assessing import read_assessor
from castwise.steps.job import Job


def run(job: Job) -> None:
    pooled, assessor = job.read("pooled"), read_assessor(job, job.read("plan")["own"])
    table = assessor.compare_methods(pooled[pooled["scheme"] == ""])
    by_model = table.pivot_table("value", ["model", "method"], "metric", sort=False, dropna=False)
    shown = [*decision_metrics(assessor.task), "average_precision"]
    job.write(oversampling=table, oversampling_by_model=by_model[shown].reset_index())
