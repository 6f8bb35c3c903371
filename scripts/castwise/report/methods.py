"""The methods, as sentences ready for a paper."""

from typing import Any

from castwise.data.names import counted
from castwise.models.catalogue import CATALOGUE
from castwise.report.caveats import fitted_models, kept_features, trial_budgets
from castwise.report.labels import METHOD_LABELS, METRIC_LABELS
from castwise.report.sheet import Sheet
from castwise.wording import joined

HELD_OUT = {
    "known_alloys": "repeated rows",
    "new_alloys": "rows of the same or nearly the same composition",
    "new_families": "whole Ward clusters of the standardised compositions",
    "group": "the rows of each given group",
    "time": "blocks of consecutive rows in time",
}
TUNERS = {"tpe": "TPE", "random_then_tpe": "random search and then TPE", "swarm": "a particle swarm"}


def _training_side(sheet: Sheet, settings: dict[str, Any]) -> list[str]:
    tuning, steps = settings["tuning"], []
    if kept := kept_features(sheet):
        steps.append(f"the selection of {kept} features by mutual information")
    if sheet.task.is_classification and settings["oversampling"]["method"] != "none":
        steps.append(f"the balancing of classes ({METHOD_LABELS[settings['oversampling']['method']]})")
    if budgets := trial_budgets(sheet, settings):
        objective = METRIC_LABELS[sheet["scores"]["objective"]]
        trials = " to ".join(map(str, sorted({min(budgets), max(budgets)})))
        steps.append(f"tuning ({trials} trials of {TUNERS[tuning['tuner']]}; objective: {objective})")
    steps.append("the weights of the blend" if settings["combine"] == "blend" else "the choice of model")
    return steps + ["calibration"] * sheet.task.is_classification + ["the threshold"] * (sheet.task.kind == "binary")


def methods(sheet: Sheet, settings: dict[str, Any]) -> str:
    plan, validation = sheet["plan"], settings["validation"]
    repeats = f", repeated {validation['repeats']} times" if validation["repeats"] > 1 else ""
    folds, unit = len(sheet["folds"]) // validation["repeats"], settings["bootstrap"]["unit"]
    unit = "short stretches of time" if (unit, plan["own"]) == ("groups", "time") else unit
    read = f"{sheet['source']['rows_read']:,} {'simulated ' * settings['simulated']}rows"
    used = f"All {read}" if plan["rows"] == sheet["source"]["rows_read"] else f"Of {read}, {plan['rows']:,}"
    return (
        f"{used} were used, with {counted(plan['features'], 'feature')} after cleaning and after leaving out one of "
        f"each pair with |r| > {settings['screening']['max_correlation']:g}. The models were "
        f"{joined([CATALOGUE[model].label for model in fitted_models(sheet)])}. They were scored by nested "
        f"cross-validation with {folds} outer folds{repeats} and up to {validation['inner_folds']} "
        f"inner folds, holding out together {HELD_OUT[plan['own']]}. Only the training side of each fold was used for "
        f"{joined(_training_side(sheet, settings))}. Scores pool the out-of-fold predictions, with 95% percentile "
        f"intervals from {sheet['scores']['resamples']:,} bootstrap resamples of {unit}. "
        "Skill was declared when the whole procedure had a lower squared error than the mean, and one of three "
        "one-sided tests over groups rejected chance at a joint level of 5%."
    )
