"""What a finished run prints: findings, verdicts and where the results are."""

import json
import shlex
from pathlib import Path

from rich.console import Console
from rich.text import Text

from castwise.workflow.study import Study

COLOURS = {"skill": "green", "inconclusive": "yellow", "no_skill": "red"}
MOST_FINDINGS = 8


def _print_summary(console: Console, path: Path) -> None:
    summary = json.loads(path.read_bytes())
    if summary["findings"]:
        console.print(Text("What to know about the data:"))
    for finding in summary["findings"][:MOST_FINDINGS]:
        console.print(Text(f"  - {finding['message']}"))
    if (more := len(summary["findings"]) - MOST_FINDINGS) > 0:
        console.print(Text(f"  ... and {more} more in the report."))
    verdict = (summary["verdict"].replace("_", " "), f"bold {COLOURS[summary['verdict']]}")
    console.print(Text.assemble(f"\n{summary['target']}: ", verdict))
    for sentence in summary["conclusions"]:
        console.print(Text(f"  {sentence}"))


def print_conclusion(study: Study, folder: Path, is_model_only: bool) -> None:
    console = Console(soft_wrap=True)
    for place in [folder] if study.has_curves else [folder / out for out in study.targets]:
        if is_model_only and (place / "model").exists():
            console.print(Text(f"The model is ready: castwise predict {shlex.quote(str(place))} TABLE"))
        elif (place / "summary.json").exists():
            _print_summary(console, place / "summary.json")
    if (folder / "report.html").exists():
        console.print(Text(f"\nReport: {folder / 'report.html'}"))
