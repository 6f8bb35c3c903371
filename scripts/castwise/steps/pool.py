"""Makes each outer fold's choice from its training side, and pools the out-of-fold predictions."""

import pandas as pd

from castwise.advise.intervals import Errors, Intervals
from castwise.models.procedure import procedure_name
from castwise.steps.fits import read_model_settings, read_policy, read_results, read_trials
from castwise.steps.job import Job
from castwise.steps.learning import read_data
from castwise.task import Task
from castwise.validation.bootstrap import NO_SKILL
from castwise.validation.scoring import as_array


def _out_of_fold(pooled: pd.DataFrame, procedure: str, task: Task, rows: pd.DataFrame) -> pd.DataFrame:
    """One line for each held-out row: who it is, the procedure's answer, then every model's."""
    by_model = dict(list(pooled.groupby("model", sort=False)))
    answer = by_model.pop(procedure)
    table = rows.iloc[answer["row"]].reset_index(drop=True)
    table.insert(1, "fold", answer["fold"].astype(int).to_numpy())
    table["prediction"] = task.spell(answer["decision"].to_numpy())
    if task.is_classification:
        table[task.column_names("probability")] = as_array(answer)
    else:
        table[["low", "high"]] = answer[["low", "high"]].to_numpy()
    for model, found in by_model.items():
        if model != NO_SKILL:
            table[task.column_names(model)] = as_array(found)
    return table.sort_values(["row", "fold"])


def run(job: Job) -> None:
    data, procedure = read_data(job), procedure_name(job.settings.combine)
    problem, frames, choices = data.problem, [], []
    for (name, method), result in read_results(job, data).items():
        policy = read_policy(job, method)
        choice, fold = result.choice(policy), result.fold
        for side in sorted(result.sides.keys() - {"inner"}):
            frame = result.predictions(side, choice, policy)
            if fold.is_own and not problem.task.is_classification:
                intervals = Intervals(problem.schema, Errors.of(result, choice, data.X))
                ends = intervals.around(data.X[fold.test], result.sides[side], choice)
                frame = frame.join(pd.DataFrame(ends))
            frames.append(frame.assign(scheme=fold.scheme, fold=name, method=method, side=side))
        if fold.is_own and method == problem.oversampling:
            threshold = {"threshold": choice.threshold} if problem.task.kind == "binary" else {}
            choices += [{"fold": name, "model": m, "weight": w, **threshold} for m, w in choice.weights.items()]
    pooled = pd.concat(frames, ignore_index=True)
    rows = job.read("rows").assign(group=job.read("units")["name"], actual=problem.task.spell(data.y))
    own = pooled[(pooled["scheme"] == "") & (pooled["method"] == problem.oversampling)]
    job.write(
        pooled=pooled,
        out_of_fold=_out_of_fold(own, procedure, problem.task, rows),
        choices=pd.DataFrame(choices),
        trials=read_trials(job),
        model_settings=read_model_settings(job),
    )
