import numpy as np
import pandas as pd
import pytest

from liftlab.calc.models.feature_data import FeatureData
from liftlab.calc.models.training import TrainingSet, predict_out_of_fold

ROW_NUMBERS = np.arange(50)
BOUGHT = ROW_NUMBERS < 10
AMOUNTS = np.concatenate([np.full(10, 40.0), np.tile([0, np.nan], 20)])


@pytest.mark.parametrize("target", [BOUGHT, AMOUNTS], ids=["bought", "amounts"])
def test_folds_are_disjoint_and_stratified_and_predictions_are_in_input_order(target):
    data = FeatureData.from_training_frame(pd.DataFrame({"x": ROW_NUMBERS}), ["x"], as_of=None)

    def fit(train_data, train_target):
        train_rows = train_data.arrays[0].astype(int)
        np.testing.assert_array_equal(train_target, target[train_rows])
        assert (len(train_rows), BOUGHT[train_rows].sum()) == (40, 8)

        def predict(test_data):
            assert set(test_data.arrays[0]).isdisjoint(train_rows)
            return test_data.arrays[0]

        return predict

    progress = []
    predictions = predict_out_of_fold(TrainingSet.from_unsorted(data, target), fit, progress.append)
    assert predictions.tolist() == ROW_NUMBERS.tolist()
    assert progress == [0.2, 0.4, 0.6, 0.8, 1]
