"""Checks intervals, suggestions and plans on simulated tables, where the truth is known.

python benchmarks/advice.py [coverage] [suggestions] [plan] [--seeds N]
"""

import argparse
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from castwise.advise import planning
from castwise.advise.intervals import out_of_fold
from castwise.advise.model import Model
from castwise.data.prepare import prepare
from castwise.data.reading import table_from_frame
from castwise.models.catalogue import models_for
from castwise.models.choosing import Policy
from castwise.models.ensemble import Ensemble, Recipe
from castwise.models.fitting import Problem, TrainingSet
from castwise.models.procedure import FoldResult
from castwise.models.saved import SavedModel
from castwise.models.tuning import FoldFitter
from castwise.settings import Settings
from castwise.simulate.billets import crack_risk, simulate_billets
from castwise.validation.folds import FINAL, Splitter
from castwise.validation.groups import same_alloys, same_rows

PROCESS_LEVERS = ["SteadySpeed", "MeltTemp", "InitWaterFlowHold"]
BATCH = 15


def fit(frame: pd.DataFrame, target: str, **options: Any) -> Model:
    """What `castwise run --only model` builds, but for the screen of near copies, without leaving the process."""
    settings = Settings.model_validate({"data": "", "target": target, **options})
    data = prepare(table_from_frame(frame), settings, target)
    problem, X, y = Problem(data.schema, data.task), data.schema.matrix(data.features), data.labels
    composition = np.nan_to_num(data.schema.composition(data.features))
    alloys = same_alloys(composition) if data.schema.elements else same_rows(data.features)
    fold = Splitter(data.task, y, alloys, settings.validation.inner_folds, 0).fold(FINAL, np.zeros(len(y), dtype=bool))
    assert fold
    fitter, models = FoldFitter(problem, fold, X, y), models_for(settings.models, data.task.is_classification)
    result = FoldResult(data.task, fold, y, {"inner": {m: fitter.predict(m, {}, "none")["inner"] for m in models}})
    choice = result.choice(Policy("blend", None, settings.decision, False, 0))
    rows = pd.DataFrame({"alloy": alloys, "group": alloys, "label": y, "fold": fold.roles})
    recipe = Recipe({model: {} for model in choice.weights}, choice)
    rows = rows.join(out_of_fold(result, choice))
    saved = SavedModel(problem, recipe, data.schema, {}, data.features, rows, pd.DataFrame())
    return Model(saved, saved.fit(), {"own": "skill"})


def hardness(steels: pd.DataFrame) -> np.ndarray:
    """The planted mean."""
    hardenability = np.tanh(steels["Cr"] / 1.5 + steels["Mn"] / 2)
    softening = (steels["Tempering"] - 400) / 200 * (1 - 0.5 * steels["Mo"])
    return (25 + 28 * np.sqrt(steels["C"]) * hardenability - 8 * softening - 3 * np.sin(steels["Ni"])).to_numpy()


def scatter(steels: pd.DataFrame) -> np.ndarray:
    """The planted noise, which grows fivefold from the coldest temper to the hottest."""
    return (0.6 + 2.4 * (steels["Tempering"] - 200) / 400).to_numpy()


def simulate_steels(alloys: int, seed: int, tests_each: int = 4) -> pd.DataFrame:
    """Lean alloys are common and rich ones rare. All tests of one alloy share its luck."""
    random = np.random.default_rng(seed)
    richest = {"C": 0.9, "Mn": 2.0, "Cr": 4.0, "Ni": 5.0, "Mo": 1.0}
    steels = pd.DataFrame({name: (0.05 + top * random.beta(1, 2.5, alloys)).round(2) for name, top in richest.items()})
    steels = steels.loc[steels.index.repeat(tests_each)].reset_index(drop=True)
    steels["Tempering"] = random.integers(20, 61, len(steels)) * 10
    steels["Hold"] = random.integers(30, 121, len(steels))
    luck = random.normal(0, 0.7, alloys).repeat(tests_each)
    return steels.assign(Hardness=(hardness(steels) + luck + random.normal(0, scatter(steels))).round(1))


def coverage(seed: int, alloys: int = 50, **options: Any) -> dict[str, float]:
    """On rows of alloys that the model has never seen."""
    new = simulate_steels(1_000, 10_000 + seed, tests_each=1)
    found = fit(simulate_steels(alloys, seed), "Hardness", **options).predict(new)
    covered, width = new["Hardness"].between(found["low"], found["high"]), found["high"] - found["low"]
    noisy, inside = new["Tempering"] > 400, found["in_domain"]
    return {
        "covered": covered.mean(),
        "covered, noisy half": covered[noisy].mean(),
        "covered, quiet half": covered[~noisy].mean(),
        "covered, outside the domain": covered[~inside].mean(),
        "width, noisy over quiet": width[noisy].mean() / width[~noisy].mean(),
        "width, outside over inside": width[~inside].mean() / width[inside].mean(),
        "in domain": inside.mean(),
    }


def suggestions(seed: int, rows: int = 108, casts: int = 30, **options: Any) -> dict[str, float]:
    """New billets whose true risk is over one half, those left unchanged included. Only the process is varied."""
    new = simulate_billets(400, 10_000 + seed)
    risky = new[crack_risk(new) > 0.5].head(casts)
    found = fit(simulate_billets(rows, seed), "Cracked", **options).suggest(risky, PROCESS_LEVERS)
    before, after, changed = crack_risk(risky), crack_risk(found), (found["changes"] != "").to_numpy()
    return {
        "true risk before": before.mean(),
        "true risk after": after.mean(),
        "after over before": after.mean() / before.mean(),
        "changed": changed.mean(),
        "halved, of those changed": (after <= before / 2)[changed].mean(),
    }


def _errors(
    predictor: Model,
    batches: dict[str, pd.DataFrame],
    new: pd.DataFrame,
    truth: Callable[[pd.DataFrame], np.ndarray],
    outcomes: Callable[[pd.DataFrame], np.ndarray],
) -> dict[str, float]:
    """The change in RMSE from the truth, in percent, once the same recipe has learnt from each batch too."""
    saved, schema = predictor.saved, predictor.schema

    def error(ensemble: Ensemble) -> float:
        return float(np.sqrt(np.mean((ensemble.predict(schema.matrix(new))[:, 0] - truth(new)) ** 2)))

    def with_batch(batch: pd.DataFrame) -> Ensemble:
        X, y = np.vstack([saved.X, schema.matrix(batch)]), np.append(saved.rows["label"], outcomes(batch))
        return saved.recipe.fit(TrainingSet(saved.problem, X, y))

    found = {name: 100 * (error(with_batch(batch)) / error(predictor.ensemble) - 1) for name, batch in batches.items()}
    return found | {f"planned minus {name}": found["planned"] - found[name] for name in list(batches)[1:]}


def _batches(predictor: Model, like_the_data: pd.DataFrame, seed: int) -> dict[str, pd.DataFrame]:
    return {
        "planned": predictor.plan(BATCH, seed),
        "random candidates": planning.candidates(predictor, seed).sample(BATCH, random_state=seed),
        "random like the data": like_the_data,
    }


def plan_steels(seed: int, **options: Any) -> dict[str, float]:
    predictor, random = fit(simulate_steels(20, seed, 3), "Hardness", **options), np.random.default_rng(seed)
    draws = random.normal(size=BATCH)

    def outcomes(steels: pd.DataFrame) -> np.ndarray:
        return hardness(steels) + draws * np.hypot(0.7, scatter(steels))

    batches = _batches(predictor, simulate_steels(BATCH, 20_000 + seed, 1), seed)
    return _errors(predictor, batches, simulate_steels(1_000, 10_000 + seed, 1), hardness, outcomes)


def plan_billets(seed: int, **options: Any) -> dict[str, float]:
    predictor, draws = fit(simulate_billets(108, seed), "Cracked", **options), np.random.default_rng(seed).random(BATCH)
    batches = _batches(predictor, simulate_billets(108, 20_000 + seed).head(BATCH), seed)
    new = simulate_billets(1_000, 10_000 + seed)
    return _errors(predictor, batches, new, crack_risk, lambda billets: (draws < crack_risk(billets)).astype(int))


SIMULATIONS: dict[str, list[Callable[[int], dict[str, float]]]] = {
    "coverage": [coverage],
    "suggestions": [suggestions],
    "plan": [plan_steels, plan_billets],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(SIMULATIONS)} (default: all)")
    parser.add_argument("--seeds", type=int, default=20, help="simulated tables for each figure")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in arguments.names or SIMULATIONS:
        for simulation in SIMULATIONS[name]:
            found = pd.DataFrame(map(simulation, range(arguments.seeds)))
            print(f"\n{simulation.__name__}, {arguments.seeds} simulated tables")
            print(found.agg(["mean", "sem", "min", "max"]).T.round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
