"""Every model family. Adding one takes an entry here; the contract test then covers it."""

from castwise.models import builders
from castwise.models.builders import member, scikit, with_probabilities
from castwise.models.family import Family
from castwise.models.space import Range, log_range

KERNEL_ROWS = 3_000
SLOW_TREE_ROWS = 10_000


def _linear(
    label: str, build: builders.Builder, space: dict[str, Range], *, classifies: bool, **more: object
) -> Family:
    traits = {"explainer": "linear", "is_linear": True, "cost": 0.002, "max_rows": 50_000, **more}
    return Family(label, build, space, classifies=classifies, regresses=not classifies, **traits)  # type: ignore[arg-type]


CATALOGUE: dict[str, Family] = {
    "logistic": _linear(
        "Logistic regression",
        scikit("linear_model", "LogisticRegression", max_iter=5000),
        {"C": log_range(1e-3, 1e2)},
        classifies=True,
        defaults={"C": 0.3},
    ),
    "sgd": _linear(
        "Elastic net (SGD)",
        scikit("linear_model", "SGDClassifier", loss="log_loss", penalty="elasticnet"),
        {"alpha": log_range(1e-4, 1.0), "l1_ratio": Range(0.0, 1.0)},
        classifies=True,
        defaults={"alpha": 0.02},
    ),
    "lda": _linear(
        "Linear discriminant",
        scikit("discriminant_analysis", "LinearDiscriminantAnalysis", solver="lsqr"),
        {"shrinkage": Range(0.001, 1.0)},
        classifies=True,
        defaults={"shrinkage": 0.2},
    ),
    "ridge": _linear(
        "Ridge regression", scikit("linear_model", None, "Ridge"), {"alpha": log_range(1e-3, 1e3)}, classifies=False
    ),
    "bayesian_ridge": _linear(
        "Bayesian ridge",
        scikit("linear_model", None, "BayesianRidge"),
        {"alpha_1": log_range(1e-7, 1e-2), "lambda_1": log_range(1e-7, 1e-2)},
        classifies=False,
    ),
    "lasso": _linear(
        "Lasso",
        scikit("linear_model", None, "Lasso"),
        {"alpha": log_range(1e-4, 1.0)},
        classifies=False,
        defaults={"alpha": 0.02},
    ),
    "linear_svm": Family(
        "Linear SVM",
        with_probabilities(scikit("svm", "LinearSVC", "LinearSVR", max_iter=5000)),
        {"C": log_range(1e-3, 10.0)},
        explainer="linear",
        is_linear=True,
        max_rows=SLOW_TREE_ROWS,
        cost=0.005,
    ),
    "svm": Family(
        "SVM (RBF)",
        with_probabilities(scikit("svm", "SVC", "SVR")),
        {"C": log_range(1e-2, 1e2), "gamma": log_range(1e-4, 1.0)},
        max_rows=KERNEL_ROWS,
        cost=0.004,
        growth=1.5,
    ),
    "matern_process": Family(
        "Gaussian process (Matérn)",
        builders.matern_process,
        {"length_scale": log_range(1.0, 100.0), "noise": log_range(1e-4, 1.0)},
        {"length_scale": 5.0, "noise": 0.1},
        max_rows=1_000,
        cost=0.03,
        growth=2.0,
    ),
    "knn": Family(
        "Nearest neighbours",
        builders.nearest_neighbours,
        {"n_neighbors": log_range(1, 50)},
        {"n_neighbors": 5},
        max_rows=SLOW_TREE_ROWS,
        cost=0.002,
    ),
    "mlp": Family(
        "Neural network",
        builders.perceptron,
        {"units": log_range(8, 128), "alpha": log_range(1e-3, 30.0)},
        {"units": 32, "alpha": 3.0, "solver": "lbfgs", "max_iter": 100},
        max_rows=SLOW_TREE_ROWS,
    ),
    "naive_bayes": Family(
        "Naive Bayes",
        scikit("naive_bayes", "GaussianNB"),
        {"var_smoothing": log_range(1e-6, 1.0)},
        {"var_smoothing": 1e-2},
        regresses=False,
        cost=0.001,
    ),
    "qda": Family(
        "Quadratic discriminant",
        builders.quadratic_discriminant,
        {"shrinkage": Range(0.01, 1.0)},
        {"shrinkage": 0.3},
        regresses=False,
        max_rows=50_000,
        cost=0.002,
    ),
    "decision_tree": Family(
        "One tree",
        scikit("tree", "DecisionTreeClassifier", "DecisionTreeRegressor"),
        {"max_depth": Range(2, 16), "min_samples_leaf": log_range(1, 30)},
        inputs="filled",
        explainer="tree",
        max_rows=SLOW_TREE_ROWS,
        cost=0.002,
    ),
    "bagging": Family(
        "Bagged trees",
        scikit("ensemble", "BaggingClassifier", "BaggingRegressor"),
        {"n_estimators": Range(10, 60), "max_samples": Range(0.3, 1.0), "max_features": Range(0.5, 1.0)},
        {"n_estimators": 30},
        inputs="filled",
        max_rows=KERNEL_ROWS,
        cost=0.03,
    ),
    "random_forest": Family(
        "Random forest",
        builders.random_forest,
        {
            "max_depth": Range(3, 30),
            "max_features": Range(0.3, 1.0),
            "min_samples_leaf": Range(1, 20),
            "min_samples_split": Range(2, 20),
            "n_estimators": Range(500, 1500),
        },
        {"n_estimators": 300, "max_features": 0.5},
        inputs="filled",
        explainer="tree",
        max_rows=SLOW_TREE_ROWS,
    ),
    "extra_trees": Family(
        "Extra trees",
        scikit("ensemble", "ExtraTreesClassifier", "ExtraTreesRegressor"),
        {"max_features": Range(0.2, 1.0), "min_samples_leaf": log_range(1, 20)},
        {"n_estimators": 150, "max_features": 0.6},
        inputs="filled",
        explainer="tree",
        max_rows=SLOW_TREE_ROWS,
        cost=0.06,
    ),
    "adaboost": Family(
        "AdaBoost",
        builders.adaboost,
        {"n_estimators": log_range(20, 200), "learning_rate": log_range(0.05, 1.5), "depth": Range(1, 4)},
        {"n_estimators": 60, "learning_rate": 0.5, "depth": 2},
        inputs="filled",
        max_rows=KERNEL_ROWS,
        cost=0.05,
    ),
    "gradient_boosting": Family(
        "Gradient boosting",
        scikit("ensemble", "GradientBoostingClassifier", "GradientBoostingRegressor"),
        {
            "n_estimators": log_range(50, 400),
            "learning_rate": log_range(0.01, 0.3),
            "max_depth": Range(2, 5),
            "subsample": Range(0.5, 1.0),
        },
        inputs="filled",
        explainer="tree",
        max_rows=KERNEL_ROWS,
        cost=0.05,
    ),
    "hist_gradient_boosting": Family(
        "Histogram boosting",
        scikit("ensemble", "HistGradientBoostingClassifier", "HistGradientBoostingRegressor", early_stopping=False),
        {"learning_rate": log_range(0.02, 0.3), "max_depth": Range(2, 8), "min_samples_leaf": log_range(3, 40)},
        {"learning_rate": 0.06, "max_depth": 4, "min_samples_leaf": 8},
        inputs="filled",
        explainer="tree",
        max_rows=50_000,
        cost=0.03,
    ),
    "xgboost": Family(
        "XGBoost",
        builders.xgboost,
        {
            "colsample_bytree": Range(0.5, 1.0),
            "gamma": Range(0.0, 5.0),
            "learning_rate": log_range(0.01, 0.2),
            "max_depth": Range(3, 8),
            "min_child_weight": Range(1.0, 20.0),
            "n_estimators": Range(1200, 2500),
            "reg_alpha": log_range(1e-4, 30.0),
            "reg_lambda": log_range(1e-4, 30.0),
            "subsample": Range(0.5, 1.0),
        },
        {"n_estimators": 300, "learning_rate": 0.04, "max_depth": 4, "subsample": 0.8, "colsample_bytree": 0.7},
        inputs="filled",
        explainer="tree",
        max_rows=50_000,
        cost=0.025,
        keeps_directions=True,
    ),
    "lightgbm": Family(
        "LightGBM",
        builders.lightgbm,
        {
            "n_estimators": log_range(100, 800),
            "learning_rate": log_range(0.01, 0.2),
            "num_leaves": log_range(4, 64),
            "min_child_samples": log_range(3, 40),
            "colsample_bytree": Range(0.4, 1.0),
        },
        {"n_estimators": 300, "learning_rate": 0.04, "num_leaves": 12, "min_child_samples": 5, "subsample": 0.8},
        inputs="filled",
        explainer="tree",
        max_rows=100_000,
        keeps_directions=True,
    ),
    "catboost": Family(
        "CatBoost",
        builders.catboost,
        {
            "depth": Range(3, 8),
            "learning_rate": log_range(0.01, 0.3),
            "iterations": Range(100, 1000),
            "l2_leaf_reg": log_range(0.1, 10.0),
        },
        {"iterations": 400, "learning_rate": 0.06, "depth": 5, "border_count": 32, "leaf_estimation_iterations": 1},
        inputs="native",
        explainer="tree",
        max_rows=100_000,
        cost=0.1,
        keeps_directions=True,
    ),
    "trend_trees": Family(
        "Extra trees on a trend",
        member("castwise.models.trend_trees", "TrendTrees"),
        {"trend_penalty": log_range(0.03, 30.0), "min_samples_leaf": log_range(1, 10)},
        {"trend_penalty": 1.0, "n_estimators": 200},
        inputs="described_mixtures",
        max_rows=5_000,
        cost=0.1,
        keeps_directions=True,
    ),
    "laplace_process": Family(
        "Gaussian process (Laplace)",
        member("castwise.models.gaussian_process", "LaplaceProcess"),
        {"relevance_prior": log_range(0.2, 2.0)},
        {"relevance_prior": 0.6},
        inputs="described",
        max_rows=2_000,
        cost=0.05,
        keeps_directions=True,
    ),
    "extra_boosting": Family(
        "Randomised boosting",
        builders.extra_boosting,
        {"learning_rate": log_range(0.01, 0.2), "num_leaves": log_range(4, 64), "reg_lambda": log_range(0.3, 30.0)},
        {
            "n_estimators": 300,
            "learning_rate": 0.05,
            "num_leaves": 31,
            "colsample_bytree": 0.7,
            "reg_lambda": 3.0,
            "max_bin": 63,
            "min_data_in_bin": 1,
            "subsample_for_bin": 5_000,
            "force_col_wise": True,
        },
        inputs="described",
        max_rows=50_000,
        cost=0.03,
        keeps_directions=True,
    ),
    "networks": Family(
        "Neural networks",
        member("castwise.models.networks", "Networks"),
        {"jitter": Range(0.0, 0.6), "alpha": log_range(1e-3, 3.0), "learning_rate": log_range(1e-3, 2e-2)},
        {"networks": 3, "units": 64, "steps": 300, "jitter": 0.2, "alpha": 0.05, "learning_rate": 0.004},
        inputs="described",
        max_rows=20_000,
        cost=0.2,
        keeps_directions=True,
    ),
    "warped_linear": Family(
        "Linear on warped columns",
        member("castwise.models.trend", "WarpedLinear"),
        {"penalty": log_range(0.01, 100.0)},
        {"penalty": 1.0},
        inputs="described",
        is_linear=True,
        max_rows=20_000,
        cost=0.005,
        keeps_directions=True,
    ),
}

BLEND = ["trend_trees", "laplace_process", "extra_boosting", "networks", "warped_linear"]


def models_for(wanted: list[str], is_classification: bool) -> list[str]:
    """The wanted models that suit the task, or else the blend's; linear ones stand in for each other."""
    suited = []
    for name in wanted or BLEND:
        family = CATALOGUE[name]
        if family.classifies if is_classification else family.regresses:
            suited.append(name)
        elif family.is_linear:
            suited.append("logistic" if is_classification else "ridge")
    return list(dict.fromkeys(suited)) or BLEND
