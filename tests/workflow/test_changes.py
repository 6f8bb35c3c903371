import numpy as np
import pandas as pd

from castwise.report.changes import Run, new_rows, shared_columns
from castwise.task import Task


def test_a_column_that_new_rows_turn_into_labels_is_not_compared():
    def run(refiner):
        features = pd.DataFrame({"Speed": np.arange(len(refiner), dtype=float), "Refiner": refiner})
        return Run(Task("regression", "Size"), features, np.arange(len(refiner)), {}, [])

    before, now = run([1.0, 2.0, 4.0]), run(["1", "2", "4", "None"])
    assert shared_columns(before, now) == ["Speed"]
    assert new_rows(before, now).tolist() == [False, False, False, True]
