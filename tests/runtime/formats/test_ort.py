"""onnxruntime's own format. The files are those that it writes."""

import os
import struct

import numpy as np
import onnx
import onnxruntime
import pytest

import slimrt
from scripts.zoo import zoo
from slimrt.errors import Fail, InvalidGraph, InvalidProtobuf
from slimrt.formats.flatbuffers import FlatBuffer
from slimrt.formats.ort_fields import OrtGraph, OrtModel, OrtSession
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt, session
from tests.support.ort_files import as_ort
from tests.support.wheels import build, refusal, run_on_wheel
from tests.support.wheels import slimrt as command
from tests.support.workloads import EDGE_CASES, edge_case_runs, tolerance, zoo_model

SOME_OF_THE_ZOO = "silero-vad", "ppocr-cls", "ppocr-cls-qdq", "minilm-int8", "nakdimon", "wine-forest"
RANDOM = np.random.default_rng(0)
CONV = parse(
    "g (float[n, 16, 6, 6] x) => (float[n, 16, 4, 4] y) { c = Conv(x, w)\n y = Relu(c) }",
    weights={"w": RANDOM.standard_normal((16, 16, 3, 3), np.float32)},
)
FEED = {"x": RANDOM.standard_normal((2, 16, 6, 6), np.float32)}


def describe(loaded):
    ports = loaded.get_inputs(), loaded.get_overridable_initializers(), loaded.get_outputs()
    facts = loaded.get_modelmeta()
    fields = "producer_name domain version description graph_name graph_description custom_metadata_map"
    return (
        [[(port.name, port.type) for port in group] for group in ports],
        [port.shape for port in ports[0]],
        [getattr(facts, field) for field in fields.split()],
    )


@pytest.mark.parametrize("folder", EDGE_CASES, ids=lambda folder: folder.name)
def test_edge_case_reads_as_its_onnx_does(folder):
    saved = as_ort(str(folder / "model.onnx"), level=0)
    assert describe(session(saved)) == describe(session(saved, 0, onnxruntime))
    for feed, _ in edge_case_runs(folder):
        assert_same(run_slimrt(saved, feed, 0), run_slimrt(str(folder / "model.onnx"), feed, 0), 0, 0)


def test_metadata_and_a_file_of_any_name(tmp_path):
    model = parse("g (float[n, 2] x) => (seq(float[n, 2]) y) { y = SequenceConstruct(x, x) }")
    model.producer_name, model.domain, model.model_version, model.doc_string = "é", "ours", 3, "a model"
    model.graph.doc_string = "a graph"
    onnx.helper.set_model_props(model, {"labels": "a,b"})
    (path := tmp_path / "model.bin").write_bytes(saved := as_ort(model))
    assert describe(slimrt.InferenceSession(path)) == describe(session(saved, 0, onnxruntime))


def test_onnx_with_the_mark_in_its_producers_name_is_onnx():
    model = parse("g (float x) => (float y) { y = Neg(x) }")
    model.producer_name = "ORTModule"
    assert model.SerializeToString()[4:8] == b"ORTM"
    assert session(model).get_modelmeta().producer_name == "ORTModule"


def test_overrides_apply():
    options, weights = slimrt.SessionOptions(), np.zeros((16, 16, 3, 3), np.float32)
    options.add_initializer("w", slimrt.OrtValue.ortvalue_from_numpy(weights))
    options.add_free_dimension_override_by_name("n", 2)
    loaded = slimrt.InferenceSession(as_ort(CONV), options)
    assert loaded.get_inputs()[0].shape == [2, 16, 6, 6] and not loaded.run(None, FEED)[0].any()


def test_a_layout_for_one_cpu_is_named():
    saved = as_ort(CONV, level=99)
    if b"ReorderOutput" not in saved:
        pytest.skip("onnxruntime has no such layout for this CPU")
    with pytest.raises(InvalidGraph, match=r"NCHWc layout.*ORT_ENABLE_EXTENDED"):
        slimrt.InferenceSession(saved)


def test_a_newer_version_is_refused():
    saved = bytearray(as_ort(CONV))
    saved[FlatBuffer(bytes(saved)).root().span(OrtSession.VERSION)] = b"7"
    with pytest.raises(InvalidProtobuf, match=r"version is '7', and slimrt reads up to 6"):
        slimrt.InferenceSession(bytes(saved))


def test_a_file_that_is_cut_off_is_refused(tmp_path):
    saved = as_ort(CONV)
    for length in (8, 30, len(saved) // 2, len(saved) - 20):
        (path := tmp_path / "model.ort").write_bytes(saved[:length])
        with pytest.raises(InvalidProtobuf, match="cut off or damaged"):
            slimrt.InferenceSession(path)


def test_shared_parts_cannot_multiply_a_file():
    """Every initializer is made the one large one."""
    weights = {f"w{index}": np.float32([index]) for index in range(40)} | {"big": np.ones(2**16, np.float32)}
    model = parse(f"g (float[n] x) => (float[n] y) {{ y = Sum(x, {', '.join(weights)}) }}", weights=weights)
    saved = bytearray(as_ort(model, level=0))
    buffer = FlatBuffer(bytes(saved))
    graph = buffer.root().table(OrtSession.MODEL).table(OrtModel.GRAPH)
    places = range(*graph.span(OrtGraph.INITIALIZERS, 4).indices(len(saved))[:2], 4)
    names = [tensor.content(0) for tensor in graph.tables(OrtGraph.INITIALIZERS)]
    large = buffer.follow(places[names.index(b"big")])
    for place in places:
        struct.pack_into("<I", saved, place, large - place)
    with pytest.raises(InvalidProtobuf, match="limit of 8 times its size"):
        slimrt.InferenceSession(bytes(saved))


@pytest.mark.parametrize("name, entry", [("model.ort", None), ("model.ORT", None), ("model.bin", "ORT")])
def test_it_is_not_written(tmp_path, name, entry):
    options = slimrt.SessionOptions()
    options.optimized_model_filepath = str(tmp_path / name)
    if entry:
        options.add_session_config_entry("session.save_model_format", entry)
    with pytest.raises(Fail, match=r"\.ort format; use `slimrt convert`"):
        slimrt.InferenceSession(CONV.SerializeToString(), options)
    assert not [*tmp_path.iterdir()]


def test_a_wheel_has_the_reader_only_if_a_model_needs_it(tmp_path):
    onnx.save(CONV, tmp_path / "model.onnx")
    (path := tmp_path / "model.ort").write_bytes(as_ort(CONV))
    assert refusal(build(tmp_path / "onnx", tmp_path / "model.onnx"), path)[1] == ("format/ort",)
    (actual,) = run_on_wheel(build(tmp_path / "ort", path), path, [FEED])
    assert_same(actual, run_onnxruntime(CONV, FEED))


@needs_native
def test_it_builds_with_no_numpy(tmp_path):
    (tmp_path / "model.ort").write_bytes(as_ort(CONV))
    np.savez(tmp_path / "feed.npz", **FEED)
    build(tmp_path / "out", tmp_path, "--no-numpy")
    (converted,) = (tmp_path / "out").glob("*.slim")
    assert_same(run_slimrt(str(converted), FEED), run_onnxruntime(CONV, FEED))


def test_a_build_finds_the_node_at_which_answers_part(tmp_path):
    model = parse("g (float[64] x) => (float[64] y) { r = RandomNormalLike(x)\n y = Add(x, r) }")
    (path := tmp_path / "model.ort").write_bytes(as_ort(model))
    result = command("build", path, "--target", "any", "-o", tmp_path / "out")
    assert result.status == 0 and "They part at" in result.err and "RandomNormalLike" in result.err


@pytest.mark.slow
@pytest.mark.parametrize("name", zoo.names() if os.environ.get("SLIMRT_WHOLE_ZOO") else SOME_OF_THE_ZOO)
def test_zoo_model_builds_and_gives_the_same_answers(name, tmp_path):
    (path := tmp_path / "model.ort").write_bytes(as_ort(str(zoo_model(name))))
    np.savez(tmp_path / "feed.npz", **zoo.feeds(name, "trace")[0])
    feeds = zoo.feeds(name, "other")[:1]
    (actual,) = run_on_wheel(build(tmp_path / "out", tmp_path, "--target", "any"), path, feeds)
    # From the .ort file onnxruntime would run fused 8-bit products, which saturate on a CPU without VNNI.
    assert_same(actual, run_onnxruntime(str(zoo_model(name)), feeds[0]), **tolerance(name))
