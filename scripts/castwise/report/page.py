"""Renders the HTML pages. Everything is inside the one file, and all text is escaped."""

import base64
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from castwise.data.elements import parse_header
from castwise.report.catalogue import SECTIONS, Exhibit
from castwise.report.labels import METHOD_LABELS, METRIC_LABELS, MODEL_LABELS
from castwise.wording import number

MOST_TABLE_ROWS = 200
HEADINGS = {
    **METRIC_LABELS,
    **{f"no_skill_{name}": f"{label} with no skill" for name, label in METRIC_LABELS.items()},
    "feature": "column",
    "gain": "gain over no skill",
    "iqr": "interquartile range",
    "vif": "variance inflation",
    "clusters": "families",
}


@dataclass(frozen=True)
class Picture:
    png: bytes
    caption: str

    @property
    def address(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.png).decode()}"


@dataclass
class Section:
    key: str
    title: str
    figures: list[tuple[str, str, Picture]] = field(default_factory=list)  # name, title, picture
    tables: list[tuple[str, str, pd.DataFrame]] = field(default_factory=list)


def arrange(
    figures: dict[str, tuple[Exhibit, Picture]], tables: dict[str, tuple[Exhibit, pd.DataFrame]]
) -> list[Section]:
    sections = {key: Section(key, title) for key, title in SECTIONS.items()}
    for name, (exhibit, picture) in figures.items():
        sections[exhibit.section].figures.append((name, exhibit.title, picture))
    for name, (exhibit, table) in tables.items():
        if len(table):
            sections[exhibit.section].tables.append((name, exhibit.title, table))
    return [section for section in sections.values() if section.figures or section.tables]


def _readable(table: pd.DataFrame) -> pd.DataFrame:
    """With the names that the figures use. The CSV file keeps those that scripts read."""
    labels = {"model": MODEL_LABELS, "metric": METRIC_LABELS, "method": METHOD_LABELS}
    if "metric" in table:  # elsewhere, `other` is one of the user's columns
        labels["other"] = MODEL_LABELS
    filled = table.loc[:, (table.notna() & table.ne("")).any()]
    return filled.replace(labels).rename(columns=_heading)


def _heading(name: str) -> str:
    return name if parse_header(name) else HEADINGS.get(name, name.replace("_", " "))


def _cell(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "" if np.isnan(value) else number(value, 4 if abs(value) >= 100 else 3)
    return "" if value is None else str(value)


def render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("page_templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"cell": _cell, "number": number, "readable": _readable}
    environment.globals |= {"most_rows": MOST_TABLE_ROWS, "metric_labels": METRIC_LABELS}
    return environment.get_template(template).render(**values)
