"""Hashes of content, so that work is redone when, and only when, its code or data changes."""

import contextlib
import hashlib
import platform
import re
from functools import cache
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^\s*from (castwise[\w.]*) import (?:\(([^)]*)\)|(.*))", re.MULTILINE)
_NAMED = re.compile(r'"(castwise\.models\.\w+)",')  # the catalogue names some estimators' modules in text
LIBRARIES = (
    *("numpy", "pandas", "scipy", "scikit-learn", "scikit-learn-intelex", "imbalanced-learn"),
    *("xgboost", "xgboost-cpu", "lightgbm", "catboost", "rustuna", "pymoo", "shap"),
)
DATA_FILES = {"castwise.report.page": "page_templates/*.*", "castwise.models.descriptors": "elements/*.csv"}


@cache
def library_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def text_hash(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


@cache
def _source(module: str) -> str:
    """A module's text, with that of the files that it reads; empty for a name that is no module."""
    stem = PACKAGE.joinpath(*module.split(".")[1:])
    if not stem.with_suffix(".py").is_file():
        return ""
    data = sorted(stem.parent.glob(DATA_FILES[module])) if module in DATA_FILES else []
    return "".join(path.read_text(encoding="utf-8") for path in [stem.with_suffix(".py"), *data])


@cache
def imports_of(module: str) -> frozenset[str]:
    """The package's modules that this one imports, at its top or inside a function."""
    named = set(_NAMED.findall(_source(module)))
    for origin, bracketed, bare in _IMPORT.findall(_source(module)):
        named |= {origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", bracketed or bare))}
    return frozenset(filter(_source, named))


@cache
def code_hash(*modules: str) -> str:
    return text_hash(*map(_source, sorted(with_imports(*modules))))


def with_imports(*modules: str) -> set[str]:
    """These modules and all of the package's that they import, however indirectly."""
    found, waiting = set(), set(modules)
    while waiting:
        found |= waiting
        waiting = {imported for module in waiting for imported in imports_of(module)} - found
    return found
