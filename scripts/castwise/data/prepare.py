"""From a table and the settings to features, labels and findings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from castwise.data import drift, quality, roles
from castwise.data.cleaning import RowLog, apply_plant_rules, flag_outliers
from castwise.data.columns import Column, frame_of, read_columns
from castwise.data.dates import DAYS, calendar_days
from castwise.data.description import describe
from castwise.data.expansion import expand
from castwise.data.names import counted, find_column, find_columns, listed
from castwise.data.reading import Table
from castwise.data.target import Target, encode_target, stray_labels
from castwise.errors import UserError
from castwise.finding import Finding
from castwise.schema import Schema
from castwise.settings import Settings
from castwise.task import Task

BLANK_GROUP = "(blank)"


@dataclass(frozen=True, eq=False)
class Prepared:
    features: pd.DataFrame
    schema: Schema
    labels: np.ndarray
    task: Task
    keys: pd.DataFrame  # the group columns as text, under the names that the settings give
    time: np.ndarray | None
    row_numbers: np.ndarray
    left_out: pd.DataFrame  # row, reason
    dropped: dict[str, str]
    findings: list[Finding]  # the most serious first


def prepare(table: Table, settings: Settings, target: str) -> Prepared:
    return Survey(table, settings, read_columns(table, settings.reading), target).prepared()


class Survey:
    """Decides on every row and column of a table. Without a target, it does what needs none."""

    def __init__(self, table: Table, settings: Settings, columns: Mapping[str, Column], target: str | None) -> None:
        self._table, self._settings = table, settings
        self._expansion = expand(columns, settings, len(table.cells))
        self._columns = self._expansion.columns
        self._target_name = None if target is None else self._find(target, "target")
        self._clock = self._columns[self._find(settings.time, "time")] if settings.time else None
        self._rows = RowLog(table.row_numbers)
        self._roles = roles.ColumnLog(list(self._columns), self._find_all(settings.keep, "keep"))

        self._exclude_as_asked()
        self._leave_out_rows()
        self._choose_features()
        flag_outliers(self._rows, [self._columns[name] for name in self._roles.used], settings.cleaning)

        self._target = self._encode_target()
        self._kept = self._kept_columns()
        roles.leave_out_uninformative(self._roles, self._kept)
        self._features = [_as_feature(self._kept[name]) for name in self._roles.used]
        self._time, timing_findings = self._timing()
        self.dropped = self._roles.dropped
        self.findings = self._findings(timing_findings)

    def prepared(self) -> Prepared:
        assert self._target is not None
        if not self._features:
            reasons = "".join(f" '{name}': {reason}." for name, reason in list(self.dropped.items())[:6])
            raise UserError(
                f"{self._table.name} has no column left to predict '{self._target_name}' from. Add columns, or put "
                f"one back with --set keep=NAME.{reasons}"
            )
        return Prepared(
            features=frame_of(self._features, len(self._target.labels)),
            schema=describe(self._features, self._kept, self._expansion, self._roles.constants),
            labels=self._target.labels,
            task=self._target.task,
            keys=self._keys(),
            time=self._time,
            row_numbers=self._rows.row_numbers,
            left_out=self._rows.left_out(),
            dropped=self.dropped,
            findings=self.findings,
        )

    def _find(self, name: str, setting: str) -> str:
        return find_column(name, list(self._columns), f"{self._table.name}, {setting}")

    def _find_all(self, names: Sequence[str], setting: str) -> list[str]:
        return find_columns(names, list(self._columns), f"{self._table.name}, {setting}")

    def _kept_columns(self) -> dict[str, Column]:
        kept = self._rows.kept
        return self._columns if kept.all() else {name: column.take(kept) for name, column in self._columns.items()}

    def _exclude_as_asked(self) -> None:
        settings, log, formula = self._settings, self._roles, self._expansion.formula
        for name in filter(None, [self._target_name, formula]):
            del log.used[name]
        for name in self._find_all(settings.target, "target"):
            log.exclude(name, "it is another target of this study", is_final=True)
        for name in self._find_all(settings.drop, "drop"):
            log.exclude(name, "`drop` names it", is_final=True)
        for name in self._find_all(settings.group, "group"):
            if name == self._target_name:
                raise UserError(f"group: '{name}' is the target. Group by a heat, an alloy or a batch instead.")
            if not roles.is_quantity(self._columns[name]):
                log.exclude(name, "it names the groups that are held out together")
        for name in self._find_all(settings.validation.also_group, "validation.also_group"):
            if not self._columns[name].is_numeric:
                log.exclude(name, "it names the groups that are held out together")
        if self._clock:
            log.exclude(self._clock.name, "it orders the rows in time")

    def _leave_out_rows(self) -> None:
        log = self._rows
        if target := self._target_name:
            column = self._columns[target]
            log.leave_out(column.blank, "blank_target", f"the target '{target}' is blank or unreadable", [target])
            if strays := stray_labels(column, self._settings):
                reason = f"the target '{target}' is neither of its two answers, but {listed(strays)}"
                log.leave_out(column.values.isin(strays), "blank_target", reason, [target])
        if formula := self._expansion.formula:
            fraction = next(column for column in self._columns.values() if column.source == "formula")
            reason = f"the formula in '{formula}' is blank or unreadable"
            log.leave_out(fraction.blank, "unreadable_formula", reason, [formula])
        for name in self._find_all(self._settings.group, "group"):
            # Such a row could belong to any group, so no fold is safe for it.
            log.leave_out(self._columns[name].blank, "blank_group", f"the group '{name}' is blank", [name])
        if clock := self._clock:
            self._moments = drift.time_of(clock)
            reason = f"the time '{clock.name}' is blank or unreadable"
            log.leave_out(np.isnan(self._moments), "blank_time", reason, [clock.name])
        apply_plant_rules(log, self._columns, self._settings.cleaning)

    def _encode_target(self) -> Target | None:
        if self._target_name is None:
            self._rows.require_rows(self._table.name)
            return None
        column = self._columns[self._target_name].take(self._rows.kept)
        try:
            return encode_target(column, self._settings, self._table.name)
        except UserError as error:  # the rows that were left out may be the cause
            raise UserError(" ".join([str(error), *self._rows.explanations])) from None

    def _choose_features(self) -> None:
        log, target, kept = self._roles, self._encode_target(), self._kept_columns()
        roles.leave_out_non_inputs(log, kept, self._target_name)
        roles.leave_out_uninformative(log, kept)
        if target:
            roles.leave_out_leaks(log, kept, target)
            targets = {target.task.target, *self._find_all(self._settings.target, "target")}
            roles.leave_out_relatives(log, kept, self._expansion.inputs, target.task.target, targets)
            dropped = self._find_all(self._settings.drop, "drop")
            roles.note_derived_from_dropped(log, self._expansion.inputs, dropped, target.task.target)

    def _timing(self) -> tuple[np.ndarray | None, list[Finding]]:
        if self._clock:
            time = self._moments[self._rows.kept]
            return time, drift.target_drift(self._target, time, f"'{self._clock.name}'")
        dates = [column for column in self._kept.values() if column.kind == "date"]
        has_groups = bool(self._settings.group) or any(column.element for column in self._features)
        return drift.default_timing(self._features, dates, self._target, has_groups)

    def _keys(self) -> pd.DataFrame:
        keys = {}
        for name in [*self._settings.group, *self._settings.validation.also_group]:
            labels = self._kept[self._find(name, "group")].labels
            keys[name] = np.array([*labels.categories, BLANK_GROUP], dtype=object)[labels.codes]
        return pd.DataFrame(keys, index=pd.RangeIndex(len(self._rows.row_numbers)), dtype=object)

    def _findings(self, timing: list[Finding]) -> list[Finding]:
        rows, target = self._rows.row_numbers, self._target
        shown = [column for name, column in self._kept.items() if name in self._roles.used or name == self._target_name]
        misread = [column for name, column in self._kept.items() if column.kind == "id" and name in self.dropped]
        findings = [
            *self._roles.findings,
            *self._rows.findings,
            *quality.impossible_compositions(list(self._kept.values()), rows),
            *quality.typos(shown, rows),
            *quality.repeats(self._features, target.labels if target else None, rows),
            *timing,
            *(
                [*quality.few_cases(target.task, target.labels, len(self._features)), *target.findings]
                if target
                else []
            ),
            *self._blank_groups(),
            *self._table.findings,
            *(finding for column in [*shown, *misread] for finding in column.findings),
            *quality.mostly_empty(self._features),
        ]
        return sorted(findings, key=lambda finding: (finding.code not in roles.AFTERWARDS, finding.code == "outliers"))

    def _blank_groups(self) -> list[Finding]:
        return [
            Finding("blank_group", f"'{name}' is blank in {counted(count, 'row')}, which count as one group.", [name])
            for name in self._find_all(self._settings.validation.also_group, "validation.also_group")
            if (count := int(self._kept[name].blank.sum()))
        ]


def _as_feature(column: Column) -> Column:
    """A date that the user keeps is a number, since as a label no later date would be known."""
    if column.kind == "date" and not column.is_numeric:
        return replace(column, values=calendar_days(column.values, column.name), unit=DAYS)
    return column
