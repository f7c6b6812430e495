"""Converted models give the answers of their originals, from files that safetensors can open."""

import json
import subprocess
import sys

import numpy as np
import onnx
import pytest
import safetensors.numpy
from onnx import helper, numpy_helper

import slimrt
from scripts.zoo import zoo
from slimrt.dtypes import DTYPES
from slimrt.engine.rewriter import Rewriter
from slimrt.errors import Fail
from slimrt.formats.detection import read_model
from slimrt.formats.plain_decoding import decode_graph
from slimrt.formats.plain_encoding import Encoder
from tests.support.converted import converted, stored_graph, with_graph
from tests.support.graphs import optimised
from tests.support.models import parse
from tests.support.node_cases import node_cases
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt, session
from tests.support.providers import Accelerator, partitioned
from tests.support.workloads import EDGE_CASES, ROOT, edge_case_runs, tolerance, zoo_model

DIGITS = ROOT / "builder/slimrt_builder/data/digits/model.onnx"
SAMPLE = ROOT / "tests/data/formats/converted-v2.slim"
SCALED = parse("g (float[N, 2] x) => (y) { t = Mul(x, w) y = Relu(t) }", weights={"w": np.float32([2, -3])})


def described(loaded):
    ports = loaded.get_inputs(), loaded.get_overridable_initializers(), loaded.get_outputs()
    return repr(ports), vars(loaded.get_modelmeta())


@pytest.mark.parametrize("level", [1, 99], ids=["basic", "extended"])
@pytest.mark.parametrize("folder", EDGE_CASES, ids=lambda folder: folder.name)
def test_edge_case(folder, level, tmp_path):
    path = converted(folder / "model.onnx", tmp_path, level)
    loaded = session(path)
    assert described(loaded) == described(session(folder / "model.onnx", level))
    for feed, expected in edge_case_runs(folder) * 2:
        for port, output in zip(loaded.get_outputs(), loaded.run(None, feed), strict=True):
            assert_same(output, expected[port.name], rtol=1e-3 if output.dtype == np.float16 else 1e-4)
            output[...] = 101
    assert "graph" in safetensors.numpy.load_file(path)


@pytest.mark.parametrize("step", [7, pytest.param(1, marks=pytest.mark.slow)])
def test_node_cases(step, tmp_path):
    for case in [*node_cases().values()][::step]:
        np.random.seed(0)
        expected = run_slimrt(case.model, case.feed)
        np.random.seed(0)
        assert_same(run_slimrt(converted(case.model, tmp_path).read_bytes(), case.feed), expected, 0, 0)


@pytest.mark.slow
@pytest.mark.parametrize("name", zoo.names())
def test_zoo_model(name, tmp_path):
    path, feed = converted(zoo_model(name), tmp_path), zoo.feeds(name, "other")[0]
    assert_same(run_slimrt(path, feed), run_onnxruntime(zoo_model(name), feed), **tolerance(name))
    path.unlink()


def test_weights_of_every_dtype_are_aligned_and_open_to_safetensors(tmp_path):
    model = parse(f"g () => ({', '.join(f'w_{name}' for name in DTYPES)}) {{}}")
    for code, name in enumerate(DTYPES, 1):
        items = np.array(["", "naïve", "a\0b"], object) if name == "string" else np.float32([1, 0.5, 1])
        array = items.astype(helper.tensor_dtype_to_np_dtype(code))
        model.graph.initializer.append(numpy_helper.from_array(array, f"w_{name}"))
    path = converted(model, tmp_path)
    for got, wanted in zip(run_slimrt(path, {}), run_slimrt(model, {}), strict=True):
        assert (got.dtype, got.tolist()) == (wanted.dtype, wanted.tolist())
    weights = [
        value.constant.data for value in read_model(str(path)).graph.outputs if value.dtype != "string"
    ]
    assert {np.frombuffer(weight, np.uint8).ctypes.data % 16 for weight in weights} == {0}
    start = 8 + int.from_bytes(path.read_bytes()[:8], "little")
    header = json.loads(path.read_bytes()[8:start])
    assert {(start + header[f"weight/{index}"]["data_offsets"][0]) % 64 for index in range(len(weights))} == {
        0
    }
    entries = safetensors.numpy.load_file(path)
    assert_same(entries["weight/0"], np.float32([1, 0.5, 1]))
    assert sum(name.startswith("weight/") for name in entries) == len(weights)


def test_content_tells_the_format_and_no_pass_runs(tmp_path, monkeypatch):
    path, feed = converted(SCALED, tmp_path, name="model.onnx"), {"x": np.float32([[1, 1], [-1, -1]])}
    monkeypatch.delattr(Rewriter, "sweep")
    for source in path, path.read_bytes():
        assert_same(run_slimrt(source, feed), [np.float32([[2, 0], [0, 3]])])


def test_open_dimensions_stay_open_and_stay_the_same_one(tmp_path):
    graph = read_model(str(converted(SCALED, tmp_path))).graph
    assert graph.outputs[0].shape == graph.inputs[0].shape
    assert (graph.outputs[0].dtype, graph.outputs[0].shape[0].name) == ("float32", "N")


def test_equal_weights_are_stored_once(tmp_path):
    weights = dict.fromkeys("ab", np.arange(10_000, dtype=np.float32))
    model = parse("g (float[10000] x) => (y) { t = Sub(x, a) y = Max(t, b) }", weights=weights)
    assert 40_000 < converted(model, tmp_path).stat().st_size < 42_000


def test_tied_weights_of_two_shapes_are_stored_once(tmp_path):
    numbers = np.arange(10_000, dtype=np.float32)
    text = "g (float[10000] x, float[100, 100] z) => (y, w) { y = Sub(x, a) w = Max(z, b) }"
    path = converted(parse(text, weights={"a": numbers, "b": numbers.reshape(100, 100)}), tmp_path)
    assert path.stat().st_size < 42_000
    feed = {"x": 2 * numbers, "z": np.zeros((100, 100), np.float32)}
    assert_same(session(path).run(None, feed), [numbers, numbers.reshape(100, 100)])


def test_a_session_outlives_the_replacing_of_its_file(tmp_path):
    loaded = session(converted(SCALED, tmp_path))
    converted(DIGITS, tmp_path)
    assert_same(loaded.run(None, {"x": np.float32([[1, -1]])}), [np.float32([[2, 3]])])


@pytest.mark.parametrize("version", [1, 2])
def test_the_sample_of_each_version_runs(version):
    loaded = session(SAMPLE.with_name(f"converted-v{version}.slim"))
    outputs = loaded.run(None, {"x": np.float32([[1, 2], [3, 4]]), "flag": np.array(True)})
    assert_same(outputs, [np.float32([[3, 7], [7, 15]]), np.array(["cat", "naïve"], object)])
    assert [port.name for port in loaded.get_overridable_initializers()] == ["bias"]


def test_the_sample_with_long_lists_runs():
    loaded = session(SAMPLE.with_name("converted-v3.slim"))
    assert_same(
        loaded.run(None, {"in0": np.array([-1, 299, 300])}), [np.array(["2", "2", "_Unused"], object)]
    )


def test_reading_imports_nothing_slow():
    program = f"""
import sys
sys.path.insert(0, {str(ROOT / "runtime_full")!r})
import slimrt.formats.detection
before = set(sys.modules)
slimrt.formats.detection.read_model({str(SAMPLE)!r})
print(*(name for name in set(sys.modules) - before if not name.startswith("slimrt")))
"""
    output = subprocess.check_output([sys.executable, "-I", "-S", "-c", program], text=True)
    assert set(output.split()) <= {"binascii", "_json"}


@pytest.mark.parametrize("absent", ["_json", "mmap"])
def test_a_python_without_an_optional_module(absent, monkeypatch, tmp_path):
    large = np.arange(2**20, dtype=np.float32)
    path = converted(parse("g () => (w) {}", weights={"w": large}), tmp_path)
    monkeypatch.setitem(sys.modules, absent, None)
    assert read_model(str(path)).graph.outputs[0].constant.data == large.tobytes()


def test_a_graph_alone_travels_as_json_and_buffers():
    graph = optimised(DIGITS)
    data = (encoder := Encoder()).whole(graph)
    decoded = decode_graph(json.loads(json.dumps(data)), [bytes(weight.data) for weight in encoder.weights])
    assert [node.op for node in decoded.nodes] == [node.op for node in graph.nodes]
    assert json.dumps(Encoder().whole(decoded)) == json.dumps(data)


def test_a_provider_is_never_told_a_files_false_shapes(tmp_path):
    class Watching(Accelerator):
        def prepare(self, group):
            self.told = [(value.dtype, value.shape[1:]) for value in [*group.inputs, *group.outputs]]
            return super().prepare(group)

    data = converted(SCALED, tmp_path).read_bytes()
    graph, provider = stored_graph(data), Watching("Relu")
    graph["types"] = [["float64", [1000, 1000]] for _ in graph["types"]]
    partitioned(with_graph(data, graph), provider)
    assert provider.told == [("float32", (2,))] * 2


def test_options_that_change_a_model(tmp_path):
    path, options = converted(SCALED, tmp_path), slimrt.SessionOptions()
    options.add_free_dimension_override_by_name("N", 5)
    options.optimized_model_filepath = str(tmp_path / "back.onnx")
    assert slimrt.InferenceSession(path, options).get_inputs()[0].shape == [5, 2]
    onnx.checker.check_model(tmp_path / "back.onnx")
    options.add_initializer("w", slimrt.OrtValue.ortvalue_from_numpy(np.float32([0, 0])))
    with pytest.raises(Fail, match="initializers cannot be replaced"):
        slimrt.InferenceSession(path, options)
