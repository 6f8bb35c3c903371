"""Keeps the results for the data before this data, and says what has changed since."""

import shutil
from pathlib import Path

import numpy as np

from castwise import files
from castwise.fingerprint import file_hash, text_hash
from castwise.report.changes import Run, compare, is_comparable, judge_earlier_model, new_rows, shared_columns
from castwise.steps.job import Job
from castwise.task import Task
from castwise.validation.metrics import Outcome

KEPT_RUNS = 2


def _keep_this_run(job: Job, history: Path) -> list[Path]:
    """The kept runs, newest first. Each is a copy of the model's folder, named after its data."""
    data = text_hash(*(file_hash(Path(job.inputs[name])) for name in ("features", "labels")))
    metrics, draft = job.read("metrics"), job.draft("changes").with_suffix("")
    shutil.copytree(Path(job.inputs["manifest"]).parent, draft, dirs_exist_ok=True)
    earlier = sorted((path for path in history.glob("*") if path.suffix != f".{data}"), reverse=True)
    scores = metrics[metrics["model"] == job.read("scores")["procedure"]].set_index("metric")["value"]
    files.write(draft / "results.json", {"scores": scores.to_dict(), "drivers": job.read("drivers")["feature"]})
    for path in [*history.glob(f"*.{data}"), *earlier[KEPT_RUNS - 1 :]]:
        shutil.rmtree(path)
    history.mkdir(parents=True, exist_ok=True)
    serial = int(earlier[0].stem) + 1 if earlier else 1
    return [draft.replace(history / f"{serial:06}.{data}"), *earlier[: KEPT_RUNS - 1]]


def _read_run(folder: Path) -> Run:
    task, results = files.read(folder / "manifest.json")["problem"]["task"], files.read(folder / "results.json")
    features, y = files.read(folder / "features.parquet"), files.read(folder / "rows.parquet")["label"].to_numpy()
    scores = {name: np.nan if value is None else value for name, value in results["scores"].items()}
    return Run(Task.from_json(task), features, y, scores, results["drivers"])


def _on_new_rows(folder: Path, before: Run, now: Run) -> list[str]:
    from castwise.models.saved import read_or_refit, read_saved

    saved, rows = read_saved(folder), new_rows(before, now)
    if not rows.any() or not set(saved.problem.schema.names) <= set(shared_columns(before, now)):
        return []
    model = read_or_refit(folder, saved)
    predictions = model.predict(saved.problem.schema.matrix(now.features[rows]))
    decisions = now.task.decide(predictions, model.choice.threshold)
    return [judge_earlier_model(before, Outcome(now.task, now.y[rows], predictions, decisions))]


def run(job: Job) -> None:
    current, *earlier = _keep_this_run(job, job.study.state / "history" / text_hash(job.folder.as_posix()))
    sentences = []
    if earlier and is_comparable(before := _read_run(earlier[0]), now := _read_run(current)):
        sentences = compare(before, now) + _on_new_rows(earlier[0], before, now)
    job.write(changes={"sentences": sentences})
