# "Hot Ductility Prediction Model of Cast Steel with Low-Temperature Transformed Structure during Continuous Casting".
# One row per tensile test; the target is the reduction of area. Inputs are z-scores, where the paper scales to 0..1.
curves: {temperature: Temperature}
validation: {folds: 6, other_questions: false}
models: [random_forest, matern_process, svm, mlp]
combine: best
model_settings:
  random_forest: {fixed: {n_estimators: 256, max_depth: 24}}
  matern_process: {fixed: {length_scale: 50, noise: 1.0e-4}}
  svm: {fixed: {C: 2}}
decision: {aim: accuracy}
# Seven targets multiply every job, and they share their inputs.
figures: {skip: [correlation, families]}
explain: {refits: 4}
efforts:
  quick:
    sampling: {row_scale: 0.2, columns: 30}
    validation: {folds: 3}
    model_settings:
      random_forest: {fixed: {n_estimators: 64}}
