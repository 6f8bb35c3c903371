"""The target column as a task and its labels."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from castwise.data.columns import Column
from castwise.data.names import counted, listed, tidy, words
from castwise.data.numbers import MISSING, label_key
from castwise.errors import UserError, did_you_mean
from castwise.finding import Finding
from castwise.settings import Settings
from castwise.task import Task

MIN_ROWS = 10
MIN_CASES = 4
MAX_CLASSES = 30
_YES = {"yes", "y", "true", "t", "1", "ja", "wahr", "oui"}
_NO = {"no", "n", "false", "f", "0", "nein", "falsch", "non"}
_BAD_WORDS = {
    *("bad", "fail", "failed", "failure", "reject", "rejected", "scrap", "scrapped", "defect", "defects", "defective"),
    *("crack", "cracks", "cracked", "cracking", "tear", "tears", "tearing", "torn", "twin", "twins", "twinned"),
    *("fault", "faults", "faulty", "damage", "damaged", "broken", "fracture", "fractured", "porosity", "porous"),
}
_GOOD_WORDS = {
    *("ok", "okay", "good", "pass", "passed", "sound", "intact", "accept", "accepted", "acceptable", "approved"),
    *("conform", "conforming", "conformant", "compliant", "qualified", "satisfactory", "successful", "usable"),
    *("stable", "normal", "safe", "uniform"),
}
_EVENTS = _YES | _BAD_WORDS | {"ng", "nok", "x", "positive"}
_NON_EVENTS = _NO | _GOOD_WORDS | {"none", "negative"}
_NEGATED = re.compile(r"(?:no[nt]?[ _-]|non|not|no|un-?)([^\W_].*)")
_STEM = 5  # letters that `inclusion` and `Inclusions` must share
_STRAY_SHARE, _ALL_STRAYS_SHARE = 0.01, 0.2
_CLASS_WORDS = {"class", "category", "type", "phase", "mode", "label", "code"}


@dataclass(frozen=True, eq=False)
class Target:
    task: Task
    labels: np.ndarray
    findings: list[Finding] = field(default_factory=list)


def _leaning(key: str, target: str) -> int:
    """1 for a label that names the event, -1 for one that names its absence, and 0 if its words do not tell."""
    if key in _EVENTS | _NON_EVENTS:
        return 1 if key in _EVENTS else -1
    negated = words(match[1]) if (match := _NEGATED.fullmatch(key)) else []
    if known := [word for word in negated if word in _BAD_WORDS | _GOOD_WORDS]:
        return 1 if known[0] in _GOOD_WORDS else -1
    stems = {word[:_STEM] for word in words(target)}
    return -1 if negated and all(word[:_STEM] in stems for word in negated) else 0


def stray_labels(column: Column, settings: Settings) -> list[str]:
    """`NA`, `-` or a rare `maybe` beside `yes` and `no` is a gap; among other labels it is a class."""
    if column.is_numeric:
        return []
    counts = {level: count for level, count in column.values.value_counts().items() if label_key(level) not in MISSING}
    leanings = {level: _leaning(label_key(level), column.name) for level in counts}
    if not {1, -1} <= set(leanings.values()):
        return []
    answers = {label_key(level) for level in counts if leanings[level]}
    if others := [counts[level] for level in counts if not leanings[level]]:
        rows = sum(counts.values())
        is_two_way = settings.task != "multiclass" and (len(answers) == 2 or answers <= _YES | _NO)
        are_rare = max(others) < max(MIN_CASES, _STRAY_SHARE * rows) and sum(others) <= _ALL_STRAYS_SHARE * rows
        if not (is_two_way and are_rare):
            return []
    return [level for level in column.values.categories if not leanings.get(level)]


def _as_target(column: Column, settings: Settings) -> Column:
    """The column as numbers for regression, or as labels for classification."""
    name = column.name
    if (settings.target_above is not None or settings.task == "regression") and not column.is_numeric:
        raise UserError(
            f"The target '{name}' holds labels such as {listed(list(column.values.categories), 3)}, not numbers. "
            "Remove `task` and `target_above`, or list the column under reading.numbers."
        )
    if settings.target_above is not None:
        codes = (column.values > settings.target_above).astype(int)
        return replace(column, kind="category", values=pd.Categorical.from_codes(codes, ["no", "yes"]))
    if column.is_numeric:
        distinct = np.unique(column.values)
        is_coded = len(distinct) <= 12 and bool(_CLASS_WORDS.intersection(words(name)[-1:]))
        if settings.task == "regression" or not (settings.task or settings.positive or len(distinct) <= 2 or is_coded):
            return replace(column, kind="number")
    return replace(column, kind="category", values=_merge_synonyms(column.labels))


def _merge_synonyms(labels: pd.Categorical) -> pd.Categorical:
    """`Y`, `yes` and `1` in one column are one class."""
    keys = [label_key(level) for level in labels.categories]
    if len(keys) <= 2 or not set(keys) <= _YES | _NO:
        return labels
    codes = np.array([key in _YES for key in keys], dtype=int)[labels.codes]
    return pd.Categorical.from_codes(codes, ["no", "yes"])


def encode_target(column: Column, settings: Settings, file: str) -> Target:
    """`column` has no blanks left."""
    name, rows = column.name, len(column.values)
    if rows < MIN_ROWS:
        raise UserError(
            f"{file} has {counted(rows, 'usable row')} with a value of '{name}', and at least {MIN_ROWS} are needed. "
            "Add rows, or loosen the cleaning settings."
        )
    target = _as_target(column, settings)
    if len(np.unique(target.floats)) == 1:
        remedy = "another target" if settings.target_above is None else "another `target_above`"
        raise UserError(
            f"The target '{name}' is constant: it is '{target.labels[0]}' in every usable row of {file}, so there is "
            f"nothing to predict. Add rows with another outcome, or choose {remedy}."
        )
    if target.is_numeric:
        return Target(Task("regression", name, unit=target.unit), target.values)
    counts = dict(zip(target.values.categories, np.bincount(target.values.codes).tolist(), strict=True))
    _check_classes(name, counts, settings)
    if len(counts) > 2 and settings.positive is None:
        return Target(Task("multiclass", name, tuple(counts)), target.values.codes.astype(np.int64))
    positive, findings = _positive_class(name, counts, settings.positive)
    others = [level for level in counts if level != positive]
    classes = (others[0] if len(others) == 1 else f"not {positive}", positive)
    labels = np.asarray(target.values == positive).astype(np.int64)
    _check_cases(name, dict(zip(classes, np.bincount(labels).tolist(), strict=True)))
    return Target(Task("binary", name, classes), labels, findings)


def _check_classes(name: str, counts: dict[str, int], settings: Settings) -> None:
    if len(counts) > MAX_CLASSES:
        raise UserError(
            f"The target '{name}' has {len(counts):,} different labels, such as {listed(list(counts), 3)}; the limit "
            f"is {MAX_CLASSES} classes. If it is a measurement, list it under reading.numbers."
        )
    if settings.task == "binary" and len(counts) > 2 and settings.positive is None:
        raise UserError(
            f"The target '{name}' has {len(counts)} classes: {listed(list(counts))}. For a binary task, name the "
            "event with --positive, or set `target_above`."
        )
    _check_cases(name, counts)


def _check_cases(name: str, counts: dict[str, int]) -> None:
    runner_up = sorted(counts, key=counts.__getitem__)[-2]
    if counts[runner_up] < MIN_CASES:
        raise UserError(
            f"The target '{name}' has too few cases: '{runner_up}' occurs in {counted(counts[runner_up], 'row')}, "
            f"and at least {MIN_CASES} are needed. Add such rows, or merge rare classes."
        )


def _positive_class(name: str, counts: dict[str, int], wanted: str | None) -> tuple[str, list[Finding]]:
    by_key = {label_key(level): level for level in counts}
    if wanted is not None:
        key = label_key(tidy(wanted))
        synonyms = next((words for words in (_YES, _NO) if key in words), set())
        match = by_key.get(key) or next((level for known, level in by_key.items() if known in synonyms), None)
        if match is None:
            raise UserError(f"positive: the target '{name}' has no class '{wanted}'. {did_you_mean(wanted, counts)}")
        return match, []
    leaning = {key: _leaning(key, name) for key in by_key}
    if len(set(leaning.values())) > 1:
        return by_key[max(leaning, key=leaning.__getitem__)], []
    rarer = min(reversed(counts), key=counts.__getitem__)
    message = f"'{rarer}', the rarer class of '{name}', is taken as the event. --positive names the other."
    return rarer, [Finding("positive_class", message, [name])]
