# "Machine Learning-Based Prediction and Interpretation of Hot-Tearing Susceptibility in Al–Zn–Mg Alloys for
# Direct-Chill Casting Process Optimization". Columns that a table lacks are passed over.
screening:
  max_correlation: 0.8
  prefer: [FRange, Mg, InitWaterFlow]
validation: {question: new_families, folds: 5, inner_folds: 3}
models: [logistic, svm, random_forest, xgboost]
combine: best
tuning: {tuner: tpe, objective: average_precision}
bootstrap: {unit: rows, resamples: 5000}
explain:
  median_refit: true
  maps:
    - {x: Si, y: Fe, step: 0.01}
    - {x: Mg, y: Cu, step: 0.01, fixed: {Zn: 6}}
efforts:
  quick:
    sampling: {row_scale: 0.3, columns: 30}
    tuning: {trials: 12}
    bootstrap: {resamples: 500}
    model_settings:
      random_forest: {fixed: {n_estimators: 150}}
      xgboost:
        space: {n_estimators: [100, 300], learning_rate: [0.02, 0.2], min_child_weight: [1, 5], reg_alpha: [1.0e-4, 3]}
  standard:
    tuning: {trials: 50}
  paper:
    tuning: {trials: 100}
