"""castwise run: saves the study's settings in its folder and calls Snakemake there."""

import argparse
import contextlib
import importlib.util
import os
import shutil
import sys
import warnings
from pathlib import Path

import yaml
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from castwise.cli.conclusion import print_conclusion
from castwise.cli.options import own_settings
from castwise.cli.progress import ProgressLog
from castwise.errors import USER_ERROR_EXIT_CODE, UserError
from castwise.folder import StudyFolder
from castwise.workflow.locations import ROOT, SNAKEFILE
from castwise.workflow.study import Study, bundled_study, load_study

SETTINGS_FILE = "castwise.yaml"
HEADING = (
    "# Written by `castwise run`, which replaces it. To repeat the run: castwise run --config THIS_FILE --out DIR\n"
)
LAST_LINES = 25
NO_ROOM_BYTES = 2_000_000


def _study(arguments: argparse.Namespace) -> Study:
    if arguments.example and arguments.config:
        raise UserError("Give --example or --config, not both. --set changes an example's settings.")
    file = bundled_study(arguments.example) if arguments.example else arguments.config
    own = own_settings(arguments, file)
    if "data" not in own or "target" not in own:
        raise UserError("Name a table and its target: castwise run TABLE --target COL --out DIR")
    if arguments.example and "scheil" in own and not importlib.util.find_spec("pycalphad"):
        warnings.warn('The example runs without its phase fractions, which need: pip install ".[scheil]"', stacklevel=1)
        del own["scheil"]
    if arguments.cores is not None and arguments.cores < 1:
        raise UserError("--cores must be 1 or more.")
    return load_study({**own, "out": "."}, file)


def _save_settings(study: Study, folder: StudyFolder) -> Path:
    path = folder.root / SETTINGS_FILE
    if path.exists() and not path.read_bytes().startswith(HEADING[:28].encode()):
        raise UserError(f"'{path}' is not castwise's, and a run would replace it. Rename it, or use another folder.")
    folder.lock()
    draft = folder.state / SETTINGS_FILE
    try:
        draft.write_text(
            HEADING + yaml.safe_dump(study.portable(), allow_unicode=True, sort_keys=False), encoding="utf-8"
        )
    except OSError as error:
        raise UserError(f"Cannot write to '{folder.root}': {error.strerror}. Make room, then run again.") from None
    return draft.replace(path)


def _snakemake_words(arguments: argparse.Namespace, settings: Path) -> list[str]:
    cores = arguments.cores or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count())
    # The profiles that come with castwise can be named from anywhere.
    theirs = [
        str(ROOT / "profiles" / word) if before == "--profile" and word == "slurm" and not Path(word).exists() else word
        for before, word in zip(["", *arguments.snakemake], arguments.snakemake, strict=False)
    ]
    place = ["--snakefile", str(SNAKEFILE), "--directory", str(settings.parent), "--configfile", str(settings)]
    return ["models" if arguments.only else "all", *place, "--cores", str(cores), *theirs]


def _call_snakemake(words: list[str], log_path: Path) -> tuple[int, ProgressLog]:
    """In this process, so that killing the command kills the run."""
    from snakemake.cli import main

    console = Console(file=sys.stderr)
    columns = TextColumn("{task.description:20}"), BarColumn(), TimeElapsedColumn()
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    status, here = 0, Path.cwd()
    with progress, log_path.open("wb", buffering=0) as file, contextlib.chdir(here):
        log = ProgressLog(file, progress)
        try:
            with contextlib.redirect_stderr(log):
                main(words)
        except SystemExit as stop:
            status = int(stop.code or 0)
        except OSError as error:  # Snakemake could not write its own records
            status = 1
            log.write(f"{error}\n")
    return status, log


def _report_failure(status: int, log: ProgressLog, folder: StudyFolder) -> None:
    text = "".join(log.text)
    if status == USER_ERROR_EXIT_CODE and "Error: " in text:
        raise UserError(
            text[text.rindex("\nError: ") + 1 if "\nError: " in text else 0 :].removeprefix("Error: ").strip()
        )
    if shutil.disk_usage(folder.root).free < NO_ROOM_BYTES:
        raise UserError(f"The disk is full in '{folder.root}'. Make room; the same command then goes on from here.")
    logs = [path for name in log.failed_logs if (path := folder.root / name).exists()]
    shown = (logs and logs[0].read_text(errors="replace")) or text
    if "on user request" not in text:
        print(*shown.splitlines()[-LAST_LINES:], sep="\n", file=sys.stderr)
    print("The run stopped. Finished steps are kept: the same command goes on from here.", file=sys.stderr)
    print(f"The full log is {folder.state / 'snakemake.log'}", file=sys.stderr)


def run(arguments: argparse.Namespace) -> int:
    study, folder = _study(arguments), StudyFolder(arguments.out.resolve())
    saved, had_report = folder.root / SETTINGS_FILE, (folder.root / "report.html").exists()
    earlier = saved.read_bytes() if saved.exists() else None
    words = _snakemake_words(arguments, _save_settings(study, folder))
    status, log = _call_snakemake(words, folder.state / "snakemake.log")
    has_report, is_complete = (folder.root / "report.html").exists(), not status and log.is_complete
    # After a dry run or a mistake, the results are still those of the earlier settings.
    if earlier and has_report and not is_complete and status in (0, USER_ERROR_EXIT_CODE):
        saved.write_bytes(earlier)
    if had_report and not has_report:
        print(f"The earlier report is out of date, and now in {folder.state / 'previous'}", file=sys.stderr)
    if status:
        _report_failure(status, log, folder)
    elif is_complete:
        folder.unfinished.unlink(missing_ok=True)  # with nothing to do, Snakemake calls no hook
        print_conclusion(study, arguments.out, is_model_only=bool(arguments.only))
    return status
