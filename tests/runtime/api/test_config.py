"""Config entries, external data that is not beside its model, and options stored in a model."""

import json
import re

import numpy as np
import onnx
import pytest

import slimrt
from slimrt.session import config
from tests.support.models import parse

Y = [[11, 22], [13, 24]]


def configured(runtime, **entries):
    options = runtime.SessionOptions()
    for key, value in entries.items():
        options.add_session_config_entry(key, str(value))
    return options


def apart(model, location="w.bin", **entries):
    """The model's bytes, which now look for its weight at `location`, and that weight's."""
    (weight,) = model.graph.initializer
    content = weight.raw_data
    weight.ClearField("raw_data")
    weight.data_location = weight.EXTERNAL
    for key, value in {"location": location, **entries}.items():
        weight.external_data.add(key=key, value=value)
    return model.SerializeToString(), content


def test_length_of_zero_is_the_tensors_size(runtime, model, x, tmp_path):
    source, content = apart(model, offset="4", length="0")
    (tmp_path / "model.onnx").write_bytes(source)
    (tmp_path / "w.bin").write_bytes(b"head" + content + b"tail")
    assert runtime.InferenceSession(tmp_path / "model.onnx").run(["y"], {"x": x})[0].tolist() == Y


def test_named_folder_serves_a_model_given_as_bytes(runtime, model, x, tmp_path):
    source, content = apart(model)
    (tmp_path / "w.bin").write_bytes(content)
    options = configured(runtime, **{config.DATA_FOLDER: tmp_path})
    assert runtime.InferenceSession(source, options).run(["y"], {"x": x})[0].tolist() == Y


@pytest.mark.parametrize("location", ["../w.bin", "link.bin", "{folder}/w.bin"])
def test_data_stays_inside_the_named_folder(model, tmp_path, location):
    source, content = apart(model, location.format(folder=tmp_path))
    (tmp_path / "w.bin").write_bytes(content)
    (folder := tmp_path / "named").mkdir()
    (folder / "link.bin").symlink_to(tmp_path / "w.bin")
    with pytest.raises(slimrt.errors.InvalidGraph, match="outside"):
        slimrt.InferenceSession(source, configured(slimrt, **{config.DATA_FOLDER: folder}))


def test_files_in_memory(runtime, model, x):
    source, content = apart(model, offset="4")
    options, buffer = runtime.SessionOptions(), np.frombuffer(b"head" + content, np.uint8)
    options.add_external_initializers_from_files_in_memory(["w.bin"], [buffer], [len(buffer)])
    assert runtime.InferenceSession(source, options).run(["y"], {"x": x})[0].tolist() == Y


@pytest.mark.parametrize("name, length", [("other.bin", 8), ("w.bin", 7)])
def test_data_stays_inside_the_files_in_memory(runtime, errors, model, tmp_path, monkeypatch, name, length):
    source, content = apart(model)
    (tmp_path / "w.bin").write_bytes(content)
    monkeypatch.chdir(tmp_path)
    options = runtime.SessionOptions()
    options.add_external_initializers_from_files_in_memory([name], [content], [length])
    with pytest.raises((errors.Fail, errors.InvalidGraph, errors.NoSuchFile, errors.InvalidArgument)):
        runtime.InferenceSession(source, options)


@pytest.mark.parametrize("min_size, external", [(8, ["w"]), (9, [])])
def test_optimized_model_keeps_large_weights_apart(runtime, load, x, tmp_path, min_size, external):
    options = configured(runtime, **{config.DATA_FILE: "weights.bin", config.DATA_MIN_SIZE: min_size})
    options.optimized_model_filepath = path = str(tmp_path / "model.onnx")
    load(options)
    weights = onnx.load(path, load_external_data=False).graph.initializer
    assert [weight.name for weight in weights if weight.data_location] == external
    assert slimrt.InferenceSession(path).run(["y"], {"x": x})[0].tolist() == Y


@pytest.mark.parametrize("name", ["../weights.bin", "out.onnx", "w.bin"])
def test_weights_are_not_written_outside_or_over_a_model(model, tmp_path, name):
    source, content = apart(model)
    (tmp_path / "model.onnx").write_bytes(source)
    (tmp_path / "w.bin").write_bytes(content)
    options = configured(slimrt, **{config.DATA_FILE: name, config.DATA_MIN_SIZE: 1})
    options.optimized_model_filepath = str(tmp_path / "out.onnx")
    with pytest.raises(slimrt.errors.InvalidArgument):
        slimrt.InferenceSession(tmp_path / "model.onnx", options)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.onnx", "w.bin"]


@pytest.mark.parametrize("disabled, ops", [("", ["Neg"]), ("EliminateIdentity", ["Identity", "Neg"])])
def test_disabled_optimizers(runtime, tmp_path, disabled, ops):
    options = configured(runtime, **{config.DISABLED_PASSES: disabled})
    options.optimized_model_filepath = path = str(tmp_path / "model.onnx")
    model = parse("g (float[2] x) => (float[2] y) { same = Identity(x)\n y = Neg(same) }")
    runtime.InferenceSession(model.SerializeToString(), options)
    assert [node.op_type for node in onnx.load(path).graph.node] == ops


@pytest.mark.parametrize("key", config.SWITCHES)
def test_a_switch_names_passes_that_exist(key):
    passes = slimrt.registry.PASSES
    known = {name for rule in passes for name in (rule.removeprefix("pass/"), *passes[rule][2])}
    assert known.issuperset(config.SWITCHES[key])


@pytest.mark.parametrize(("is_disabled", "nodes"), [(0, 2), (1, 4)])
def test_the_remover_of_double_pairs_can_be_disabled(is_disabled, nodes, tmp_path):
    text = """g (float[4] x) => (float[4] y) {
        a = QuantizeLinear(x, scale, zero)\n b = DequantizeLinear(a, scale, zero)
        c = QuantizeLinear(b, scale, zero)\n y = DequantizeLinear(c, scale, zero) }"""
    model = parse(text, weights={"scale": np.float32(0.5), "zero": np.uint8(3)})
    options = configured(slimrt, **{"session.disable_double_qdq_remover": is_disabled})
    options.graph_optimization_level = slimrt.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = path = str(tmp_path / "model.onnx")
    slimrt.InferenceSession(model.SerializeToString(), options)
    assert len(onnx.load(path).graph.node) == nodes


def test_no_cpu_fallback_refuses_a_model_on_the_cpu(runtime, errors, load):
    with pytest.raises((errors.Fail, errors.InvalidArgument)):
        load(configured(runtime, **{config.NO_CPU: 1}), enable_fallback=0)


@pytest.mark.parametrize("key", config.REFUSED)
def test_what_cannot_be_done_raises(key, model):
    slimrt.InferenceSession(model.SerializeToString(), configured(slimrt, **{key: config.REFUSED[key]}))
    with pytest.raises(slimrt.errors.NotImplemented, match=re.escape(key)):
        slimrt.InferenceSession(model.SerializeToString(), configured(slimrt, **{key: 1}))


@pytest.mark.parametrize("key", config.APPROXIMATIONS)
def test_an_approximation_warns(key, model):
    with pytest.warns(UserWarning, match=re.escape(key)) as caught:
        slimrt.InferenceSession(model.SerializeToString(), configured(slimrt, **{key: 1}))
    assert caught[0].filename == __file__


@pytest.mark.parametrize("variable, threads", [("1", 2), ("0", 0)])
def test_options_stored_in_the_model(runtime, model, load, monkeypatch, variable, threads):
    stored = {"session_options": {"intra_op_num_threads": 2, "unheard": 1}}
    onnx.helper.set_model_props(model, {"ort_config": json.dumps(stored)})
    monkeypatch.setenv("ORT_LOAD_CONFIG_FROM_MODEL", variable)
    assert load().get_session_options().intra_op_num_threads == threads


@pytest.mark.parametrize(
    "stored",
    ["{", "[]", '{"session_options": {"graph_optimization_level": 7}}', "[" * 10**5],
    ids=["cut", "list", "level", "deep"],
)
def test_bad_stored_options_are_refused(model, monkeypatch, stored):
    onnx.helper.set_model_props(model, {"ort_config": stored})
    monkeypatch.setenv("ORT_LOAD_CONFIG_FROM_MODEL", "1")
    with pytest.raises(slimrt.errors.InvalidArgument, match="ort_config"):
        slimrt.InferenceSession(model.SerializeToString())
