# "A Data-Driven Approach for Internal Crack Prediction in Continuous Casting of HSLA Steels Using CTGAN and CatBoost".
# Needs the ctgan extra. Critical columns and plant rules belong to a study: see config/studies/internal-cracks.yaml.
cleaning: {sigma: 3, drop_after: 3}
validation: {question: known_alloys, folds: 5, inner_folds: 3}
selection: {top_k: 25}
oversampling:
  method: ctgan
  compare: [none, class_weights, smote]
models: [catboost, knn, svm, mlp]
combine: best
tuning:
  tuner: swarm
  objective: f1
  swarm: {inertia: 0.8, cognitive: 1.5, social: 1.5}
decision: {aim: f1}
explain: {top: 12}
efforts:
  quick:
    sampling: {row_scale: 0.3}
    model_settings:
      catboost:
        fixed: {iterations: 150, learning_rate: 0.1}
  standard:
    tuning: {trials: 15, swarm: {particles: 5}}
    model_settings:
      catboost:
        space: {iterations: [100, 400], depth: [3, 6], learning_rate: [0.03, 0.3]}
  paper:
    tuning: {trials: 1000, swarm: {particles: 20}}
