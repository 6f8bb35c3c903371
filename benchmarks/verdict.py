"""How often the verdict says "skill" on new families, on simulated tables whose truth is known.

Each table goes through the real procedure: Ward families, nested folds, and the choice or blend of models in each fold.
"""

import argparse
from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import special

from castwise.models.catalogue import models_for
from castwise.models.choosing import Policy
from castwise.models.fitting import Problem
from castwise.models.procedure import FoldResult, procedure_name
from castwise.models.tuning import FoldFitter
from castwise.schema import Feature, Schema
from castwise.settings import Bootstrap, Clusters, Decision, Validation
from castwise.simulate.billets import ELEMENTS, PROCESS, simulate_billets
from castwise.task import Task
from castwise.validation.assessment import Assessor
from castwise.validation.clusters import find_families
from castwise.validation.folds import Splitter
from castwise.validation.groups import same_alloys
from castwise.validation.schemes import find_groupings

TASK = Task("binary", "Cracked", ("0", "1"))
SCHEMA = Schema((*(Feature(name, element=name) for name in ELEMENTS), *map(Feature, PROCESS)))
Risk = Callable[[pd.DataFrame, np.ndarray, np.random.Generator], np.ndarray]


def _effect_of(*columns: str) -> Risk:
    """A clear effect: one unit of log-odds for each standard deviation of each column (a true ROC-AUC near 0.85)."""

    def risk(table: pd.DataFrame, families: np.ndarray, random: np.random.Generator) -> np.ndarray:
        chosen = table[list(columns)]
        return special.expit(((chosen - chosen.mean()) / chosen.std()).sum(axis=1).to_numpy())

    return risk


def _family_coins(table: pd.DataFrame, families: np.ndarray, random: np.random.Generator) -> np.ndarray:
    while np.bincount(coins := random.integers(2, size=families.max() + 1), minlength=2).min() < 3:
        continue  # with fewer than three families of a class, castwise may refuse the table
    return coins[families]


CASES: dict[str, tuple[int, Risk]] = {
    "coin labels": (108, lambda table, families, random: np.full(len(table), 0.5)),
    "one coin per family": (108, _family_coins),
    "process effect": (300, _effect_of("SteadySpeed", "MeltTemp", "InitWaterFlowHold")),
    "composition effect": (300, _effect_of("Si", "Mn", "Zn")),
}


def simulated_verdict(case: str, seed: int, models: list[str], combine: str) -> str:
    rows, risk = CASES[case]
    table, random = simulate_billets(rows, seed), np.random.default_rng([seed, 1])
    alloys = same_alloys(table[ELEMENTS].to_numpy())
    families = find_families(table[ELEMENTS].to_numpy(), alloys, Clusters(), 5).labels
    X, y = SCHEMA.matrix(table), (random.random(rows) < risk(table, families, random)).astype(int)
    groupings = find_groupings(np.arange(rows), pd.DataFrame({"alloy": alloys, "family": families}), {}, None, 5)
    # Without a preset, new families are one of the other questions, which an evenly weighted blend answers.
    inner_folds = 0 if combine == "blend" else Validation().inner_folds
    policy, frames = Policy(combine, "average_precision", Decision(), False, seed), []
    for fold in Splitter(TASK, y, groupings["new_families"].group, inner_folds, seed).k_fold(5):
        fitter = FoldFitter(Problem(SCHEMA, TASK, seed), fold, X, y)
        found = {model: fitter.predict(model, {}, "none") for model in models_for(models, True)}
        sides = ["inner", "test"] if inner_folds else ["test"]
        result = FoldResult(TASK, fold, y, {side: {model: found[model][side] for model in found} for side in sides})
        frames.append(result.predictions("test", result.choice(policy), policy).assign(fold=fold.name))
    assessor = Assessor(TASK, y, "new_families", groupings["new_families"], Bootstrap(), seed)
    return assessor.verdict(pd.concat(frames), procedure_name(combine)).verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200, help="for each case")
    parser.add_argument("--first-seed", type=int, default=2000, help="the test was designed on lower seeds")
    parser.add_argument("--blend", action="store_true", help="the default blend, not the best of hot-tearing's four")
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    procedure = ([], "blend") if arguments.blend else (["logistic", "svm", "random_forest", "xgboost"], "best")
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.tables)
    print("| Simulated tables | Rows | skill | inconclusive | no_skill |\n|---|---|---|---|---|")
    for case, (rows, _) in CASES.items():
        counts = Counter(
            Parallel(arguments.cores)(delayed(simulated_verdict)(case, seed, *procedure) for seed in seeds)
        )
        shares = [f"{counts[verdict] / len(seeds):.1%}" for verdict in ("skill", "inconclusive", "no_skill")]
        print(f"| {case} | {rows} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
