"""What the Scheil settings and a study of ductility curves add to the job graph."""

from castwise.report.catalogue import CURVE_FIGURES, CURVE_TABLES

CURVES = work(*(f"curve_{name}" for name in ("features", "labels", "keys", "units", "schema.json", "plan.json")))
CURVE_MODEL = {"curve_model": "{out}model/curves.json", "known": "{out}model/curves.parquet"}
CURVE_STUDIES = [study.out for study in studies.studies if study.has_curves]


def scheil_database(wildcards):
    return {"database": studies[wildcards.out].database_checksum}


def solidify_options(wildcards):
    return {"checksum": studies[wildcards.out].checksum, **scheil_database(wildcards)}


def named_alloys():
    """Targets from the start, so that a missing extra stops the run before any fit."""
    return [f"{out}work/phases.json" for out in studies.analyses if studies[out].settings.scheil.alloys]


def curve_threads(wildcards):
    """Half a megabyte of tests takes a few seconds to fit."""
    return min(16, 1 + studies[wildcards.out].table.stat().st_size // 500_000)


def curve_plan_of(out):
    return read_json(checkpoints.fit_curves.get(out=out).output.curve_plan)


def is_analysed(out):
    """A curve's parameter may turn out to be untestable."""
    study = studies[out]
    return not study.has_curves or study.targets[out] in curve_plan_of(study.out)["targets"]


def clean_inputs(wildcards):
    study = studies[wildcards.out]
    if study.has_curves:
        return within(study.out, CURVES)
    return within(wildcards.out, work("solidified", "solidifying.json")) if study.settings.scheil.features else {}


def of_each_target(out, path):
    """Asking for the plans lets a rerun stop at the targets whose rows have not changed."""
    return [f"{folder}{path}" for folder in studies[out].targets if is_analysed(folder) and plan_of(folder)]


def curve_model_inputs(wildcards):
    return {"manifests": of_each_target(wildcards.out, "model/manifest.json")}


def curve_score_inputs(wildcards):
    out = wildcards.out
    found = {name: of_each_target(out, f"work/{name}.parquet") for name in ("out_of_fold", "metrics")}
    return found | within(out, CURVE_MODEL | work("curve_guesses")) if found["metrics"] else {}


def overview_inputs(wildcards):
    out, study = wildcards.out, studies[wildcards.out]
    found = {"summaries": of_each_target(out, "summary.json")}
    if not study.has_curves:
        return found
    plan = curve_plan_of(out)
    figures, table_names = (
        [name for name, exhibit in known.items() if exhibit.applies(study.settings, plan)]
        for known in (CURVE_FIGURES, CURVE_TABLES)
    )
    drawn = [name for name in figures if name not in study.settings.figures.skip]
    records = work("curve_plan.json", "curve_schema.json", "curve_scores.json")
    return found | exhibits(out, drawn, table_names) | within(out, records)
