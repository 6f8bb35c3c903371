"""Which columns are features, and why each of the others is not."""

from collections.abc import Mapping

import numpy as np

from castwise.data import leaks
from castwise.data.columns import Column
from castwise.data.description import balance_element
from castwise.data.header import UNNAMED
from castwise.data.kinds import is_named_as_code, is_named_as_record
from castwise.data.names import listed
from castwise.data.outcomes import is_named_as_setting, is_provenance, shared_outcome_family
from castwise.data.target import Target
from castwise.finding import Finding
from castwise.task import Task

AFTERWARDS = {"leak_by_value", "leak_by_blank", "leak_jointly", "other_outcome"}
_MIN_FILLED = 3
_LONG_CODE = 1_000


class ColumnLog:
    """Each column is left out once, for the first reason that applies."""

    def __init__(self, names: list[str], keep: list[str]) -> None:
        self.used = dict.fromkeys(names)  # an ordered set
        self.dropped: dict[str, str] = {}
        self.known_afterwards: set[str] = set()
        self.constants: list[str] = []
        self._keep = keep
        self._findings: dict[tuple[str, str], list[str]] = {}

    def exclude(self, name: str, reason: str, is_final: bool = False) -> None:
        """For what follows from the settings, which needs no finding. `keep` overrides it unless it is final."""
        if name in self.used and (is_final or name not in self._keep):
            del self.used[name]
            self.dropped[name] = reason

    def leave_out(self, name: str, code: str, reason: str, is_final: bool = False) -> None:
        """For castwise's own judgement."""
        if name not in self.used:
            return
        self.exclude(name, reason, is_final)
        if name in self.used:
            self.note(name, code, f"used as `keep` asks, although {reason}.")
            return
        self.note(name, code, f"left out because {reason}.{'' if is_final else ' --keep puts it back.'}")
        if code in AFTERWARDS:
            self.known_afterwards.add(name)

    def note(self, name: str, code: str, sentence: str) -> None:
        """`sentence` goes on from "it is". Columns with the same one share a finding."""
        self._findings.setdefault((code, sentence), []).append(name)

    @property
    def findings(self) -> list[Finding]:
        return [
            Finding(code, f"{'Each of ' * (len(names) > 1)}{listed(names)} is {text}", names)
            for (code, text), names in self._findings.items()
        ]


def is_quantity(column: Column) -> bool:
    """Whole numbers without a unit may be mere codes, and a held-out group's code means nothing to a model."""
    if column.kind != "number":
        return False
    name, distinct = column.name, np.unique(column.values[~column.blank])
    if column.element or column.unit or len(distinct) < 2 or (distinct % 1).any():
        return True
    if is_named_as_code(name) or is_named_as_record(name) or np.median(np.diff(distinct)) == 1:
        return False
    # A setting that many rows share is short or round, or its name says what it is.
    return bool(np.median(distinct) < _LONG_CODE or not (distinct % 5).any() or is_named_as_setting(name))


def leave_out_non_inputs(log: ColumnLog, columns: Mapping[str, Column], target: str | None) -> None:
    """By names and kinds alone."""
    for name in list(log.used):
        column = columns[name]
        if is_provenance(column):
            log.leave_out(name, "provenance_column", "it is a note or a source, which a new row will not share")
        elif column.kind == "formula":
            log.leave_out(name, "redundant_formula", "it is a formula, and other columns give the composition")
        elif column.kind == "id":
            log.leave_out(name, "id_column", _id_reason(column))
        elif column.kind == "date":
            log.leave_out(name, "date_column", "it is a date, and new rows will be later than any seen")
        elif name.startswith(UNNAMED):
            log.leave_out(name, "unnamed_column", "it has no header")
        elif target and column.source == "column" and (family := shared_outcome_family(column, target)):
            log.leave_out(name, "other_outcome", f"it is another outcome: like '{target}', a {family} found afterwards")


def _id_reason(column: Column) -> str:
    known = column.floats[~column.blank]
    if len(np.unique(known)) < 0.9 * len(known):
        return "it is an ID (rows share it, so --group can hold them out together)"
    return f"it {'has no header, and ' * column.name.startswith(UNNAMED)}is an ID or a row number"


def leave_out_uninformative(log: ColumnLog, columns: Mapping[str, Column]) -> None:
    for name in list(log.used):
        column = columns[name]
        known = column.floats[~column.blank]
        if not len(known):
            log.leave_out(name, "empty_column", "it is empty", is_final=True)
        elif len(known) < min(_MIN_FILLED, len(column.values) / 2):
            log.leave_out(name, "mostly_empty", "it is blank in nearly every row")
        elif known.min() == known.max() and len(known) > 0.9 * len(column.values):  # `x` or blank is two values
            log.leave_out(name, "constant_column", "it is constant")
            if name not in log.used:
                log.constants.append(name)


def leave_out_leaks(log: ColumnLog, columns: Mapping[str, Column], target: Target) -> None:
    task, sample = target.task, _sample(target.labels, target.task)
    labels = target.labels[sample]
    # Of a one-hot set, the columns still in use leak even if some are out already, for example as other targets.
    others = [name for name in log.dropped if task.kind == "binary" and columns[name].kind in ("number", "category")]
    sampled = {name: columns[name].take(sample) for name in [*log.used, *others]}
    for name in list(log.used):
        leak = leaks.find_leak(sampled[name], labels, task)
        if leak and leak.is_clear:
            log.leave_out(name, leak.code, f"it gives '{task.target}' away: {leak.evidence}")
            del sampled[name]
        elif leak:
            remedy = f"If it is known only after '{task.target}' is, leave it out with --drop."
            log.note(name, leak.code, f"used, but {leak.evidence}. {remedy}")
    originals = [column for column in sampled.values() if column.source == "column"]
    names, evidence = leaks.find_joint_leak(originals, labels, task)
    for name in names:
        log.leave_out(name, "leak_jointly", f"it gives '{task.target}' away: {evidence}")


def leave_out_relatives(
    log: ColumnLog, columns: Mapping[str, Column], inputs: Mapping[str, list[str]], target: str, targets: set[str]
) -> None:
    """Columns that the target is computed from, and those computed from it or from another result."""
    for name in inputs.get(target, []):
        log.leave_out(name, "leak_by_value", f"the target '{target}' is computed from it")
    if columns[target].element and (balance := balance_element(list(columns.values()))):
        log.leave_out(balance, "leak_jointly", f"it is the balance, so with the other elements it gives '{target}'")
    for name, parts in inputs.items():
        if results := [part for part in parts if part in targets or part in log.known_afterwards]:
            reason = f"it is computed from '{results[0]}', which is known only afterwards"
            log.leave_out(name, "leak_by_value", reason, is_final=not targets.isdisjoint(results))


def note_derived_from_dropped(log: ColumnLog, inputs: Mapping[str, list[str]], dropped: list[str], target: str) -> None:
    """`drop` is the remedy for a leak, but people also drop the parts of a ratio to keep the ratio alone."""
    for name, parts in inputs.items():
        if name in log.used and (sources := [part for part in parts if part in dropped]):
            remedy = f"If that is known only after '{target}' is, leave this out too with --drop."
            log.note(name, "possible_leak", f"used, but computed from {listed(sources)}, which `drop` names. {remedy}")


def _sample(labels: np.ndarray, task: Task) -> np.ndarray:
    """Positions spread evenly over a long table, with every row of its rare classes."""
    chosen = np.arange(len(labels)) % -(-len(labels) // leaks.MAX_ROWS) == 0
    if task.is_classification:
        chosen |= np.bincount(labels)[labels] < 500
    return np.flatnonzero(chosen)
