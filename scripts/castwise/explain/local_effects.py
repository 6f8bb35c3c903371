"""Accumulated local effects: each row moves only within its own bin, so correlated columns stay realistic."""

import numpy as np
import pandas as pd

from castwise.explain.explanation import Explanation
from castwise.samples import sample

MOST_ROWS = 600
ROWS_PER_BIN = 10
MOST_BINS = 20
MOST_LEVELS = 8
ROWS_PER_LEVEL = 150
COLUMNS = ["feature", "value", "level", "rows", "outcome", "effect", "low", "high"]


def _edges(x: np.ndarray) -> np.ndarray:
    """Values that occur, so that no bin is empty; evenly spread over the distinct ones, as many may be zero."""
    shares = np.linspace(0, 1, np.clip(len(x) // ROWS_PER_BIN, 4, MOST_BINS) + 1)
    return np.unique(np.quantile(np.unique(x), shares, method="nearest"))


def _predictions(explanation: Explanation, X: np.ndarray, output: int) -> np.ndarray:
    """(rows, fits)."""
    return np.column_stack([fit.predict(X)[:, output] for fit in explanation.fits])


def _of_number(explanation: Explanation, rows: pd.DataFrame, name: str, output: int) -> tuple[dict, np.ndarray]:
    x = rows[name].to_numpy()
    edges = _edges(x)
    upper = np.searchsorted(edges, x).clip(min=1)
    X = explanation.moved(pd.concat([rows, rows], ignore_index=True), {name: edges[np.append(upper - 1, upper)]})
    before, after = np.split(_predictions(explanation, X, output), 2)
    steps = pd.DataFrame(after - before).groupby(upper).mean().to_numpy()
    effects = np.vstack([0 * steps[0], steps.cumsum(axis=0)])
    means = [np.interp(x, edges, effect).mean() for effect in effects.T]
    return {"value": edges, "level": "", "rows": np.bincount(upper)}, effects - means


def _of_category(explanation: Explanation, rows: pd.DataFrame, name: str, output: int) -> tuple[dict, np.ndarray]:
    """Levels have no order to accumulate along, so the same rows are given each level in turn."""
    counts = rows[name].value_counts().head(MOST_LEVELS)
    some = rows.iloc[sample(len(rows), ROWS_PER_LEVEL, explanation.seed)]
    X = np.vstack([explanation.moved(some, {name: level}) for level in counts.index])
    effects = _predictions(explanation, X, output).reshape(len(counts), len(some), -1).mean(axis=1)
    places = {"value": np.nan, "level": counts.index, "rows": counts.to_numpy()}
    return places, effects - np.average(effects, axis=0, weights=counts)


def local_effects(explanation: Explanation, names: list[str]) -> pd.DataFrame:
    """Changes from the mean prediction, with their range over the refits. `rows` are those up to each value."""
    parts = []
    for name in names:
        rows = explanation.model.features.dropna(subset=[name])
        rows = rows.iloc[sample(len(rows), MOST_ROWS, explanation.seed)]
        if rows[name].nunique() < 2:
            continue
        output = explanation.outputs[explanation.schema.names.index(name)]
        measure = _of_number if explanation.schema[name].kind == "number" else _of_category
        places, effects = measure(explanation, rows, name, output)
        spread = {"effect": effects[:, 0], "low": effects.min(axis=1), "high": effects.max(axis=1)}
        parts.append(pd.DataFrame({"feature": name, **places, "outcome": explanation.outcome(output), **spread}))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=COLUMNS)
