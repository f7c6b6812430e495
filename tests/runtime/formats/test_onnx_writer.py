"""optimized_model_filepath: onnx's checker and onnxruntime judge the files."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import AttributeProto, helper

import slimrt
from scripts.zoo import zoo
from slimrt.errors import Fail
from slimrt.formats import onnx_writer
from slimrt.formats.detection import read_model
from tests.support.models import parse
from tests.support.node_cases import node_cases
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt, session
from tests.support.providers import Accelerator
from tests.support.workloads import EDGE_CASES, edge_case_runs, tolerance, zoo_model


def saving(model, path, level=1, **keywords):
    options = slimrt.SessionOptions()
    options.graph_optimization_level = slimrt.GraphOptimizationLevel(level)
    options.optimized_model_filepath = str(path)
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else model
    return slimrt.InferenceSession(source, options, **keywords)


def signature(loaded):
    ports = loaded.get_inputs(), loaded.get_overridable_initializers(), loaded.get_outputs()
    return [[(port.name, port.type) for port in side] for side in ports]


@pytest.mark.parametrize("level", [0, 1])
@pytest.mark.parametrize("folder", EDGE_CASES, ids=lambda folder: folder.name)
def test_edge_cases_are_standard_onnx_with_the_same_answers(folder, level, tmp_path):
    path = tmp_path / "saved.onnx"
    original = saving(folder / "model.onnx", path, level)
    onnx.checker.check_model(path, full_check=True)
    # onnxruntime is wrong about these in the original too: see their notes in index.tsv.
    is_oracle_wrong = folder.name.endswith(("same_dilated", "tree_binary_label"))
    for runtime in [slimrt] if is_oracle_wrong else [slimrt, onnxruntime]:
        reloaded = session(path, 0, runtime)
        assert signature(reloaded) == signature(original)
        for feed, _ in edge_case_runs(folder):
            assert_same(reloaded.run(None, feed), original.run(None, feed), rtol=1e-3)


@pytest.mark.parametrize("step", [11, pytest.param(1, marks=pytest.mark.slow)])
def test_node_cases_pass_the_checker_and_come_back_the_same(step, tmp_path):
    path = tmp_path / "saved.onnx"
    for case in [*node_cases().values()][::step]:
        original = saving(case.model, path)
        onnx.checker.check_model(path)
        np.random.seed(0)
        expected = original.run(None, case.feed)
        np.random.seed(0)
        assert_same(run_slimrt(path, case.feed, level=1), expected)


@pytest.mark.slow
@pytest.mark.parametrize("name", zoo.names())
def test_zoo_models(name, tmp_path):
    path, feed = tmp_path / "saved.onnx", zoo.feeds(name, "other")[0]
    expected = saving(zoo_model(name), path).run(None, feed)
    onnx.checker.check_model(path)
    assert_same(run_onnxruntime(path, feed), expected, **tolerance(name))
    expected = saving(zoo_model(name), path, level=99).run(None, feed)
    assert_same(run_slimrt(path, feed, level=0), expected, **tolerance(name))
    path.unlink()


def test_metadata_and_container_types_are_kept(tmp_path):
    model = parse("""g (seq(float[N]) s, optional(seq(int64[2])) o, map(string, double) m)
        => (seq(float[N]) s, optional(seq(int64[2])) o, map(string, double) m) {}""")
    model.producer_name, model.domain, model.model_version = "maker", "example.org", 7
    model.doc_string, model.graph.doc_string = "the model", "the graph"
    helper.set_model_props(model, {"labels": "cat\nßtraße"})
    original, reloaded = saving(model, tmp_path / "saved.onnx"), session(tmp_path / "saved.onnx")
    assert signature(reloaded) == signature(original)
    assert vars(reloaded.get_modelmeta()) == vars(original.get_modelmeta())


def test_every_list_attribute_has_its_type_when_empty():
    lists = (AttributeProto.INTS, AttributeProto.FLOATS, AttributeProto.STRINGS)
    declared = {
        (name, int(attribute.type))
        for schema in onnx.defs.get_all_schemas_with_history()
        for name, attribute in schema.attributes.items()
        if int(attribute.type) in lists and "training" not in schema.domain
    }
    assert {(name, onnx_writer._plain_kind(name, ())) for name, _ in declared} == declared


def test_a_providers_groups_are_saved_as_plain_nodes_and_still_run_there(tmp_path):
    model = parse("g (float[2] x) => (float[2] y) { a = Neg(x) b = Relu(a) y = Add(a, b) }")
    provider, feed = Accelerator("Relu", "Add"), {"x": np.float32([1, -2])}
    outputs = saving(model, tmp_path / "saved.onnx", providers=[provider]).run(None, feed)
    assert (provider.groups, provider.runs) == ([["Relu", "Add"]], 1)
    assert [node.op for node in read_model(str(tmp_path / "saved.onnx")).graph.nodes] == [
        "Neg",
        "Relu",
        "Add",
    ]
    assert_same(outputs, run_onnxruntime(tmp_path / "saved.onnx", feed))


def test_a_model_past_protobufs_limit_leaves_the_old_file(tmp_path, monkeypatch):
    monkeypatch.setattr(onnx_writer, "MAX_PROTOBUF_BYTES", 50)
    path = tmp_path / "saved.onnx"
    path.write_text("old")
    with pytest.raises(Fail, match="limit of 2 GB"):
        saving(EDGE_CASES[0] / "model.onnx", path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_folder_that_is_missing_is_named(tmp_path):
    with pytest.raises(Fail, match=r"cannot write .*absent"):
        saving(EDGE_CASES[0] / "model.onnx", tmp_path / "absent/saved.onnx")
