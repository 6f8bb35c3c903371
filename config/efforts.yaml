# Budgets, counted in work so that results repeat. A preset's own `efforts` are laid over these.
quick:
  tuning: {rows: 600}
  sampling: {columns: 100}
  bootstrap: {resamples: 500}
  explain: {rows: 120, refits: 4, predictions: 40000}
  oversampling: {ctgan_updates: 200}
  subsets: {cap: 60, repeats: 2}
standard: {}
paper:
  oversampling: {ctgan_updates: 5000}
  subsets: {repeats: 100}
  bootstrap: {resamples: 5000}
  explain: {rows: 1100, refits: 10}
