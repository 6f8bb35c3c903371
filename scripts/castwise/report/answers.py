"""The first screen's answers, in plain words."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from castwise.task import Task
from castwise.wording import joined, number, quantity

ORDER = ("group", "time", "known_alloys", "new_alloys", "new_families", "also_group")
VERDICT_WORDS = {"skill": "Yes", "inconclusive": "Not proven", "no_skill": "No"}
ROUGH_R2, ROUGH_ROC_AUC = 0.5, 0.75  # below these, a bare "yes" would promise more than the skill gives


@dataclass(frozen=True)
class Answer:
    subject: str  # what would be cast next
    verdict: str
    is_own: bool
    evidence: str
    is_rough: bool

    @property
    def word(self) -> str:
        return "Roughly" if self.verdict == "skill" and self.is_rough else VERDICT_WORDS[self.verdict]

    @property
    def sentence(self) -> str:
        return f"{self.subject[0].upper()}{self.subject[1:]}: {self.word.lower()}. {self.evidence}"


def subject_of(question: str, settings: dict[str, Any], has_composition: bool) -> str:
    return {
        "known_alloys": "repeat casts of known alloys" if has_composition else "new rows like these",
        "new_alloys": "new alloys near known ones",
        "new_families": "new families of alloys",
        "group": f"rows of a new {joined(settings['group'])}",
        "also_group": f"rows of a new {joined(settings['validation']['also_group'])}",
        "time": "casts from another period",
    }[question]


def _evidence(task: Task, scores: pd.DataFrame) -> str:
    def span(metric: str) -> str:
        ends = scores.loc[metric, ["low", "high"]]
        return " to ".join(number(end) if metric == "mae" else f"{end:.2f}" for end in ends)

    value, level = scores["value"], scores["no_skill"]
    if task.kind == "regression":
        return (
            f"Typically off by {quantity(value['mae'], task.unit)} ({span('mae')}), against "
            f"{quantity(level['mae'], task.unit)} for guessing the mean; R² {value['r2']:.2f}."
        )
    ranking = f"ROC-AUC {value['roc_auc']:.2f} ({span('roc_auc')}; chance is 0.5)."
    if task.kind == "multiclass":
        guessing = f"{level['accuracy']:.0%} for guessing the commonest class"
        return f"Right {value['accuracy']:.0%} of the time, against {guessing}. {ranking}"
    false_alarms = 1 - value["specificity"]
    return f"Catches {value['recall']:.0%} of cases, with false alarms on {false_alarms:.0%} of the rest. {ranking}"


def _is_rough(task: Task, values: pd.Series) -> bool:
    return bool(values["roc_auc"] < ROUGH_ROC_AUC if task.is_classification else values["r2"] < ROUGH_R2)


def answers(task: Task, questions: pd.DataFrame, plan: dict[str, Any], settings: dict[str, Any]) -> list[Answer]:
    """One for each question that applies, the study's own first."""
    by_question = {name: rows.set_index("metric") for name, rows in questions.groupby("question")}
    return [
        Answer(
            subject_of(question, settings, plan["has_composition"]),
            by_question[question]["verdict"].iloc[0],
            question == plan["own"],
            _evidence(task, by_question[question]),
            _is_rough(task, by_question[question]["value"]),
        )
        for question in sorted(by_question, key=lambda name: (name != plan["own"], ORDER.index(name)))
    ]


def headline(task: Task, own: Answer) -> str:
    return {
        "skill": f"{task.target} can be predicted for {own.subject}{', but only roughly' * own.is_rough}.",
        "inconclusive": f"This table does not prove that {task.target} can be predicted for {own.subject}.",
        "no_skill": f"{task.target} cannot be predicted from this table for {own.subject}.",
    }[own.verdict]
