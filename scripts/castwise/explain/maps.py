"""The prediction over two columns, with the others held, and where the data supports it."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from castwise.data.names import find_column, matching_columns
from castwise.data.numbers import label_key
from castwise.errors import UserError, did_you_mean
from castwise.explain.explanation import Explanation
from castwise.finding import Finding
from castwise.neighbours import nearest
from castwise.samples import sample
from castwise.schema import Feature
from castwise.settings import Map

USUAL_STEPS = 40
MOST_STEPS = 300
MOST_POINTS = 1_000
CELLS_AT_ONCE = 2_000_000
REACH = 0.12  # of each axis: a place further than this from every row has no data


@dataclass(frozen=True)
class Maps:
    views: list[Map]
    cells: pd.DataFrame
    points: pd.DataFrame
    findings: list[Finding]


def _held_value(feature: Feature, value: float | str) -> float | str:
    where = f"explain.maps: '{feature.name}'"
    if feature.kind == "number":
        if isinstance(value, str):
            raise UserError(f"{where} holds numbers, so it cannot be fixed at '{value}'. Give a number.")
        return float(value)
    levels = {label_key(level): level for level in feature.levels}
    if label_key(str(value)) not in levels:
        raise UserError(f"{where} is never '{value}'. {did_you_mean(str(value), feature.levels)}")
    return levels[label_key(str(value))]


def _in_users_names(view: Map, explanation: Explanation) -> Map | None:
    schema = explanation.model.schema
    if not all(matching_columns(name, schema.names) for name in (view.x, view.y, *view.fixed)):
        return None
    x, y, *held = (find_column(name, schema.names, "explain.maps") for name in (view.x, view.y, *view.fixed))
    fixed = {name: _held_value(schema[name], value) for name, value in zip(held, view.fixed.values(), strict=True)}
    return Map(x=x, y=y, step=view.step, fixed=fixed)


def _typical_row(explanation: Explanation) -> pd.DataFrame:
    features, schema = explanation.model.features, explanation.model.schema
    return pd.DataFrame(
        {name: [cells.median() if name in schema.numbers else cells.mode().get(0)] for name, cells in features.items()}
    )


def _obstacle(view: Map, explanation: Explanation) -> str | None:
    features, schema = explanation.model.features, explanation.model.schema
    if view.x == view.y or not {view.x, view.y} <= set(schema.numbers):
        return "it takes two different columns of numbers"
    both = features[[view.x, view.y]].dropna()
    if both.nunique().min() < 2:
        return "the two are not filled in together"
    typical = _typical_row(explanation)
    for name, cells in both.items():
        low, high = (explanation.moved(typical, {name: end}) for end in (cells.min(), cells.max()))
        if np.array_equal(low, high, equal_nan=True):
            return f"the model does not use '{name}'"
    return None


def _of_main_drivers(explanation: Explanation) -> list[Map]:
    """Columns that can be set come before those that follow from others, and those with a range before switches."""
    schema, values = explanation.schema, pd.DataFrame(explanation.X, columns=explanation.schema.names).nunique()
    numbers = [schema.names[at] for at in explanation.ranking if schema.features[at].kind == "number"]
    numbers.sort(
        key=lambda name: (
            values[name] <= 2,
            schema[name].source in ("derived", "scheil") or name == explanation.model.schema.balance,
        )
    )
    pairs = [(0, 1), (2, 3) if len(numbers) > 3 else (0, 2)]
    views = [Map(x=numbers[x], y=numbers[y]) for x, y in pairs if y < len(numbers)]
    return [view for view in views if not _obstacle(view, explanation)]


def _axis(values: np.ndarray, step: float | None) -> np.ndarray:
    low, high = values.min(), values.max()
    if step is None or step >= high - low:
        return np.linspace(low, high, USUAL_STEPS + 1)
    step *= math.ceil((high - low) / step / MOST_STEPS)
    return (np.arange(math.floor(round(low / step, 6)), math.ceil(round(high / step, 6)) + 1) * step).round(12)


def _map(explanation: Explanation, view: Map) -> tuple[pd.DataFrame, pd.DataFrame]:
    features, names = explanation.model.features, explanation.schema.names
    rows = np.flatnonzero(features[[view.x, view.y]].notna().all(axis=1))
    places = features[[view.x, view.y]].to_numpy()[rows]
    x, y = (grid.ravel() for grid in np.meshgrid(*(_axis(values, view.step) for values in places.T)))
    output = explanation.outputs[names.index(view.x)] if view.x in names else 0
    typical, predictions = _typical_row(explanation), []
    for cells in np.array_split(np.arange(len(x)), math.ceil(len(x) * features.shape[1] / CELLS_AT_ONCE)):
        held = typical.iloc[np.zeros(len(cells), dtype=int)].reset_index(drop=True)
        X = explanation.moved(held, {**view.fixed, view.x: x[cells], view.y: y[cells]})
        predictions.append(explanation.fits[0].predict(X)[:, output])
    drawn, spans = sample(len(rows), MOST_POINTS, explanation.seed), np.ptp(places, axis=0)
    distances = nearest(np.column_stack([x, y]) / spans, places[drawn] / spans)[0][:, 0]
    observed = explanation.task.ideal(explanation.model.rows["label"].to_numpy()[rows[drawn]])[:, output]
    label, outcome = {"x_column": view.x, "y_column": view.y}, explanation.outcome(output)
    grid = {"x": x, "y": y, "outcome": outcome, "prediction": np.concatenate(predictions)}
    return (
        pd.DataFrame({**label, **grid, "has_data": distances <= REACH}),
        pd.DataFrame({**label, "x": places[drawn, 0], "y": places[drawn, 1], "observed": observed}),
    )


def _numbered(frames: list[pd.DataFrame]) -> pd.DataFrame:
    if not frames:
        return pd.DataFrame({"map": []})
    return pd.concat(dict(enumerate(frames, 1)), names=["map"]).reset_index("map").reset_index(drop=True)


def make_maps(explanation: Explanation, wanted: list[Map]) -> Maps:
    """The wanted maps whose columns the table has; failing those, maps of the main drivers."""
    views, findings = [], []
    for view in filter(None, (_in_users_names(view, explanation) for view in wanted)):
        if obstacle := _obstacle(view, explanation):
            message = f"There is no map of '{view.x}' and '{view.y}': {obstacle}."
            findings.append(Finding("map_skipped", message, [view.x, view.y]))
        else:
            views.append(view)
    views = views or _of_main_drivers(explanation)
    made = [_map(explanation, view) for view in views]
    return Maps(views, _numbered([cells for cells, _ in made]), _numbered([points for _, points in made]), findings)
