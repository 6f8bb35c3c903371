"""Looks after a study's folder: one run at a time, no stale result, and no harm to files that are not ours."""

import contextlib
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from castwise.errors import UserError
from castwise.fingerprint import text_hash

HEADLINES = ("report.html", "summary.json")
RESULT_FOLDERS = ("tables", "figures")


class StudyFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.state = root / ".castwise"
        self.unfinished = self.state / "unfinished"
        self.problem = self.state / "problem.txt"
        self.scratch = self.state / "partial"
        self._ledger = self.state / "written"

    def lock(self) -> None:
        """Held until this process ends, however it ends, so nothing ever needs unlocking."""
        from filelock import FileLock, Timeout

        try:
            self.state.mkdir(parents=True, exist_ok=True)
            _HELD.append(FileLock(self.state.resolve() / "lock", is_singleton=True).acquire(blocking=False))
        except Timeout:
            raise UserError(
                f"Another run is working in '{self.root.resolve()}'. Wait for it, stop it, or use another folder."
            ) from None
        except OSError as error:
            raise UserError(f"Cannot write to '{self.root}': {error.strerror}. Use another folder.") from None

    def _entry(self, path: Path) -> tuple[Path, str]:
        name = path.relative_to(self.root).as_posix()
        return self._ledger / text_hash(name), name

    def record(self, paths: Iterable[Path]) -> None:
        """Notes files as ours, before they appear."""
        self._ledger.mkdir(parents=True, exist_ok=True)
        for entry, name in map(self._entry, paths):
            if not (entry.exists() and entry.stat().st_size):
                entry.write_text(name, encoding="utf-8")

    def _forget(self, path: Path) -> None:
        """A file that later takes this name is the user's."""
        self._entry(path)[0].unlink(missing_ok=True)

    def written(self) -> set[Path]:
        return {self.root / name for entry in self._ledger.glob("*") if (name := entry.read_text(encoding="utf-8"))}

    def refuse_to_overwrite(self, folders: Iterable[Path], is_output: Callable[[Path], bool]) -> None:
        ours = self.written()
        for folder in folders:
            for pattern in ("*.*", *(f"{name}/*.*" for name in (*RESULT_FOLDERS, "model", "work"))):
                if clash := next((path for path in folder.glob(pattern) if path not in ours and is_output(path)), None):
                    raise UserError(
                        f"'{clash.resolve()}' is not castwise's, and a run would replace it. "
                        "Move it, or use another folder for the results."
                    )

    def begin(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.problem.unlink(missing_ok=True)
        self.unfinished.touch()

    def withdraw(self, folder: Path) -> None:
        """Sets the report aside once anything that it rests on is being redone."""
        for name in HEADLINES:
            if (folder / name).exists():
                aside = self.state / "previous" / folder.relative_to(self.root)
                aside.mkdir(parents=True, exist_ok=True)
                with contextlib.suppress(FileNotFoundError):  # a parallel job got there first
                    (folder / name).replace(aside / name)
                    self._forget(folder / name)

    def remove_results(self, is_stale: Callable[[Path], bool], folders: tuple[str, ...] = RESULT_FOLDERS) -> None:
        for path in filter(is_stale, self.written()):
            if path.parent.name in folders or path.name in HEADLINES:
                path.unlink(missing_ok=True)
                self._forget(path)


_HELD: list[object] = []
