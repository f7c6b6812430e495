"""What SessionOptions, RunOptions and `providers` do."""

import json
import threading
import weakref

import numpy as np
import onnx
import pytest

import slimrt
from slimrt.engine.executor import Program
from slimrt.session.load import load_model
from tests.support.models import parse
from tests.support.providers import Accelerator

CPU = "CPUExecutionProvider"


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("intra_op_threads", 1, AttributeError),
        ("intra_op_num_threads", "1", TypeError),
        ("intra_op_num_threads", None, TypeError),
        ("graph_optimization_level", "all", TypeError),
        ("logid", 1, TypeError),
    ],
)
def test_bad_option(runtime, name, value, error):
    with pytest.raises(error):
        setattr(runtime.SessionOptions(), name, value)


@pytest.mark.parametrize(("kind", "word"), [("SessionOptions", "session"), ("RunOptions", "run")])
def test_config_entries(runtime, kind, word):
    options = getattr(runtime, kind)()
    getattr(options, f"add_{word}_config_entry")("key", "value")
    assert getattr(options, f"get_{word}_config_entry")("key") == "value"
    with pytest.raises(RuntimeError):
        getattr(getattr(runtime, kind)(), f"get_{word}_config_entry")("key")
    with pytest.raises(TypeError):
        getattr(options, f"add_{word}_config_entry")("key", 1)


@pytest.mark.parametrize(("by", "key"), [("name", "n"), ("denotation", "data_batch")])
def test_free_dimension_override(runtime, errors, model, load, x, by, key):
    model.graph.input[0].type.tensor_type.shape.dim[0].denotation = "DATA_BATCH"
    options = runtime.SessionOptions()
    getattr(options, f"add_free_dimension_override_by_{by}")(key, 2)
    session = load(options)
    assert [port.shape for port in session.get_inputs() + session.get_outputs()] == [[2, 2]] * 3
    assert session.run(["y"], {"x": x})[0].tolist() == [[11, 22], [13, 24]]
    with pytest.raises(errors.InvalidArgument):
        session.run(None, {"x": x[:1]})


def test_added_initializer_replaces_the_models(runtime, load, x):
    options, value = runtime.SessionOptions(), runtime.OrtValue.ortvalue_from_numpy(np.float32([5, 6]))
    options.add_initializer("w", value)
    options.add_initializer("of_another_model", value)
    with pytest.raises(RuntimeError):
        options.add_initializer("w", value)
    assert load(options).run(["y"], {"x": x})[0].tolist() == [[6, 8], [8, 10]]


def test_external_initializers_need_no_file(runtime, errors, model, load, x):
    onnx.external_data_helper.set_external_data(model.graph.initializer[0], "absent.bin")
    model.graph.initializer[0].ClearField("raw_data")

    def run(name, array):
        options, value = runtime.SessionOptions(), runtime.OrtValue.ortvalue_from_numpy(array)
        options.add_external_initializers([name], [value])
        return load(options).run(["y"], {"x": x})[0].tolist()

    assert run("w", np.float32([5, 6])) == [[6, 8], [8, 10]]
    for wrong in (np.float32([5, 6, 7]), np.float64([5, 6])):
        with pytest.raises(errors.Fail):
            run("w", wrong)


def test_external_initializer_must_be_in_the_model(runtime, errors, load, x):
    options, value = runtime.SessionOptions(), runtime.OrtValue.ortvalue_from_numpy(x)
    options.add_external_initializers(["absent"], [value])
    with pytest.raises(errors.Fail, match="absent"):
        load(options)


def test_terminate_ends_an_endless_loop(runtime, errors):
    text = """g (bool go, float x) => (float y) {
        y = Loop("", go, x) <body = b (int64 i, bool c, float a) => (bool d, float e) {
            d = Identity(c)  e = Neg(a) }> }"""
    session, options = runtime.InferenceSession(parse(text).SerializeToString()), runtime.RunOptions()
    feed = {"go": np.array(True), "x": np.array(1, np.float32)}
    threading.Timer(0.02, setattr, (options, "terminate", True)).start()
    with pytest.raises(errors.Fail, match="terminate"):
        session.run(None, feed, options)
    options.terminate = False
    assert session.run(None, feed | {"go": np.array(False)}, options) == [1]


def test_terminate_is_honoured_between_nodes(model, x):
    options, ran = slimrt.RunOptions(), []

    def observe(node, kernel):
        def stop_after(*inputs):
            ran.append(node)
            options.terminate = True
            return kernel(*inputs)

        return stop_after

    arrays = slimrt.components.need("arrays/numpy")()
    with pytest.raises(slimrt.errors.Fail, match="terminate"):
        Program(load_model(model.SerializeToString()).graph, arrays, observe).run([x], options)
    assert len(ran) == 1


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"providers": []},
        {"providers": (CPU,)},
        {"providers": [(CPU, {"arena_extend_strategy": "kSameAsRequested"})]},
        {"providers": [CPU], "provider_options": [{}]},
    ],
)
def test_providers(load, x, arguments):
    session = load(**arguments)
    assert (session.get_providers(), session.get_provider_options()) == ([CPU], {CPU: {}})
    session.set_providers(**arguments)
    assert session.run(["z"], {"x": x})[0].tolist() == (-x).tolist()


@pytest.mark.parametrize("providers", [["CUDAExecutionProvider", CPU], [CPU, CPU], ["Unheard"], CPU])
def test_unusable_providers_only_warn(load, providers):
    with pytest.warns(UserWarning, match="(?i)provider"):
        assert load(providers=providers).get_providers() == [CPU]


@pytest.mark.parametrize(
    "arguments", [([5],), ({CPU},), ([(CPU, 1)],), ([CPU], []), ([(CPU, {})], [{}]), ([CPU], [1])]
)
def test_malformed_providers_are_an_error_without_fallback(load, arguments):
    with pytest.raises(ValueError, match="provider"):
        load(None, *arguments, enable_fallback=0)


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_set_providers_refuses_an_unknown_name_but_not_an_unavailable_one(load):
    session = load()
    session.set_providers(["CUDAExecutionProvider", CPU])
    assert session.get_providers() == [CPU]
    with pytest.raises(RuntimeError, match="Unknown Provider Type: UnheardExecutionProvider"):
        session.set_providers(["UnheardExecutionProvider"])
    with pytest.raises(ValueError, match="provider"):
        load().set_providers([5])


def test_session_copies_its_options(runtime, load):
    options = runtime.SessionOptions()
    options.logid = "first"
    session = load(options)
    options.logid = "second"
    options.add_session_config_entry("later", "1")
    assert session.get_session_options().logid == "first"
    with pytest.raises(RuntimeError, match="SessionOptions does not have configuration with key: later"):
        session.get_session_options().get_session_config_entry("later")


def test_fallback_switches_reach_a_provider_that_fails(model, x):
    provider = Accelerator("Neg")
    provider.run = lambda *_: 1 / 0
    session = slimrt.InferenceSession(model.SerializeToString(), providers=[provider])
    session.disable_fallback()
    with pytest.raises(slimrt.errors.EPFail):
        session.run(None, {"x": x})
    session.enable_fallback()
    with pytest.warns(RuntimeWarning):
        assert session.run(["z"], {"x": x})[0].tolist() == (-x).tolist()


def test_session_goes_without_a_garbage_collection(load):
    reference = weakref.ref(load())
    assert reference() is None


def test_profile(runtime, load, x, tmp_path, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "numpy")  # a native group is one event
    options = runtime.SessionOptions()
    options.enable_profiling, options.profile_file_prefix = True, str(tmp_path / "run")
    session = load(options)
    for _ in range(2):
        session.run(None, {"x": x})
    path = session.end_profiling()
    assert [str(file) for file in tmp_path.glob("run_*.json")] == [path]
    assert session.get_profiling_start_time_ns() > 0
    events = json.loads((tmp_path / path).read_text())
    assert all({"pid", "tid", "ts", "dur", "args"} <= event.keys() and event["ph"] == "X" for event in events)
    nodes = [event for event in events if event["cat"] == "Node"]
    names = sorted((event["name"], event["args"]["op_name"]) for event in nodes)
    assert names == [("Add_0_kernel_time", "Add")] * 2 + [("Neg_1_kernel_time", "Neg")] * 2
    runs = [event for event in events if event["name"] == "model_run"]
    assert len(runs) == 2
    assert all(runs[0]["ts"] <= event["ts"] <= runs[1]["ts"] + runs[1]["dur"] for event in nodes)


def test_profile_is_written_when_its_session_goes(runtime, load, tmp_path):
    options = runtime.SessionOptions()
    options.enable_profiling, options.profile_file_prefix = True, str(tmp_path / "run")
    load(options)
    (path,) = tmp_path.iterdir()
    assert "session_initialization" in [event["name"] for event in json.loads(path.read_text())]


def test_no_profile_by_default(load):
    session = load()
    assert (session.end_profiling(), session.get_profiling_start_time_ns()) == ("", 0)
