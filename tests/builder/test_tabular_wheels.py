"""Models of tables as wheels with no numpy, on feeds that the build never saw."""

import numpy as np
import onnx
import pytest
from skl2onnx import to_onnx
from sklearn import ensemble, svm

from tests.support import tabular
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.wheels import build, metadata, run_beside

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]

RUN = """
    import slimrt
    sessions = [(slimrt.InferenceSession(path), feed) for path, feed in given]
    result = [
        [output if isinstance(output, list) else output.tolist() for output in session.run(None, feed)]
        for session, feed in sessions
    ]
    assert "numpy" not in sys.modules
"""


def of_three_names(estimator):
    x, y, unseen = tabular.table(200)
    fitted = estimator.fit(x, np.array(["low", "mid", "high"])[y + (x[:, 0] > 1)])
    return to_onnx(fitted, x[:1], target_opset=tabular.OPSETS), {"X": unseen}, fitted


def with_holes(model, feed, fitted):
    return model, {"X": np.where(feed["X"] > 2, np.float32("nan"), feed["X"])}, fitted


MODELS = {
    "forest": lambda: tabular.forest(200, 10),
    "boosting": lambda: of_three_names(ensemble.GradientBoostingClassifier(n_estimators=10, random_state=0)),
    "svm": lambda: of_three_names(svm.SVC(probability=True, random_state=0)),
    "strings": lambda: tabular.logistic_with_strings(200),
    "lightgbm": lambda: with_holes(*tabular.lightgbm(200, 20)),
    "xgboost": lambda: with_holes(*tabular.xgboost(200, 20)),
}


def assert_wheel_matches(wheel, runs, atol):
    assert not metadata(wheel).get_all("Requires-Dist")
    given = [
        (str(wheel.with_name(f"{path.stem}.slim")), {name: x.tolist() for name, x in feed.items()})
        for path, feed in runs
    ]
    for (path, feed), outputs in zip(runs, run_beside(wheel, RUN, given), strict=True):
        expected = run_onnxruntime(str(path), feed)
        arrays = [
            y if isinstance(like, list) else np.array(y, like.dtype) for y, like in zip(outputs, expected)
        ]
        assert_same(arrays, expected, atol=atol)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_of_a_table(name, tmp_path):
    model, feed, _ = MODELS[name]()
    onnx.save(model, path := tmp_path / f"{name}.onnx")
    wheel = build(tmp_path / "out", path, "--no-numpy", "--target", "host")
    runs = [(path, {port: x[:rows] for port, x in feed.items()}) for rows in (1, 700)]
    assert_wheel_matches(wheel, runs, atol=1e-4)
