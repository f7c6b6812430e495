"""Names, defaults and import paths."""

import inspect
import re
from functools import reduce
from importlib import import_module

import onnxruntime
import pytest

import slimrt
from scripts import api_page
from tests.support.models import parse

STATE = "capi.onnxruntime_pybind11_state"
EXCEPTIONS = [name for names in api_page.EXCEPTIONS.values() for name in names]
LEFTOVERS = {"import_capi_exception"}  # of onnxruntime's own import


def public(owner):
    return [name for name in dir(owner) if name[0] != "_" and not inspect.ismodule(getattr(owner, name))]


def paths():
    """Each public name of onnxruntime's, and each member of its classes, as a tuple of names."""
    for name in sorted({*public(onnxruntime)} - LEFTOVERS - {*EXCEPTIONS}):
        yield (name,)
        if isinstance(kind := getattr(onnxruntime, name), type):
            members = [*public(kind), *(["__init__"] if inspect.isfunction(kind.__init__) else [])]
            yield from ((name, member) for member in members if f"{name}.{member}" not in EXCEPTIONS)


def samples():
    """Instances of the classes whose fields are set as they are made."""
    options = slimrt.SessionOptions()
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    model = parse("g (float x) => (float y) { y = Neg(x) }").SerializeToString()
    session = slimrt.InferenceSession(model, options)
    (share,) = session.get_provider_graph_assignment_info()
    found = [share, *share.get_nodes(), session.get_modelmeta()]
    return {
        type(sample): sample for sample in found + session.get_inputs() + session.get_input_memory_infos()
    }


def calls(function):
    """The shortest call that it takes, and the longest by position and by keyword."""
    if inspect.isfunction(function) or inspect.ismethod(function):
        parameters = inspect.signature(function).parameters.values()
        named = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
        fields = [
            (each.name, each.kind == each.POSITIONAL_ONLY, each.default is each.empty) for each in named
        ]
    else:  # pybind11 puts it in the first line of the docstring
        listed = re.findall(r"(\w+): ((?:(?!, \w+: ).)*)", function.__doc__.partition(") ->")[0])
        fields = [(name, bool(re.fullmatch(r"self|arg\d", name)), " = " not in rest) for name, rest in listed]
    yield [name for name, _, is_required in fields if is_required], {}
    yield [name for name, _, _ in fields], {}
    positional = [name for name, is_positional, _ in fields if is_positional or name == "self"]
    yield positional, {name: None for name, _, _ in fields if name not in positional}


def test_every_public_name_is_there_but_for_the_exceptions():
    instances, absent = samples(), []
    for *owners, name in paths():
        owner = reduce(getattr, owners, slimrt)
        instance = next(iter(owner)) if hasattr(owner, "__members__") else instances.get(owner)
        if not hasattr(owner, name) and not hasattr(instance, name):
            absent.append((*owners, name))
    assert not absent


def test_every_function_takes_onnxruntimes_calls():
    refused, checked = [], 0
    for path in paths():
        theirs = reduce(getattr, path, onnxruntime)
        if (inspect.isroutine(theirs) and not hasattr(int, path[-1])) or path[-1] == "__init__":
            checked += 1
            for arguments, keywords in calls(theirs):
                try:
                    inspect.signature(reduce(getattr, path, slimrt)).bind(*arguments, **keywords)
                except TypeError as error:
                    refused.append((path, str(error)))
    assert not refused and checked > 100


@pytest.mark.parametrize("name", EXCEPTIONS)
def test_an_exception_is_onnxruntimes_and_raises(name):
    reduce(getattr, name.split("."), onnxruntime)
    with pytest.raises(
        (slimrt.errors.NotImplemented, AttributeError) if "." in name else slimrt.errors.NotImplemented
    ):
        reduce(getattr, name.split("."), slimrt)()


def test_the_api_page_lists_the_exceptions():
    assert api_page.PAGE.read_text(encoding="utf-8") == api_page.api_page()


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
            name: value.__bases__
            for name, value in found
            if isinstance(value, type) and issubclass(value, Exception)
        }

    assert exceptions("slimrt") == exceptions("onnxruntime")


@pytest.mark.parametrize(
    "name", [name for name in public(onnxruntime) if hasattr(getattr(onnxruntime, name), "__members__")]
)
def test_enums(name):
    def describe(kind):
        members = kind.__members__.items()
        return {
            key: (
                member.name,
                member.value,
                int(member),
                str(member),
                repr(member),
                kind(member.value) == member,
            )
            for key, member in members
        }

    assert describe(getattr(slimrt, name)) == describe(getattr(onnxruntime, name))


@pytest.mark.parametrize("name", ["SessionOptions", "RunOptions"])
def test_options_have_the_same_defaults(name):
    own = {"enable_op_tuning", "warmup_iter", "tuning_seconds", "dispatch_table_file_root"}

    def defaults(options):
        values = {key: getattr(options, key) for key in dir(options) if key[0] != "_" and key not in own}
        return {key: repr(value) for key, value in values.items() if not callable(value)}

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
    monkeypatch.setattr(slimrt.engine.seeds, "_last_seed", [])
    text = (
        "g () => (float[4] a, float[4] b) { a = RandomNormal<shape=[4]>()\n b = RandomNormal<shape=[4]>() }"
    )

    def draw(seed):
        slimrt.set_seed(seed)
        return [
            output.tolist()
            for output in slimrt.InferenceSession(parse(text).SerializeToString()).run(None, {})
        ]

    first = draw(7)
    assert first == draw(7) != draw(70)
    assert first[0] != first[1]
