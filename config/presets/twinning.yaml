# "Performance-Boosted Interpretable ML via Optuna-SHAP: Uncovering Orientation-Driven Twinning in Mg Alloys".
validation: {question: known_alloys, folds: 10}
models: [logistic, sgd, lda, qda, naive_bayes, knn, linear_svm, svm, mlp, decision_tree, bagging, random_forest,
         extra_trees, adaboost, gradient_boosting, xgboost, lightgbm, catboost]
combine: best
tuning: {tuner: random_then_tpe, objective: macro_recall}
explain: {model: xgboost, rival: logistic, interactions: true, decorrelate: 0.4}
efforts:
  quick:
    sampling: {row_scale: 0.3, columns: 30}
    validation: {folds: 3, inner_folds: 2}
    tuning: {trials: 2}
    explain: {rows: 400}
    model_settings: &small_ensembles
      mlp: {trials: 4, space: {units: [8, 32]}, fixed: {max_iter: 50}}
      bagging: {trials: 4, space: {n_estimators: [10, 25]}}
      random_forest: {trials: 4, fixed: {n_estimators: 100}}
      extra_trees: {trials: 4, fixed: {n_estimators: 60}}
      adaboost: {trials: 4, space: {n_estimators: [20, 50], learning_rate: [0.2, 1.0], depth: [1, 3]}}
      gradient_boosting: {trials: 4, fixed: {n_estimators: 50}, space: {learning_rate: [0.05, 0.3], max_depth: [2, 4]}}
      lightgbm: {trials: 6, fixed: {n_estimators: 100}, space: {learning_rate: [0.03, 0.2], num_leaves: [4, 16]}}
      catboost: {trials: 4, fixed: {iterations: 150}, space: {learning_rate: [0.04, 0.3], depth: [3, 5]}}
      xgboost:
        fixed: {n_estimators: 150}
        space: {learning_rate: [0.03, 0.2], max_depth: [3, 5], gamma: [0, 2], min_child_weight: [1, 8], reg_alpha: [0.001, 1]}
  standard:
    validation: {inner_folds: 2}
    tuning: {trials: 10}
    explain: {rows: 1100}
    model_settings: *small_ensembles
  paper:
    tuning: {trials: 1000}
