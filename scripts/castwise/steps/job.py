"""What a step is given: its files by name, and its share of the settings."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from castwise import files
from castwise.data.writing import write_csv
from castwise.fingerprint import text_hash
from castwise.folder import StudyFolder

if TYPE_CHECKING:
    from castwise.settings import Settings


class Job:
    def __init__(self, task: dict[str, Any], place: dict[str, Any]) -> None:
        self.step: str = task["step"]
        self.code: str = task["code"]
        self.values: dict[str, Any] = task["settings"]  # as plain data, for steps too light to import Pydantic
        self.options: dict[str, Any] = task["options"]
        self.wildcards: dict[str, str] = place["wildcards"]
        self.table = Path(place["table"])
        self.database = Path(place["database"]) if place.get("database") else None  # the user's own, for Scheil
        self.threads: int = place.get("threads", 1)
        self.study = StudyFolder(Path(place["root"]))
        self.folder = Path(self.wildcards["out"])
        self.inputs: dict[str, Any] = place["input"]
        self.outputs = {name: Path(path) for name, path in place["output"].items()}

    @cached_property
    def settings(self) -> "Settings":
        """Only the settings that the rule passes: reading another fails, since its change would rerun nothing."""
        from castwise.settings import Settings

        settings = Settings.model_validate({"data": "", "target": [""], **self.values})
        for name in Settings.model_fields.keys() - self.values.keys():
            del settings.__dict__[name]
        return settings

    def read(self, name: str) -> Any:
        return files.read(Path(self.inputs[name]))

    def read_each(self, name: str) -> list[Any]:
        return [files.read(Path(path)) for path in self.inputs.get(name, [])]

    def draft(self, name: str) -> Path:
        """Where to write an output; it takes its place once the step has finished."""
        self.study.scratch.mkdir(parents=True, exist_ok=True)
        return self.study.scratch / f"{text_hash(str(self.outputs[name]))}{self.outputs[name].suffix}"

    def write(self, **contents: Any) -> None:
        """Writes frames and records, and the CSV twin of those that have one."""
        for name, content in contents.items():
            files.write(self.draft(name), content)
            if f"{name}_csv" in self.outputs:
                write_csv(content, self.draft(f"{name}_csv"))

    def publish(self) -> None:
        for name, path in self.outputs.items():
            self.draft(name).replace(path)
