"""Scores the top-k features and the search's winners on the folds that did not choose them."""

from typing import Any

import pandas as pd

from castwise.finding import Finding
from castwise.models.subsets import MOST_ROWS, count_subsets, fitted_rows
from castwise.report.labels import headline_metrics
from castwise.steps.assessing import read_assessor
from castwise.steps.job import Job
from castwise.validation.folds import FINAL
from castwise.validation.metrics import objective_for
from castwise.validation.scoring import metric_table, score_and_gain

Search = dict[str, Any]


def _importance(final: Search, folds: list[Search]) -> pd.DataFrame:
    by_fold = pd.DataFrame([fold["importance"] for fold in folds])
    winners = pd.DataFrame([{name: name in fold["chosen"]["winner"] for name in by_fold} for fold in folds])
    columns = {"importance": final["importance"], "lowest": by_fold.min(), "highest": by_fold.max()}
    table = pd.DataFrame({**columns, "share_of_winners": winners.mean()}).rename_axis("feature").reset_index()
    return table.sort_values("importance", ascending=False, kind="stable")


def _searched(final: Search, folds: list[Search], metrics: list[str], error: str) -> pd.DataFrame:
    winners = [fold["chosen"]["winner"] for fold in folds]
    table = pd.DataFrame(
        {
            "features": " + ".join(found["features"]),
            "size": len(found["features"]),
            **{name: found[name] for name in metrics},
            "folds_won": winners.count(found["features"]),
        }
        for found in final["scores"]
    )
    return table.astype(dict.fromkeys(metrics, float)).sort_values([error, "size"], kind="stable")


def _sampling(rows: int, fitted: int) -> list[Finding]:
    scored = f", and their held-out scores come from fits on {fitted:,}" if rows > fitted else ""
    return [Finding("sampled", f"Subsets were searched on {MOST_ROWS:,} sampled rows{scored}.")] * (rows > MOST_ROWS)


def run(job: Job) -> None:
    plan, settings = job.read("plan"), job.settings.subsets
    searches = {search["fold"]: search for search in job.read_each("searches")}
    final, folds, assessor = searches.pop(FINAL), list(searches.values()), read_assessor(job, plan["own"])
    task, draws = assessor.task, assessor.draws(pd.concat(job.read_each("predictions")))
    metrics, error = headline_metrics(task), objective_for(task, None)
    table = metric_table(task, draws).query("metric in @metrics").rename(columns={"model": "choice"})
    table.insert(1, "size", [len(final["chosen"][choice]) for choice in table["choice"]])
    table["choice"] = table["choice"].where(table["choice"] == "winner", "top_k")
    job.write(
        impurity_importance=_importance(final, folds),
        subset_search=_searched(final, folds, metrics, error),
        subset_scores=table,
        subsets={
            "winner": final["chosen"]["winner"],
            "error": error,
            "against_all": score_and_gain(task, error, draws["winner"][error], draws[str(plan["features"])][error]),
            "folds": len(folds),
            "possible": count_subsets(plan["features"], settings),
            **settings.model_dump(include={"model", "cap", "repeats"}),
            "findings": _sampling(plan["rows"], fitted_rows(plan["features"])),
        },
    )
