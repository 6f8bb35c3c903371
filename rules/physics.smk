"""Scheil solidification, and hot-ductility curves: from tests to targets, and from the targets' models to curves."""


rule solidify:
    output:
        **work("solidified", "solidifying.json"),
        kept_database="{out}model/database.tdb",
    params:
        **studies.step("solidify", "target", "drop", "derived", "reading", extra=solidify_options),
    log:
        "{out}work/logs/solidify.log",
    conda:
        "../envs/scheil.yaml"
    threads: 16
    resources:
        **studies.sized(minutes=30, copies=20),
    shell:
        RUN_STEP


rule phase_fractions:
    output:
        **work("phases.json"),
        **tables("phase_fractions", "solidification"),
    params:
        **studies.step("phase_fractions", "scheil.alloys", extra=scheil_database),
    log:
        "{out}work/logs/phase_fractions.log",
    conda:
        "../envs/scheil.yaml"
    priority: FIRST
    threads: 1
    resources:
        **studies.sized(),
    shell:
        RUN_STEP


checkpoint fit_curves:
    wildcard_constraints:
        out=any_of(CURVE_STUDIES),
    output:
        **CURVES,
        **work("curve_tests"),
        **tables("curves", "bainite", "bainite_errors"),
    params:
        **studies.step(
            "fit_curves",
            *(*CLEANING, "curves.temperature", "validation", "seed"),
            extra=lambda wildcards: {"checksum": studies[wildcards.out].checksum},
        ),
    log:
        "{out}work/logs/fit_curves.log",
    conda:
        "../envs/tables.yaml"
    threads: curve_threads
    resources:
        **studies.sized(minutes=3, copies=20),
    shell:
        RUN_STEP


rule calibrate_curves:
    wildcard_constraints:
        out=any_of(CURVE_STUDIES),
    input:
        unpack(curve_model_inputs),
        **CURVES,
        **work("curves", "curve_tests"),
    output:
        **CURVE_MODEL,
        **work("curve_guesses"),
    params:
        **studies.step("calibrate_curves", "curves.safe_level", "validation.folds", "seed"),
    log:
        "{out}work/logs/calibrate_curves.log",
    conda:
        "../envs/models.yaml"
    threads: 1
    resources:
        **studies.sized(minutes=5),
    shell:
        RUN_STEP


rule score_curves:
    wildcard_constraints:
        out=any_of(CURVE_STUDIES),
    input:
        unpack(curve_score_inputs),
        **work("curves", "curve_tests", "curve_units", "curve_plan.json"),
    output:
        **work("curve_scores.json"),
        **tables("curve_points", "predicted_curves", "curve_errors", "parameter_errors"),
    params:
        **studies.step("score_curves", "curves.safe_level", "bootstrap.resamples", "seed"),
    log:
        "{out}work/logs/score_curves.log",
    conda:
        "../envs/tables.yaml"
    threads: 1
    resources:
        **studies.sized(),
    shell:
        RUN_STEP
