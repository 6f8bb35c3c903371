"""Opens the model in a run's folder."""

import warnings
from pathlib import Path

from castwise import files
from castwise.advise.curves import FORMAT, CurvePredictor
from castwise.advise.model import Model
from castwise.errors import UserError
from castwise.folder import StudyFolder
from castwise.models.saved import read_or_refit, read_saved


def _verdicts(summary: Path) -> dict[str, str] | None:
    if not summary.exists():
        return None
    try:
        found = files.read(summary)
        return {**found["verdicts"], "own": found["verdict"]}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"'{summary}' is damaged ({error}). Run the study again.") from None


def load_predictor(folder: Path) -> Model:
    model = folder if (folder / "manifest.json").exists() else folder / "model"
    if not (model / "manifest.json").exists():
        inside = ", ".join(f"'{path.parents[1]}'" for path in sorted(folder.glob("*/model/manifest.json")))
        remedy = f"Name one target's folder: {inside}." if inside else "Make one with `castwise run ... --out DIR`."
        if not folder.is_dir():
            raise UserError(f"There is no folder '{folder}'. Name the one that `castwise run` was given as --out.")
        raise UserError(f"There is no model in '{folder}'. {remedy}")
    if any(StudyFolder(root).unfinished.exists() for root in model.resolve().parents[:2]):
        warnings.warn(
            f"The last run in '{folder}' did not finish, so this model may be an earlier run's.", stacklevel=3
        )
    saved, verdicts = read_saved(model), _verdicts(model.resolve().parent / "summary.json")
    return Model(saved, read_or_refit(model, saved), verdicts, model / "database.tdb")


def load_model(folder: Path) -> Model | CurvePredictor:
    """A target's model, or that of whole curves if the folder is a hot-ductility study's."""
    model = folder / "model"
    if not (model / "curves.json").exists():
        return load_predictor(folder)
    try:
        saved, known = files.read(model / "curves.json"), files.read(model / "curves.parquet")
    except (OSError, ValueError) as error:
        raise UserError(f"The model in '{model}' is damaged ({error}). Run the study again.") from None
    if saved["format"] > FORMAT:
        raise UserError(f"'{model}' was saved by a newer castwise (format {saved['format']}). Upgrade castwise.")
    return CurvePredictor(saved, known, {target: load_predictor(folder / target) for target in saved["targets"]})
