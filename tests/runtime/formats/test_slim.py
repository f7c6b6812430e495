"""Converted models give the answers of their originals, from files that safetensors can open."""

import json
import mmap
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
from slimrt.errors import Fail
from slimrt.formats.plain_decoding import decode_graph
from slimrt.formats.plain_encoding import encode_graph
from slimrt.loading import read_model
from slimrt.passes.driver import Rewriter
from tests.support.converted import converted, stored_graph, with_graph
from tests.support.graphs import optimised
from tests.support.models import parse
from tests.support.node_cases import node_cases
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt, session
from tests.support.providers import Accelerator, partitioned
from tests.support.workloads import EDGE_CASES, ROOT, edge_case_runs, tolerance, zoo_model

DIGITS = ROOT / "builder/slimrt_builder/data/digits/model.onnx"
SAMPLE = ROOT / "tests/data/formats/converted-v1.slim"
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


def test_weights_of_every_dtype_are_aligned_mapped_and_open_to_safetensors(tmp_path):
    model = parse(f"g () => ({', '.join(f'w_{name}' for name in DTYPES)}) {{}}")
    for code, name in enumerate(DTYPES, 1):
        items = np.array(["", "naïve", "a\0b"], object) if name == "string" else np.float32([1, 0.5, 1])
        array = items.astype(helper.tensor_dtype_to_np_dtype(code))
        model.graph.initializer.append(numpy_helper.from_array(array, f"w_{name}"))
    path = converted(model, tmp_path)
    for got, wanted in zip(run_slimrt(path, {}), run_slimrt(model, {}), strict=True):
        assert (got.dtype, got.tolist()) == (wanted.dtype, wanted.tolist())
    weights = [it.constant.data for it in read_model(str(path)).graph.outputs if it.dtype != "string"]
    assert {type(it.obj) for it in weights} == {mmap.mmap}
    assert {np.frombuffer(it, np.uint8).ctypes.data % 64 for it in weights} == {0}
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


def test_a_session_outlives_the_replacing_of_its_file(tmp_path):
    loaded = session(converted(SCALED, tmp_path))
    converted(DIGITS, tmp_path)
    assert_same(loaded.run(None, {"x": np.float32([[1, -1]])}), [np.float32([[2, 3]])])


def test_the_sample_of_version_1_still_runs():
    loaded = session(SAMPLE)
    outputs = loaded.run(None, {"x": np.float32([[1, 2], [3, 4]]), "flag": np.array(True)})
    assert_same(outputs, [np.float32([[3, 7], [7, 15]]), np.array(["cat", "naïve"], object)])
    assert [it.name for it in loaded.get_overridable_initializers()] == ["bias"]


def test_reading_imports_nothing_slow():
    program = f"""
import sys
sys.path.insert(0, {str(ROOT / "runtime_full")!r})
import slimrt.loading
before = set(sys.modules)
slimrt.loading.read_model({str(SAMPLE)!r})
print(*(name for name in set(sys.modules) - before if not name.startswith("slimrt")))
"""
    output = subprocess.check_output([sys.executable, "-I", "-S", "-c", program], text=True)
    assert set(output.split()) <= {"mmap", "binascii", "_json"}


@pytest.mark.parametrize("absent", ["_json", "mmap"])
def test_a_python_without_an_optional_module(absent, monkeypatch):
    monkeypatch.setitem(sys.modules, absent, None)
    assert [node.op for node in read_model(str(SAMPLE)).graph.nodes] == ["If"]


def test_a_graph_alone_travels_as_json_and_buffers():
    graph = optimised(DIGITS)
    data, weights = encode_graph(graph)
    decoded = decode_graph(json.loads(json.dumps(data)), [bytes(it.data) for it in weights])
    assert [node.op for node in decoded.nodes] == [node.op for node in graph.nodes]
    assert json.dumps(encode_graph(decoded)[0]) == json.dumps(data)


def test_a_provider_is_never_told_a_files_false_shapes(tmp_path):
    class Watching(Accelerator):
        def prepare(self, group):
            self.told = [(it.dtype, it.shape[1:]) for it in [*group.inputs, *group.outputs]]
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
