"""Names, defaults and import paths."""

from importlib import import_module

import onnxruntime
import pytest

import slimrt
from tests.support.models import parse

STATE = "capi.onnxruntime_pybind11_state"


@pytest.mark.parametrize(
    "path", ["", f".{STATE}", ".capi._pybind_state", ".capi.onnxruntime_inference_collection"]
)
def test_each_public_name_is_onnxruntimes_and_one_object_everywhere(path):
    ours, theirs = import_module(f"slimrt{path}"), import_module(f"onnxruntime{path}")
    for name in ours.__all__:
        assert hasattr(theirs, name) or name == "get_embedded_models", name
        for home in (slimrt, slimrt.errors):
            assert getattr(home, name, getattr(ours, name)) is getattr(ours, name)


def test_every_exception_is_there():
    def exceptions(runtime):
        found = vars(import_module(f"{runtime}.{STATE}")).items()
        return {
            name: it.__bases__ for name, it in found if isinstance(it, type) and issubclass(it, Exception)
        }

    assert exceptions("slimrt") == exceptions("onnxruntime")


@pytest.mark.parametrize("name", ["GraphOptimizationLevel", "ExecutionMode", "ExecutionOrder"])
def test_enums(name):
    def describe(kind):
        members = kind.__members__.items()
        return {
            key: (it.name, it.value, int(it), str(it), repr(it), kind(it.value) == it) for key, it in members
        }

    assert describe(getattr(slimrt, name)) == describe(getattr(onnxruntime, name))


@pytest.mark.parametrize("name", ["SessionOptions", "RunOptions"])
def test_options_have_the_same_defaults(name):
    own = {"enable_op_tuning", "warmup_iter", "tuning_seconds", "dispatch_table_file_root"}

    def defaults(options):
        values = {key: getattr(options, key) for key in dir(options) if key[0] != "_" and key not in own}
        return {key: repr(it) for key, it in values.items() if not callable(it)}

    assert defaults(getattr(slimrt, name)()) == defaults(getattr(onnxruntime, name)())


def test_module_functions(runtime):
    assert runtime.get_device() == "CPU"
    assert runtime.get_version_string() == runtime.__version__
    assert runtime.get_available_providers()[-1] == "CPUExecutionProvider"
    assert set(runtime.get_available_providers()) <= set(runtime.get_all_providers())
    assert isinstance(runtime.get_build_info(), str)
    assert runtime.disable_telemetry_events() is None
    assert runtime.set_default_logger_severity(2) is None


def test_set_seed_repeats_sessions_but_not_nodes(monkeypatch):
    monkeypatch.setattr(slimrt.environment, "_last_seed", [])
    text = (
        "g () => (float[4] a, float[4] b) { a = RandomNormal<shape=[4]>()\n b = RandomNormal<shape=[4]>() }"
    )

    def draw(seed):
        slimrt.set_seed(seed)
        return [it.tolist() for it in slimrt.InferenceSession(parse(text).SerializeToString()).run(None, {})]

    first = draw(7)
    assert first == draw(7) != draw(70)
    assert first[0] != first[1]


@pytest.mark.parametrize(
    "call",
    [
        slimrt.LoraAdapter,
        lambda: slimrt.RunOptions().add_active_adapter(None),
        lambda: slimrt.SessionOptions().register_custom_ops_library("ops.so"),
    ],
)
def test_what_would_change_a_result_is_refused(call):
    with pytest.raises(slimrt.errors.NotImplemented, match="slimrt does not support"):
        call()
