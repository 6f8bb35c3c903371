"""Names and input functions that several stages share. Whatever shapes the job graph comes from a checkpoint."""

from functools import partial

from castwise.fingerprint import library_versions
from castwise.models.catalogue import CATALOGUE, models_for
from castwise.report.catalogue import FIGURES, TABLES, applicable, examines
from castwise.workflow.batches import FINAL_BATCH, batches, fold_seconds
from castwise.workflow.wiring import RUN_STEP, any_of, read_json, tables, within, work

FIRST = 1000  # the priority of jobs that many others wait for
DATA = work("features", "labels", "used.json", "task.json")
CLEANING = (
    *("target", "task", "positive", "target_above", "group", "time", "drop", "keep", "derived"),
    *("reading", "cleaning", "validation.also_group"),
)
PROBLEM = ("seed", "selection", "sampling", "oversampling.method", "monotonic")
POLICY = ("combine", "tuning.objective", "decision")
SCORING = ("combine", "tuning.objective", "oversampling.method", "bootstrap", "seed")
MODEL = {
    "manifest": "{out}model/manifest.json",
    "features": "{out}model/features.parquet",
    "rows": "{out}model/rows.parquet",
    "synthetic": "{out}model/synthetic.parquet",
    "fitted": "{out}model/fitted.pickle",
}


wildcard_constraints:
    out=studies.analysis_pattern,
    model=any_of(CATALOGUE),
    figure=any_of(FIGURES),
    batch=r"[\w.]+",


def for_each_analysis(targets):
    """One input function each, so that no analysis waits for another's checkpoint."""
    return [partial(lambda out, wildcards: targets(out) if is_analysed(out) else [], out) for out in studies.analyses]


def settled(out, name, *deciders):
    """A JSON file, once these checkpoints are current. A cluster job is sent off only after that."""
    for decider in deciders if workflow.is_main_process else ():
        decider.get(out=out)
    return read_json(f"{out}work/{name}")


def has_composition(out):
    return any(feature["element"] for feature in settled(out, "schema.json", checkpoints.clean)["features"])


def plan_of(out):
    return settled(out, "plan.json", checkpoints.clean, checkpoints.make_folds)


def batches_of(out, model):
    return batches(model, studies[out].settings, plan_of(out))


def models_of(out):
    return models_for(studies[out].settings.models, plan_of(out)["task"] != "regression")


def fits_of(out, wanted=lambda batch: True):
    stems = [
        f"{out}work/fits/{model}/{batch}" for model in models_of(out) for batch in batches_of(out, model) if wanted(batch)
    ]
    return {"predictions": [f"{stem}.parquet" for stem in stems], "searches": [f"{stem}.json" for stem in stems]}


def final_fits(out):
    return fits_of(out, lambda batch: batch == FINAL_BATCH)


def outer_fits(out):
    return fits_of(out, lambda batch: batch != FINAL_BATCH)


def final_model(out):
    # Fits are targets too: otherwise, after one has failed, the next run would be content with the old results.
    return [*final_fits(out)["predictions"], *within(out, MODEL).values()]


def everything(out):
    return [*final_model(out), *outer_fits(out)["predictions"], f"{out}report.html"]


def fit_options(wildcards):
    overrides = studies[wildcards.out].values["model_settings"].get(wildcards.model, {})
    folds = batches_of(wildcards.out, wildcards.model)[wildcards.batch]
    return {"overrides": overrides, "folds": folds, "libraries": library_versions()}


def fit_minutes(wildcards):
    return 1 + fold_seconds(wildcards.model, studies[wildcards.out].settings, plan_of(wildcards.out)) / 20


def fit_priority(wildcards):
    """Slow models go first, so that no core idles at the end; and before them the fits that explanations wait for."""
    return min(fit_minutes(wildcards), FIRST / 3) + FIRST / 2 * (wildcards.batch == FINAL_BATCH)


def choose_inputs(wildcards):
    """Only a median refit has to wait for the outer folds."""
    out = wildcards.out
    if studies[out].settings.explain.median_refit:
        return {"searches": fits_of(out)["searches"], **within(out, work("scores.json"))}
    return {"searches": final_fits(out)["searches"]}


def figure_inputs(wildcards):
    return within(wildcards.out, work(*FIGURES[wildcards.figure].inputs))


def figure_params():
    return studies.step(
        "draw",
        *("figures.dpi", "simulated"),
        extra=lambda wildcards: {"title": studies[wildcards.out].settings.figures.titles.get(wildcards.figure)},
        modules=lambda wildcards: f"castwise.report.figures.{wildcards.figure}",
    )


def exhibits(out, figures, table_names):
    vector = studies[out].settings.figures.vector
    return {
        **within(out, work(*table_names)),
        "pictures": [f"{out}figures/{name}.png" for name in figures],
        "vectors": [f"{out}figures/{name}.{vector}" for name in figures],
        "captions": [f"{out}work/captions/{name}.json" for name in figures],
        "csv": [f"{out}tables/{name}.csv" for name in table_names],
    }


def report_inputs(wildcards):
    out = wildcards.out
    settings, plan = studies[out].settings, plan_of(out)
    found = exhibits(out, applicable(FIGURES, settings, plan), applicable(TABLES, settings, plan))
    found |= within(out, work("examination.json") if examines(settings, plan) else {})
    found |= within(out, work("phases.json") if settings.scheil.alloys else {})
    return found | within(out, work("clustering.json") if plan["has_composition"] else {})


def shown_settings(wildcards):
    return {"settings": studies[wildcards.out].shown()}


def overviews():
    return [study.out for study in studies.studies if study.out not in study.targets]
