"""What the front page and summary.json say of a hot-ductility study."""

from typing import Any

from castwise.report.sheet import Sheet
from castwise.wording import number

MEANINGS = {
    "p1": "temperature of the low-temperature peak",
    "p2": "RA at that peak",
    "p3": "slope below it",
    "p4": "temperature of the trough",
    "p5": "RA in the trough",
    "p6": "slope above it",
    "shape": "N or U",
}
HEADLINES = {
    "skill": "The ductility curve of a new steel can be predicted.",
    "inconclusive": "This table does not prove that the ductility curve of a new steel can be predicted.",
    "no_skill": "The ductility curve of a new steel cannot be predicted from this table.",
}


def _conclusions(errors: dict[str, Any], baseline: float, safety: dict[str, Any]) -> list[str]:
    mae = {end: number(value) for end, value in errors["mae"].items()}
    return [
        f"On unseen steels the predicted curve is typically off by {mae['value']} points of RA ({mae['low']} to "
        f"{mae['high']}), against {number(baseline)} for the mean curve of the other steels.",
        f"Of {safety['tests']:,} held-out tests, {safety['called_safe']:,} were at temperatures called safe, and "
        f"{safety['wrongly_called_safe']:,} of those had an RA under {safety['level']:g}%.",
    ]


def summarise_curves(sheet: Sheet) -> dict[str, Any]:
    plan, fits, scores = sheet["curve_plan"], sheet["curves"], sheet["curve_scores"]
    summary = {
        "target": plan["target"],
        "task": "regression",
        "rows": len(sheet["curve_points"]),
        "features": [feature["name"] for feature in sheet["curve_schema"]["features"]],
        "dropped": plan["dropped"],
        "curves": {"all": len(fits), **fits.loc[fits["reason"] == "", "shape"].value_counts().to_dict()},
        "left_out": plan["left_out"],
        "bainite": sheet["bainite_errors"].set_index("formula").to_dict("index") if plan["has_bainite"] else {},
        "findings": plan["findings"],
    }
    if not scores:
        return summary | {"verdict": "inconclusive", "conclusions": ["Too few curves to test a prediction."]}
    errors = sheet["curve_errors"].set_index(["model", "metric"])
    metrics = {model: errors.loc[model][["value", "low", "high"]].to_dict("index") for model in errors.index.unique(0)}
    return summary | {
        **scores,
        "metrics": metrics,
        "model": "predicted",
        "parameter_rmse": sheet["parameter_errors"].set_index("parameter").drop(columns="unit").to_dict("index"),
        "conclusions": _conclusions(metrics["predicted"], errors["no_skill"]["predicted", "mae"], scores["safety"]),
    }
