"""Scores the pooled predictions, with intervals, and gives each question its verdict."""

import pandas as pd

from castwise.finding import Finding
from castwise.models.choosing import best_model
from castwise.models.procedure import procedure_name
from castwise.steps.assessing import read_assessor
from castwise.steps.job import Job
from castwise.validation import scoring
from castwise.validation.metrics import objective_for


def _questions(job: Job, pooled: pd.DataFrame, procedure: str, own_answer: pd.DataFrame) -> pd.DataFrame:
    plan = job.read("plan")
    answers = {plan["own"]: own_answer}
    for scheme in set(plan["answered_by"].values()) - {plan["own"]}:
        answers[scheme] = read_assessor(job, scheme).answer(pooled[pooled["scheme"] == scheme], procedure)
    table = pd.concat(
        {question: answers[scheme] for question, scheme in plan["answered_by"].items()}, names=["question"]
    )
    return table.drop(columns="model").reset_index("question")


def run(job: Job) -> None:
    settings, everything, plan = job.settings, job.read("pooled"), job.read("plan")
    assessor, procedure = read_assessor(job, plan["own"]), procedure_name(settings.combine)
    task, y, objective = assessor.task, assessor.y, objective_for(assessor.task, settings.tuning.objective)
    pooled = everything[everything["method"] == (settings.oversampling.method if task.is_classification else "none")]
    own = pooled[pooled["scheme"] == ""]
    draws = assessor.draws(own)
    resamples, answer = len(draws[procedure][objective]) - 1, own[own["model"] == procedure]
    fewer = Finding("sampled", f"For a table this large, intervals rest on {resamples:,} resamples.")
    scores = {
        "procedure": procedure,
        "objective": objective,
        "best_model": best_model(task, {model: draws[model] for model in draws if model != procedure}, objective),
        "resamples": resamples,
        "findings": [fewer] if resamples < settings.bootstrap.resamples else [],
    }
    if not task.is_classification:
        actual = y[answer["row"]]
        scores["coverage"] = ((answer["low"] <= actual) & (actual <= answer["high"])).mean()
    job.write(
        scores=scores,
        metrics=scoring.metric_table(task, draws),
        differences=scoring.difference_table(draws, [objective]),
        fold_scores=scoring.fold_table(own, task, y).drop(columns="side"),
        questions=_questions(job, pooled, procedure, assessor.answer(own, procedure, draws)),
    )
