"""What happens around a Snakemake run, whether the castwise command or the user started it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from castwise.errors import USER_ERROR_EXIT_CODE, UserError
from castwise.folder import RESULT_FOLDERS, StudyFolder
from castwise.workflow.configuration import read_yaml
from castwise.workflow.job_server import start_job_server
from castwise.workflow.locations import LAUNCHER, ROOT
from castwise.workflow.study import load_studies
from castwise.workflow.wiring import Wiring


@contextmanager
def _stopping_on_mistakes() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(USER_ERROR_EXIT_CODE) from None


def _folders(wiring: Wiring) -> list[StudyFolder]:
    return [StudyFolder(Path(study.out)) for study in wiring.studies]


@_stopping_on_mistakes()
def load(config: dict[str, Any], workflow: Any) -> Wiring:
    """Reads the settings, and lets the jobs find this Python and this package."""
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    os.environ["CASTWISE_LAUNCHER"] = str(LAUNCHER)
    files = [str(path) for path in workflow.configfiles]
    if not (files or "data" in config):
        config = {**read_yaml(ROOT / "config" / "config.yaml"), **config}
    return Wiring(load_studies(config, files))


@_stopping_on_mistakes()
def protect(wiring: Wiring, workflow: Any) -> None:
    """Stops a run that would replace a file that is not ours."""
    if not workflow.is_main_process:
        return

    def is_output(path: Path) -> bool:
        return any(rule.is_producer(path.as_posix()) for rule in workflow.rules)

    for study, folder in zip(wiring.studies, _folders(wiring), strict=True):
        folder.refuse_to_overwrite(map(Path, {study.out, *study.targets}), is_output)


@_stopping_on_mistakes()
def begin(wiring: Wiring, workflow: Any) -> None:
    for folder in _folders(wiring):
        folder.lock()
        folder.begin()
    if workflow.local_exec and not workflow.deployment_settings.deployment_method:
        start_job_server()


def _outputs(jobs: Any) -> set[Path]:
    return {Path(path) for job in jobs for path in job.output}


def finish(wiring: Wiring, workflow: Any) -> None:
    """Removes the results that the settings no longer ask for."""
    asked = {job.rule.name for job in workflow.dag.jobs}
    ran = {job.rule.name for job in workflow.dag.needrun_jobs(exclude_finished=False)}
    current = _outputs(workflow.dag.jobs)
    for folder in _folders(wiring):
        if "all" in asked or ("models" in asked and "refit" in ran):
            folder.remove_results(lambda path: path not in current, (*RESULT_FOLDERS, "model"))
        if asked & {"all", "models"}:
            folder.unfinished.unlink(missing_ok=True)


@_stopping_on_mistakes()
def fail(wiring: Wiring, workflow: Any) -> None:
    """Passes on a user's mistake with its exit code, or else removes the results that were due to be redone."""
    if problems := [folder.problem.read_text("utf-8") for folder in _folders(wiring) if folder.problem.exists()]:
        raise UserError("\n".join(problems))
    due = _outputs(workflow.dag.needrun_jobs())
    for folder in _folders(wiring):
        folder.remove_results(due.__contains__)
