"""Models of tables, trained and exported as their libraries' users do."""

from functools import cache

import numpy as np
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType, StringTensorType
from sklearn import compose, datasets, ensemble, linear_model, neural_network, pipeline, preprocessing

FEATURES = 30
COLOURS = np.array(["red", "green", "blue", "cyan", "black", "white"], object)
OPSETS = {"": 18, "ai.onnx.ml": 3}


@cache
def table(samples):
    """Rows to train on with their classes, and 10,000 others."""
    x, y = datasets.make_classification(samples + 10_000, FEATURES, n_informative=15, random_state=0)
    x = x.astype(np.float32)
    return x[:samples], y[:samples], x[samples:]


def forest(samples=5000, trees=100):
    x, y, unseen = table(samples)
    fitted = ensemble.RandomForestClassifier(trees, random_state=0).fit(x, y)
    return to_onnx(fitted, x[:1], target_opset=OPSETS, options={"zipmap": False}), {"X": unseen}, fitted


def lightgbm(samples=5000, trees=300):
    import lightgbm
    from onnxmltools import convert_lightgbm
    from onnxmltools.convert.common.data_types import FloatTensorType

    x, y, unseen = table(samples)
    fitted = lightgbm.LGBMClassifier(n_estimators=trees, verbose=-1, n_jobs=1).fit(x, y)
    inputs = [("X", FloatTensorType([None, FEATURES]))]
    return convert_lightgbm(fitted, initial_types=inputs, zipmap=False), {"X": unseen}, fitted


def xgboost(samples=5000, trees=100):
    import xgboost
    from onnxmltools import convert_xgboost
    from onnxmltools.convert.common.data_types import FloatTensorType

    x, y, unseen = table(samples)
    fitted = xgboost.XGBClassifier(n_estimators=trees, n_jobs=1).fit(x, y)
    inputs = [("X", FloatTensorType([None, FEATURES]))]
    return convert_xgboost(fitted, initial_types=inputs), {"X": unseen}, fitted


def logistic_with_strings(samples=5000):
    """A scaler and a one-hot encoder before a logistic regression, with string labels and a ZipMap."""
    x, y, unseen = table(samples)

    def split(rows):
        return rows[:, :8], COLOURS[(abs(rows[:, 8:10]) * 10).astype(int) % len(COLOURS)]

    columns = compose.make_column_transformer(
        (preprocessing.StandardScaler(), [*range(8)]),
        (preprocessing.OneHotEncoder(handle_unknown="ignore"), [8, 9]),
    )
    fitted = pipeline.make_pipeline(columns, linear_model.LogisticRegression())
    fitted.fit(np.hstack(split(x)), np.array(["no", "yes"])[y])
    inputs = [("numbers", FloatTensorType([None, 8])), ("colours", StringTensorType([None, 2]))]
    feed = dict(zip(("numbers", "colours"), map(np.ascontiguousarray, split(unseen))))
    return to_onnx(fitted, initial_types=inputs, target_opset=OPSETS), feed, fitted


def perceptron(samples=5000):
    x, y, unseen = table(samples)
    fitted = neural_network.MLPRegressor(hidden_layer_sizes=(32, 16), max_iter=5, random_state=0).fit(x, y)
    return to_onnx(fitted, x[:1], target_opset=OPSETS), {"X": unseen}, fitted
