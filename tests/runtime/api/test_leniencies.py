"""Models that the specification does not allow, or no longer knows, and that onnxruntime runs."""

import numpy as np
import onnxruntime.datasets
import pytest

import slimrt
from tests.support.models import parse, single_op
from tests.support.native import assert_runs_without_numpy, needs_native
from tests.support.oracle import assert_matches_onnxruntime, assert_same, run_onnxruntime

IMAGES = np.random.default_rng(0).standard_normal((2, 3, 5, 6), np.float32) * 3
EXPERIMENTS = [
    ("Affine", [IMAGES], {"alpha": 2.0, "beta": -1.0}),
    ("Scale", [IMAGES], {"scale": 0.3}),
    ("ScaledTanh", [IMAGES], {"alpha": 2.0, "beta": 0.4}),
    ("ParametricSoftplus", [IMAGES * 20], {"alpha": 2.0, "beta": 3.0}),
    ("ThresholdedRelu", [IMAGES], {"alpha": 0.5}),
    ("ImageScaler", [IMAGES], {"scale": 0.5, "bias": [1.0, 2.0, 3.0]}),
    ("Crop", [IMAGES], {"border": [1, 2, 0, 1]}),
    ("Crop", [IMAGES], {"border": [2, 1, 0, 0], "scale": [3, 2]}),
    ("DynamicSlice", [IMAGES, np.int64([1, -4]), np.int64([9, -1]), np.int64([1, 3])], {}),
    ("DynamicSlice", [IMAGES, np.int32([1]), np.int32([2])], {}),
]
NORMALIZATIONS = [
    ("MeanVarianceNormalization", [IMAGES], {"across_channels": across, "normalize_variance": variance})
    for across in (0, 1)
    for variance in (0, 1)
]


@pytest.mark.parametrize("op, inputs, attributes", EXPERIMENTS + NORMALIZATIONS)
def test_experimental_op(op, inputs, attributes):
    assert_matches_onnxruntime(*single_op(op, inputs, opset=8, **attributes))


@needs_native
@pytest.mark.parametrize("op, inputs, attributes", EXPERIMENTS)
def test_experimental_op_needs_no_numpy(op, inputs, attributes):
    assert_runs_without_numpy(*single_op(op, inputs, opset=9, constants=[1, 2, 3], **attributes))


@pytest.mark.parametrize(
    "op, attributes", [("Crop", {"border": [4, 0, 4, 0]}), ("ImageScaler", {"bias": [1.0, 2.0]})]
)
def test_experimental_op_refuses_what_does_not_fit(runtime, errors, op, attributes):
    model, feed = single_op(op, [IMAGES], opset=9, **attributes)
    with pytest.raises((errors.Fail, errors.InvalidArgument)):
        runtime.InferenceSession(model.SerializeToString()).run(None, feed)


@pytest.mark.parametrize("opset", [7, 9, 10, 11, 12])
def test_dropouts_mask(opset):
    model, feed = single_op("Dropout", [IMAGES], opset=opset, outputs=2)
    assert_matches_onnxruntime(model, feed)


def test_com_microsoft_needs_no_opset_import(x, tmp_path):
    model = parse("g (float[2, 2] x) => (float[2, 2] y) { y = com.microsoft.Gelu(x) }")
    del model.opset_import[1:]
    options = slimrt.SessionOptions()
    options.optimized_model_filepath = str(tmp_path / "written.onnx")
    actual = slimrt.InferenceSession(model.SerializeToString(), options).run(None, {"x": x})
    for source in (model, options.optimized_model_filepath):
        assert_same(actual, run_onnxruntime(source, {"x": x}))


@pytest.mark.parametrize("op", ["LayerNormalization", "SimplifiedLayerNormalization"])
def test_layer_normalization_ignores_unknown_attributes(op):
    assert_matches_onnxruntime(
        *single_op(op, [IMAGES, IMAGES[0, 0]], opset=13, axis=2, epsilon=2.0, unheard=1)
    )


def test_onnxruntimes_iris_example():
    path = onnxruntime.datasets.get_example("logreg_iris.onnx")
    feed = {"float_input": np.float32([[1, 2], [3, -4], [-5, 6]])}
    assert_matches_onnxruntime(path, feed)
    assert_same(slimrt.InferenceSession(path).run(None, feed), run_onnxruntime(path, feed))
