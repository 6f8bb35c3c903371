"""Writes docs/settings.md from the settings model and the catalogues."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from castwise.models.catalogue import BLEND, CATALOGUE
from castwise.report.catalogue import FIGURES
from castwise.settings import Settings

INTRODUCTION = """<!-- Written by `make generated`. -->
# Settings

A study is a YAML file in which only `data` and `target` are required. Paths are relative to that file.

```yaml
data: casts.xlsx
target: Cracked
preset: hot-tearing
tuning: {trials: 100}
```

Run it with `castwise run --config study.yaml --out DIR`, or with `snakemake --cores 8 --configfile study.yaml`, which
writes to `results/study/`. `--set tuning.trials=100` or `--set 'models=[svm, xgboost]'` sets any key. `--drop`,
`--keep` and `--group` add to the file's lists.

Later layers win: the defaults below, the effort (`config/efforts.yaml`), the preset (`config/presets/`), its
budgets for that effort, the study's file, the options, `--set`. An unknown key stops the run before any job starts.
"""


def _inside(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _inside(argument)


def _rows(section: type[BaseModel], prefix: str = "") -> Iterator[str]:
    for name, field in section.model_fields.items():
        parts = list(_inside(field.annotation))
        if field.description:
            choices = [f"`{value}`" for part in parts if get_origin(part) is Literal for value in get_args(part)]
            default = (
                "required" if field.is_required() else f"`{json.dumps(field.get_default(call_default_factory=True))}`"
            )
            meaning = field.description + (f" One of {', '.join(choices)}." if choices else "")
            yield f"| `{prefix}{name}` | {default} | {meaning.replace('|', chr(92) + '|')} |"
        for inner in (part for part in parts if isinstance(part, type) and issubclass(part, BaseModel)):
            joint = {dict: ".NAME.", list: "[]."}.get(get_origin(field.annotation), ".")
            yield from _rows(inner, f"{prefix}{name}{joint}")


def _models() -> Iterator[str]:
    for name, family in CATALOGUE.items():
        tasks = " and ".join(["classes"] * family.classifies + ["values"] * family.regresses)
        space = ", ".join(
            f"`{key}` {span.low:g} to {span.high:g}{' (log)' * span.log}" for key, span in family.space.items()
        )
        yield f"| `{name}` | {family.label} | {tasks} | {space} | {family.max_rows:,} |"


def generated() -> dict[Path, str]:
    lines = [
        INTRODUCTION,
        *("## Keys\n", "| Key | Default | Meaning |", "|---|---|---|", *_rows(Settings)),
        "\n## Models\n",
        f"The default blend is {', '.join(f'`{name}`' for name in BLEND)}.",
        "A model that does not suit the target is passed over; a linear one is replaced by `logistic` or `ridge`.",
        "Past its row limit, which `sampling.row_scale` multiplies, a model trains on a sample.\n",
        *("| Name | Model | Predicts | Search space | Row limit |", "|---|---|---|---|---|", *_models()),
        *("\n## Figures\n", "| Name | Shows |", "|---|---|"),
        *(f"| `{name}` | {exhibit.title} |" for name, exhibit in FIGURES.items()),
    ]
    return {Path(__file__).parents[1] / "docs" / "settings.md": "\n".join(lines) + "\n"}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
