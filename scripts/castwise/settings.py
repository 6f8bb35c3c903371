"""The one source of a study's settings: defaults, validation and the reference page."""

import contextlib
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_text(value: Any) -> Any:
    """YAML reads `yes` and `True` as booleans, but a table holds them as text."""
    return str(value) if isinstance(value, bool) else value


def _as_number(value: Any) -> Any:
    """`--set` gives text, and so does YAML for 1e-4."""
    for kind in (int, float) if isinstance(value, str) else ():
        with contextlib.suppress(ValueError):
            return kind(value)
    return value


NumberOrText = Annotated[int | float | str, BeforeValidator(_as_number)]
Names = Annotated[list[str], BeforeValidator(as_list)]
Oversampler = Literal["none", "class_weights", "smote", "ctgan"]
Question = Literal["known_alloys", "new_alloys", "new_families"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class Reading(Section):
    sheet: str | None = Field(None, description="The workbook's sheet, when several hold a table.")
    encoding: str | None = Field(None, description="A text file's encoding, if not UTF-8, UTF-16 or Windows-1252.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark, where the file allows two readings.")
    elements: Names | None = Field(None, description="The composition columns, in place of those recognised by name.")
    categories: Names = Field([], description="Columns to read as categories.")
    numbers: Names = Field([], description="Columns to read as numbers.")
    units: dict[str, str] = Field({}, description="Units of columns whose headers give none.")


class Cleaning(Section):
    critical: Names = Field([], description="A row that is blank in one of these columns is left out.")
    rules: Names = Field([], description="Plant rules such as `Speed > 0`. A row that breaks one is left out.")
    sigma: float = Field(3.0, gt=0, description="Values this many standard deviations from the mean are flagged.")
    drop_after: int | None = Field(None, ge=1, description="Leave out a row with this many flagged values.")


class Screening(Section):
    max_correlation: float = Field(0.995, gt=0, le=1, description="One of each pair above this |r| is left out.")
    prefer: Names = Field([], description="Columns that win such a pair, best first.")


class Clusters(Section):
    max_count: int = Field(10, ge=2, description="The largest number of alloy families tried first.")
    max_ratio: float = Field(10.0, ge=1, description="The largest allowed ratio of family sizes.")


class Validation(Section):
    question: Question = Field("new_alloys", description="The study's own folds, unless `group` or `time` is set.")
    folds: int = Field(5, ge=2, description="Outer folds.")
    inner_folds: int = Field(3, ge=2, description="Folds within each training set, for tuning and choosing.")
    repeats: int = Field(1, ge=1, description="Rounds of the outer folds, each with another shuffle.")
    holdouts: int = Field(0, ge=0, description="Repeated hold-outs, scored on train and test beside the folds.")
    holdout_share: float = Field(0.2, gt=0, lt=1, description="The share of rows in each hold-out.")
    also_group: Names = Field([], description="Also score with rows that share these columns held out together.")
    other_questions: bool = Field(True, description="Also answer those of the three questions that apply.")


class Swarm(Section):
    particles: int = Field(20, ge=2, description="Particles; each move of each particle is one trial.")
    inertia: float = Field(0.8, ge=0, description="The share of its velocity that a particle keeps.")
    cognitive: float = Field(1.5, ge=0, description="The pull toward a particle's own best point (c1).")
    social: float = Field(1.5, ge=0, description="The pull toward the swarm's best point (c2).")


class Tuning(Section):
    trials: int = Field(0, ge=0, description="Trials per model and fold. With 0, each model keeps fixed settings.")
    rows: int = Field(6_000, ge=100, description="The most rows of a fold that trials are fitted and scored on.")
    tuner: Literal["tpe", "random_then_tpe", "swarm"] = Field("tpe", description="How trials are proposed.")
    objective: Literal["average_precision", "roc_auc", "brier", "macro_recall", "f1", "rmse", "mae"] | None = Field(
        None, description="What tuning and choosing optimise. By default `brier` or `rmse`."
    )
    swarm: Swarm = Field(default_factory=Swarm)


class ModelSettings(Section):
    fixed: dict[str, NumberOrText] = Field({}, description="Values that replace the defaults and are not tuned.")
    space: dict[str, tuple[float, float]] = Field({}, description="Search ranges that replace the catalogue's.")
    trials: int | None = Field(None, ge=0, description="This model's trials, in place of `tuning.trials`.")


class Selection(Section):
    top_k: int | None = Field(None, ge=1, description="Keep this many features, by mutual information, in each fold.")


class Sampling(Section):
    row_scale: float = Field(1.0, ge=0.1, description="Multiplies every model's row limit.")
    columns: int | None = Field(None, ge=1, description="Stands in for `selection.top_k` on a table that is wider.")


class Subsets(Section):
    search: bool = Field(False, description="Score the top-k features and search feature subsets.")
    model: str = Field("random_forest", description="The model that scores a subset.")
    min_size: int = Field(2, ge=1, description="The smallest subset, unless `max_size` is smaller.")
    max_size: int = Field(6, ge=1, description="The largest subset.")
    cap: int = Field(200, ge=1, description="With more subsets than this, the search is greedy.")
    repeats: int = Field(8, ge=1, description="Hold-outs that score each subset.")


class Oversampling(Section):
    method: Oversampler = Field("none", description="How the rarer classes are brought up to the largest.")
    compare: list[Oversampler] = Field([], description="Methods to score beside it, with paired intervals.")
    ctgan_updates: int = Field(800, ge=1, description="Training updates of each CTGAN generator.")


class Decision(Section):
    aim: Literal["macro_recall", "f1", "accuracy"] = Field(
        "macro_recall", description="What the threshold between two classes favours."
    )
    miss_cost: float | None = Field(None, gt=0, description="The cost of a missed positive; replaces `aim`.")
    false_alarm_cost: float = Field(1.0, gt=0, description="The cost of a false alarm.")


class Bootstrap(Section):
    resamples: int = Field(2000, ge=20, description="Resamples behind each interval.")
    unit: Literal["groups", "rows"] = Field("groups", description="What is resampled.")


class Map(Section):
    x: str = Field(description="The column along the horizontal axis.")
    y: str = Field(description="The column along the vertical axis.")
    step: float | None = Field(None, gt=0, description="The grid's step.")
    fixed: dict[str, NumberOrText] = Field({}, description="Values of other columns, in place of their medians.")


class Explain(Section):
    model: str | None = Field(None, description="The model to explain. By default, the one that was chosen.")
    median_refit: bool = Field(False, description="Explain a refit at the median of the folds' tuned values.")
    rows: int = Field(300, ge=10, description="The most rows that get SHAP values.")
    refits: int = Field(8, ge=2, description="The most refits behind rank stability and turning points.")
    predictions: int = Field(60_000, ge=100, description="Predictions for each fit's SHAP values, if they are sampled.")
    top: int = Field(20, ge=1, description="Features shown in the SHAP figures.")
    maps: list[Map] = Field([], description="Two-feature maps. By default, pairs of the main drivers.")
    focus: Names = Field([], description="The columns that the next four settings examine; else the main drivers.")
    rival: str | None = Field(None, description="A second model, whose dependence plots are drawn beside the first's.")
    interactions: bool = Field(False, description="Measure how strongly each column in focus interacts with the rest.")
    within: Names = Field([], description="Conditions such as `Si > 0.15`; dependence is also drawn within each.")
    decorrelate: float | None = Field(
        None, gt=0, lt=1, description="Explain again on rows where the first column in focus has every |r| below this."
    )


class Figures(Section):
    dpi: int = Field(200, ge=50, le=1200, description="Resolution of the PNG files.")
    vector: Literal["pdf", "svg"] = Field("pdf", description="The vector format written beside each PNG.")
    skip: Names = Field([], description="Figures to leave out.")
    titles: dict[str, str] = Field({}, description="A title to print on a figure, by the figure's name.")


class Scheil(Section):
    features: bool = Field(False, description="Add TempLiq, TempSol, FRange and KouIndex as features.")
    alloys: dict[str, dict[str, float]] = Field({}, description="Named alloys (wt%) whose phase fractions are drawn.")
    database: str | None = Field(None, description="A TDB file, in place of COST 507.")


class Curves(Section):
    temperature: str | None = Field(None, description="The test temperature's column; turns tests into curves.")
    safe_level: float = Field(40.0, gt=0, lt=100, description="The reduction of area (%) above which bending is safe.")


class Settings(Section):
    data: str = Field(description="The table: CSV, TSV, xlsx, xls, ods or Parquet.")
    target: Names = Field(min_length=1, description="The column, or columns, to predict.")
    preset: str | None = Field(None, description="A paper's method, as a file of these settings.")
    effort: Literal["quick", "standard", "paper"] = Field("standard", description="Sets the budgets.")
    out: str | None = Field(None, description="Under `snakemake`, the results' folder. By default `results/<study>`.")
    seed: int = Field(0, ge=0, lt=2**31, description="Of the folds, tuning, fits, resamples and explanations.")
    title: str | None = Field(None, description="The report's heading.")
    credit: str | None = Field(None, description="The data's source and licence, shown in the report.")
    simulated: bool = Field(False, description="Marks the report and every figure as simulated.")
    task: Literal["binary", "multiclass", "regression"] | None = Field(None, description="By default, from the target.")
    positive: Annotated[str | None, BeforeValidator(_as_text)] = Field(None, description="The class that is the event.")
    target_above: float | None = Field(None, description="Turns a measured target into yes (above this value) or no.")
    group: Names = Field([], description="Rows that share these columns are held out together.")
    time: str | None = Field(None, description="Hold out blocks of rows that are neighbours in this column.")
    drop: Names = Field([], description="Columns not to use.")
    keep: Names = Field([], description="Columns to use although castwise would leave them out.")
    derived: dict[str, str] = Field({}, description="New columns from expressions such as `Mn / S`.")
    models: Names = Field([], description="Models to fit. By default, the members of the blend.")
    combine: Literal["blend", "best"] = Field("blend", description="Blend the models, or choose the best.")
    model_settings: dict[str, ModelSettings] = Field({}, description="Settings of single models, by name.")
    monotonic: dict[str, Literal["rises", "falls"]] = Field({}, description="Known directions of effect, by column.")
    reading: Reading = Field(default_factory=Reading)
    cleaning: Cleaning = Field(default_factory=Cleaning)
    screening: Screening = Field(default_factory=Screening)
    clusters: Clusters = Field(default_factory=Clusters)
    validation: Validation = Field(default_factory=Validation)
    tuning: Tuning = Field(default_factory=Tuning)
    selection: Selection = Field(default_factory=Selection)
    sampling: Sampling = Field(default_factory=Sampling)
    subsets: Subsets = Field(default_factory=Subsets)
    oversampling: Oversampling = Field(default_factory=Oversampling)
    decision: Decision = Field(default_factory=Decision)
    bootstrap: Bootstrap = Field(default_factory=Bootstrap)
    explain: Explain = Field(default_factory=Explain)
    figures: Figures = Field(default_factory=Figures)
    scheil: Scheil = Field(default_factory=Scheil)
    curves: Curves = Field(default_factory=Curves)

    @property
    def most_features(self) -> int | None:
        """How many features each training set keeps."""
        return self.selection.top_k or self.sampling.columns
