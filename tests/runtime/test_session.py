"""The session's API, side by side with onnxruntime's."""

import numpy as np
import onnx
import onnxruntime
import pytest

import slimrt
from tests.support.models import parse
from tests.support.oracle import assert_same

MODEL = parse("g (float[n, 2] x, int64 k) => (float[n, 2] y, int64 m) { y = Relu(x)\n m = Neg(k) }")
MODEL.doc_string, MODEL.producer_name, MODEL.model_version = "A test", "slimrt", 4
onnx.helper.set_model_props(MODEL, {"alphabet": "aé\n"})
X, K = np.float32([[1, -2], [-3, 4]]), np.array(5, np.int64)


@pytest.fixture(scope="module")
def sessions():
    return [runtime.InferenceSession(MODEL.SerializeToString()) for runtime in (slimrt, onnxruntime)]


def test_signature_and_metadata(sessions):
    def describe(session):
        ports = [(port.name, port.type, port.shape) for port in session.get_inputs() + session.get_outputs()]
        meta = session.get_modelmeta()
        return ports, {name: getattr(meta, name) for name in dir(onnxruntime.ModelMetadata) if name[0] != "_"}

    assert describe(sessions[0]) == describe(sessions[1])


@pytest.mark.parametrize("names", [None, [], ["m"], ["m", "y"]])
@pytest.mark.parametrize("x", [X, X.T, X.tolist(), X[:0]], ids=["array", "strided", "list", "empty"])
def test_run(sessions, names, x):
    assert_same(*(session.run(names, {"x": x, "k": K}) for session in sessions))


@pytest.mark.parametrize(
    ("names", "feed"),
    [
        (None, {"x": X}),
        (None, {"x": X, "k": K, "extra": K}),
        (["absent"], {"x": X, "k": K}),
        (None, {"x": X.astype(np.float64), "k": K}),
        (None, {"x": X[0], "k": K}),
        (None, {"x": X[:, :1], "k": K}),
        (None, {"x": [], "k": K}),
        (None, {"x": [[1, 2], [3]], "k": K}),
        (None, {"x": [["a", "b"]], "k": K}),
        (None, {"x": ((1, 2),), "k": K}),
        (None, {"x": X, "k": 5}),
        (None, {"x": None, "k": K}),
        ("y", {"x": X, "k": K}),
        (None, [X, K]),
    ],
)
def test_bad_run_raises_what_onnxruntime_raises(sessions, names, feed):
    def raised(session):
        with pytest.raises(Exception, match=r"\w") as caught:
            session.run(names, feed)
        return caught.type.__name__

    assert raised(sessions[0]) == raised(sessions[1])


def test_options_in_the_wrong_place(sessions):
    for session in sessions:
        with pytest.raises(TypeError):
            type(session)(MODEL.SerializeToString(), ["CPUExecutionProvider"])
        with pytest.raises(TypeError):
            session.run(None, {"x": X, "k": K}, "options")


def test_model_may_be_a_path_a_string_or_bytes(tmp_path):
    path = tmp_path / "model.onnx"
    onnx.save(MODEL, path)
    for source in (path, str(path), path.read_bytes()):
        assert slimrt.InferenceSession(source).run(["m"], {"x": X, "k": K}) == [-5]
    with pytest.raises(TypeError):
        slimrt.InferenceSession(MODEL)
