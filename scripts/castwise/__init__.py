"""Honest, explained predictions from small metallurgical tables."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from castwise.advise.curves import CurvePredictor
    from castwise.advise.model import Model

__version__ = "0.2.0"


def load(folder: str | PathLike[str]) -> "Model | CurvePredictor":
    """The model that `castwise run` left in a folder. `load(folder).predict(frame)` equals `castwise predict`."""
    from castwise.advise.loading import load_model

    return load_model(Path(folder))
