"""Compares each fold's synthetic rows with the real ones that they were made from."""

from pathlib import Path

import numpy as np
import pandas as pd

from castwise.finding import Finding
from castwise.models.fidelity import Likeness
from castwise.models.fitting import TrainingSet
from castwise.models.generator import MOST_ROWS
from castwise.models.oversampling import FEWEST_TO_GENERATE, Rows
from castwise.steps.job import Job
from castwise.steps.learning import read_data, read_folds

DETECTED = 0.9


def _of_class(rows: Rows | TrainingSet, label: int, training: TrainingSet) -> np.ndarray:
    """A sample of the class's rows, in the columns that the generator was given."""
    sample = np.random.default_rng(training.problem.seed).permutation(np.flatnonzero(rows.y == label))[:MOST_ROWS]
    return rows.X[np.ix_(sample, training.columns)]


def _compare(training: TrainingSet, synthetic: Rows, label: int) -> Likeness:
    real, fake = (_of_class(rows, label, training) for rows in (training, synthetic))
    return Likeness(training.schema, real, fake, training.problem.seed)


def _findings(table: pd.DataFrame) -> list[Finding]:
    made, findings = table[table["synthetic_rows"] > 0], []
    if (made["real_rows"] > MOST_ROWS).any():
        findings.append(Finding("sampled", f"Each CTGAN generator learns from at most {MOST_ROWS:,} sampled rows."))
    for name, rows in made.groupby("class", sort=False):
        if (rows["real_rows"] < FEWEST_TO_GENERATE).any():
            message = (
                f"Where class {name} had under {FEWEST_TO_GENERATE} training rows, they were repeated, not imitated."
            )
            findings.append(Finding("too_few_to_generate", message))
        elif (auc := rows["auc_fake_vs_seen"].median()) > DETECTED:
            message = f"CTGAN's rows of class {name} are easy to tell from real ones (ROC-AUC {auc:.2f})."
            findings.append(Finding("unfaithful_rows", f"{message} Raise oversampling.ctgan_updates, or use weights."))
    return findings


def run(job: Job) -> None:
    data, folds, summaries, distances = read_data(job), read_folds(job), [], []
    classes = data.problem.task.classes
    for path, frame in zip(job.inputs["synthetic"], job.read_each("synthetic"), strict=True):
        fold, synthetic = folds[Path(path).stem], Rows.from_frame(frame)
        training = TrainingSet(data.problem, data.X[fold.train], data.y[fold.train])
        held_out = Rows(data.X[fold.test], data.y[fold.test])
        likenesses = {label: _compare(training, synthetic, label) for label in np.unique(synthetic.y)}
        for label, name in enumerate(classes):
            counts = {"real_rows": (training.y == label).sum(), "synthetic_rows": (synthetic.y == label).sum()}
            place, likeness = {"fold": fold.name, "class": name}, likenesses.get(label)
            summaries.append(
                place | counts | (likeness.summary(_of_class(held_out, label, training)) if likeness else {})
            )
            distances += [place | row for row in likeness.distances.to_dict("records")] if likeness else []
    # The last fold is drawn, which is that of all rows if it has a generator, for its rarest class that was imitated.
    sizes = {label: len(found.real) for label, found in likenesses.items() if len(found.real) >= FEWEST_TO_GENERATE}
    drawn = min(sizes, key=sizes.__getitem__, default=-1)
    shown, table = likenesses.get(drawn), pd.DataFrame(summaries)
    table["drawn"] = (table["fold"] == fold.name) & (table.index % len(classes) == drawn)
    job.write(
        fidelity=table,
        feature_fidelity=pd.DataFrame(distances, columns=["fold", "class", "feature", "distance"]),
        synthetic_histograms=shown.histograms() if shown else pd.DataFrame(columns=["feature"]),
        synthetic_projection=shown.projection() if shown else pd.DataFrame(columns=["source", "pc1", "pc2"]),
        generated={"findings": _findings(table)},
    )
