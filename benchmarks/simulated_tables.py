"""Simulated tables of any size, each with `columns` inputs."""

import numpy as np
import pandas as pd

from castwise.simulate.billets import simulate_billets
from castwise.simulate.ductility import simulate_ductility

ELEMENTS = ["C", "Mn", "Si", "Cr", "Ni", "Mo"]
TESTS_PER_STEEL = 7
MOST_ALLOYS = 100


def _sensors(rows: int, count: int, random: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(random.normal(size=(rows, count)) + 0.5 * random.normal(size=(rows, 1))).add_prefix("Sensor ")


def steels(rows: int, columns: int, target: str, seed: int) -> pd.DataFrame:
    """Grades with scatter, correlated sensors, a category and blanks; the target is `Cracked` or `Hardness`."""
    random = np.random.default_rng(seed)
    grades = random.uniform(0.05, 2, (max(rows // 25, 20), len(ELEMENTS)))
    composition = grades[random.integers(len(grades), size=rows)] * random.normal(1, 0.01, (rows, len(ELEMENTS)))
    table = pd.DataFrame(composition, columns=ELEMENTS).join(_sensors(rows, columns - len(ELEMENTS) - 1, random))
    table["Caster"] = random.choice(["A", "B", "C"], rows)
    effect = 2 * table["C"] - table["Mn"] + np.sin(2 * table["Sensor 0"]) + table["Sensor 1"] * (table["Cr"] > 1)
    table.loc[random.random(rows) < 0.05, "Sensor 2"] = np.nan
    outcomes = {"Cracked": (effect + random.logistic(size=rows) > 2).astype(int), "Hardness": 300 + 30 * effect}
    return table.assign(**{target: outcomes[target]}).round(3)


def tensile_tests(rows: int, columns: int, seed: int) -> pd.DataFrame:
    """One row for each hot tensile test, with sensors that are the same for all tests of a steel."""
    tests = simulate_ductility(rows // TESTS_PER_STEEL + 1, seed).head(rows).drop(columns=["Sn", "Cu"])
    steel = pd.factorize(tests["Steel"])[0]
    sensors = _sensors(steel.max() + 1, columns - (tests.shape[1] - 2), np.random.default_rng(seed)).round(3)
    return tests.join(sensors.iloc[steel].reset_index(drop=True))


def aluminium_casts(rows: int, columns: int, seed: int) -> pd.DataFrame:
    """Casts of a hundred billets' compositions."""
    alloys = simulate_billets(MOST_ALLOYS)[["Si", "Fe", "Cu", "Ti", "Mn", "Mg", "Cr", "Zn", "Zr"]]
    casts = alloys.iloc[np.arange(rows) % MOST_ALLOYS].reset_index(drop=True)
    return casts.join(_sensors(rows, columns - casts.shape[1], np.random.default_rng(seed)).round(3))
