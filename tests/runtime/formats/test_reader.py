"""The reader against onnx's own reading of the same bytes."""

import sys
import tracemalloc

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from slimrt.arrays import to_array
from slimrt.dtypes import DTYPES
from slimrt.formats.detection import read_model
from tests.support.models import parse
from tests.support.oracle import assert_matches_onnxruntime, session

CODES = {dtype: code for code, dtype in enumerate(DTYPES, 1)}
SHAPES = [(), (0, 3), (5,), (3, 3)]


def sample(code, shape):
    dtype, size = helper.tensor_dtype_to_np_dtype(code), int(np.prod(shape))
    if code == TensorProto.STRING:
        items = ["", "naïve", "a\0b", "z"]
    elif dtype.kind in "iu":
        items = [np.iinfo(dtype).min, np.iinfo(dtype).max, 0, 1]
    else:
        return np.resize([1, -2, 0.5, 4], size).astype(np.float32).astype(dtype).reshape(shape)
    return np.resize(np.array(items, dtype), size).reshape(shape)


def holding(*tensors, sparse=()):
    model = parse("g () => (w) {}")
    model.graph.initializer.extend(tensors)
    model.graph.sparse_initializer.extend(sparse)
    return model


def assert_reads_as(source, expected):
    actual = to_array(read_model(source).graph.outputs[0].constant)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert (
        actual.tolist() == expected.tolist()
        if actual.dtype == object
        else actual.tobytes() == expected.tobytes()
    )


def test_every_dtype_of_onnx_is_known():
    assert set(CODES.values()) == set(TensorProto.DataType.values()) - {TensorProto.UNDEFINED}


@pytest.mark.parametrize("form", ["raw", "typed", "external"])
@pytest.mark.parametrize("code", CODES.values(), ids=CODES)
def test_tensors_in_each_form(code, form, tmp_path):
    for index, shape in enumerate(SHAPES):
        array, path = sample(code, shape), tmp_path / f"{index}.onnx"
        tensor = numpy_helper.from_array(array, "w")
        if form == "typed":
            tensor = helper.make_tensor("w", code, shape, array.ravel())
        expected = numpy_helper.to_array(tensor)
        onnx.save(holding(tensor), path, save_as_external_data=form == "external", size_threshold=0)
        assert_reads_as(str(path), expected)


@pytest.mark.parametrize("indices", [[1, 5], [[0, 1], [1, 2]]])
def test_sparse_tensors_with_flat_indices_or_coordinates(indices):
    values = numpy_helper.from_array(np.array([7, 8], np.int16), "w")
    sparse = helper.make_sparse_tensor(values, numpy_helper.from_array(np.array(indices)), [2, 3])
    assert_reads_as(holding(sparse=[sparse]).SerializeToString(), np.array([[0, 7, 0], [0, 0, 8]], np.int16))


@pytest.mark.parametrize(
    "attribute",
    ["value_int=-3", "value_ints=[1,-2]", "value_float=0.5", "value_floats=[0.5,2.0]", 'value_string="a"'],
)
def test_forms_of_constant(attribute):
    assert_matches_onnxruntime(parse(f"g () => (y) {{ y = Constant<{attribute}>() }}"), {})


def test_functions_take_defaults_references_and_graphs():
    text = """
        g (float[3] x, bool go) => (float[3] y) { a = local.Leaky(x) y = local.Twice<slope=0.5>(a, go) }
        <domain: "local", opset_import: ["": 17]>
        Leaky <slope: float = 0.25> (x) => (y) { y = LeakyRelu<alpha: float = @slope>(x) }
        <domain: "local", opset_import: ["": 17, "local": 1]>
        Twice <slope> (x, go) => (y) {
            a = local.Leaky<slope: float = @slope>(x)
            y = If(go) <then_branch = t () => (p) { p = local.Leaky<slope: float = @slope>(a) },
                        else_branch = e () => (q) { q = Identity(a) }>
        }"""
    model = parse(text)
    model.opset_import.append(helper.make_opsetid("local", 1))
    feed = {"x": np.array([-16, 0, 3], np.float32), "go": np.array(True)}
    assert session(model).run(None, feed)[0].tolist() == [-1, 0, 3]


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_external_data_beside_the_real_file_of_a_linked_model(tmp_path):
    """The layout of Hugging Face's cache."""
    blobs, snapshot = tmp_path / "blobs", tmp_path / "snapshot"
    blobs.mkdir(), snapshot.mkdir()
    array = np.arange(6, dtype=np.float32)
    model = holding(numpy_helper.from_array(array, "w"))
    onnx.save(model, blobs / "model.onnx", save_as_external_data=True, location="data", size_threshold=0)
    for name in ("model.onnx", "data"):
        (snapshot / name).symlink_to(blobs / name)
    assert_reads_as(str(snapshot / "model.onnx"), array)


def test_weights_are_held_once_through_reading_and_folding(tmp_path):
    layers, ones = 16, np.ones(128, np.float32)
    weights = {f"w{index}": np.ones((128, 128, 3, 3), np.float32) for index in range(layers)}
    body = " ".join(
        f"c{index} = Conv(x{index}, w{index}) x{index + 1} = BatchNormalization(c{index}, k, k, k, k)"
        for index in range(layers)
    )
    path = tmp_path / "model.onnx"
    onnx.save(
        parse(f"g (float[1,128,40,40] x0) => (x{layers}) {{ {body} }}", 17, weights | {"k": ones}), path
    )
    session(path)  # imports the kernels
    tracemalloc.start()
    session(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * path.stat().st_size
