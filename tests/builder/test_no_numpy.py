"""`slimrt build --no-numpy`: a wheel with no dependencies, and its models beside it."""

import json
import re
import shutil
import subprocess
import zipfile

import numpy as np
import onnx
import pytest

from scripts.zoo import zoo
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.link.linker import strip
from slimrt_builder.link.package import replaced_modules
from slimrt_builder.lock import Lock, read_lock
from tests.support.converted import converted
from tests.support.environments import find_python
from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.wheels import build, metadata, run_beside, slimrt
from tests.support.workloads import ROOT, edge_case_runs, tolerance, zoo_model

MODELS = {
    "lookup": """g (int64[n] i, float[m, 2] x) => (float[k, 2] y, float[k, 2] again, float[m, 2] same) {
        rows = Gather(table, i)
        y = Add(rows, x)
        again = Identity(y)
        same = Identity(x)
    }""",
    "branch": """g (bool c, float x) => (float y) {
        y = If(c) <
            then_branch = t () => (float a) { a = Relu(x) },
            else_branch = e () => (float b) { b = Identity(x) }
        >
    }""",
    "rounding": "g (float[n] x) => (float[n] y) { h = Cast<to = 16>(x) y = Cast<to = 1>(h) }",
    "pairs": "g (complex64[n] x) => (complex64[n] y) { y = Identity(x) }",
    "text": """g (string[n, 2] x, seq(float[m]) s) => (int64[n, 2] y, string[n, 2] same, seq(float[m]) t) {
        y = ai.onnx.ml.LabelEncoder<keys_strings = ["a", "b"], values_int64s = [5, 7]>(x)
        same = Identity(x)
        t = Identity(s)
    }""",
    "tanh": "g (float[n] x) => (float[n] y) { y = Tanh(x) }",
}
WEIGHTS = {"lookup": {"table": np.arange(6, dtype=np.float32).reshape(3, 2)}}
REAL = (
    "magika",
    "whisper-vad",
    "silero-vad",
    "ppocr-det",
    "ppocr-cls",
    "ppocr-rec",
    "orientation",
    "ddddocr-det",
    "minilm",
    "nakdimon",
)
RUN = """
    import slimrt
    session = slimrt.InferenceSession(given[0])
    try:
        result = [(output.shape, output.tolist()) for output in session.run(None, given[1])]
    except Exception as error:
        result = f"{type(error).__name__}: {error}"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("no_numpy")
    for name, text in MODELS.items():
        onnx.save(parse(text, weights=WEIGHTS.get(name)), folder / f"{name}.onnx")
    return folder


@pytest.fixture(scope="module")
def wheel(folder):
    models = folder / "lookup.onnx", folder / "branch.onnx"
    return build(folder / "out", *models, "--no-numpy", "--target", "host")


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def run(wheel, name, **feed):
    return run_beside(wheel, RUN, (str(wheel.with_name(f"{name}.slim")), feed))


def test_the_wheel_stands_alone(wheel):
    assert not metadata(wheel).get_all("Requires-Dist")
    assert sorted(path.name for path in wheel.parent.glob("*.slim")) == ["branch.slim", "lookup.slim"]
    lock = read_lock(wheel.with_name("slimrt.lock"))
    kinds = {full_catalogue()[component].kind for component in lock.components}
    assert (
        lock.no_numpy and not kinds & {"pass", "shape", "optimiser"} and "format/onnx" not in lock.components
    )


def test_nothing_that_may_be_shipped_imports_numpy():
    # optimum's TypeHelper gives numpy's types to a program that asks for them.
    everything = Lock(frozenset(full_catalogue()) - {"module/transformers"}, target="host", no_numpy=True)
    assert not any("import numpy" in text for text in strip(replaced_modules(everything)).values())


def test_open_dimensions_stay_open(wheel):
    y, again, same = run(wheel, "lookup", i=[2, 0, -2], x=[[10, 20]])
    assert y == again == ((3, 2), [[14, 25], [10, 21], [12, 23]]) and same == ((1, 2), [[10, 20]])
    assert run(wheel, "lookup", i=[], x=[[10, 20]])[0] == ((0, 2), [])


@pytest.mark.parametrize(
    ("feed", "error"),
    [
        ({"i": [3], "x": [[0, 0]]}, "InvalidArgument: Gather node failed: an index is out of range"),
        (
            {"i": [0, 1], "x": [[0, 0]] * 3},
            "Fail: Add node failed: the shapes do not broadcast; its inputs' shapes are [2, 2], [3, 2]",
        ),
        ({"i": [0], "x": [[0]]}, "InvalidArgument: input 'x' has shape [1, 1], but the model takes ['m', 2]"),
    ],
)
def test_a_bad_run_names_its_cause(wheel, feed, error):
    assert re.sub(r"\[ONNXRuntimeError\] : \d+ : \w+ : ", "", run(wheel, "lookup", **feed)).startswith(error)


@pytest.mark.parametrize("version", ["3.10", "3.13"])
def test_scalars_and_empty_results_on_other_pythons(wheel, version, tmp_path):
    shutil.unpack_archive(wheel, tmp_path, "zip")
    program = f"""if True:
        import ctypes, slimrt
        branch, lookup = map(slimrt.InferenceSession, {[*map(str, sorted(wheel.parent.glob("*.slim")))]})
        feeds = [{{"c": ctypes.c_bool(flag), "x": ctypes.c_float(-2)}} for flag in (True, False)]
        outputs = [branch.run(None, feed)[0] for feed in feeds]
        outputs += lookup.run(["y"], {{"i": [], "x": [[1, 2]]}})
        print([(output.shape, output.tolist()) for output in outputs])
    """
    done = subprocess.run(
        [find_python(version), "-S", "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "[((), 0.0), ((), -2.0), ((0, 2), [])]\n", done.stderr


def test_every_valid_input_has_an_answer(tmp_path):
    case = ROOT / "tests/data/edge_cases/empty_without_numpy"
    shutil.copy(case / "model.onnx", tmp_path / "boxes.onnx")
    graph = """g (float[n, 3] x, int64[m] sizes) => (float[3] sums, float[3, 3] products, float[k] zeros) {
        sums = ReduceSum<keepdims = 0>(x, first)
        columns = Transpose(x)
        products = MatMul(columns, x)
        size = Gather(sizes, first)
        zeros = ConstantOfShape(size)
    }"""
    onnx.save(parse(graph, weights={"first": np.array([0])}), tmp_path / "totals.onnx")
    wheel = build(tmp_path / "out", *tmp_path.glob("*.onnx"), "--no-numpy", "--target", "host")
    program = """
        import ctypes, slimrt
        session, feed = slimrt.InferenceSession(given[0]), {}
        for name, (data, code, shape) in given[1].items():
            kind = {"f": ctypes.c_float, "l": ctypes.c_int64, "q": ctypes.c_int64}[code]
            for size in reversed(shape):
                kind *= size
            feed[name] = kind.from_buffer_copy(data)
        result = [(output.tobytes(), output.format, output.shape) for output in session.run(None, feed)]
    """

    def outputs_of(name, feed):
        plain = {port: (array.tobytes(), array.dtype.char, array.shape) for port, array in feed.items()}
        outputs = run_beside(wheel, program, (str(wheel.with_name(f"{name}.slim")), plain))
        return [np.frombuffer(data, code).reshape(shape) for data, code, shape in outputs]

    for feed, expected in edge_case_runs(case):
        assert_same(outputs_of("boxes", feed), list(expected.values()))
    # The full runtime leaves so long a list of sizes to numpy.
    feed = {"x": np.zeros((0, 3), np.float32), "sizes": np.arange(2, 2000)}
    assert_same(outputs_of("totals", feed), run_onnxruntime(tmp_path / "totals.onnx", feed))


def test_strings_and_sequences_are_plain_lists(tmp_path):
    wheel = build(tmp_path, "text.onnx", "--no-numpy", "--target", "host")
    program = """
        import slimrt
        feed = {"x": [["b", "c"], ["a", "b"]], "s": [[1], [2, 3]]}
        y, same, t = slimrt.InferenceSession(given).run(None, feed)
        result = y.tolist(), same, [part.tolist() for part in t]
    """
    outputs = run_beside(wheel, program, str(wheel.with_name("text.slim")))
    assert outputs == ([[7, -1], [5, 7]], [["b", "c"], ["a", "b"]], [[1], [2, 3]])


def test_io_binding_gives_copies(wheel):
    program = """
        import slimrt
        session = slimrt.InferenceSession(given)
        binding = session.io_binding()
        binding.bind_cpu_input("i", [1])
        binding.bind_cpu_input("x", [[1, 1]])
        binding.bind_output("y")
        session.run_with_iobinding(binding)
        binding.copy_outputs_to_cpu()[0][0, 0] = 0
        result = binding.copy_outputs_to_cpu()[0].tolist()
    """
    assert run_beside(wheel, program, str(wheel.with_name("lookup.slim"))) == [[3, 4]]


def test_the_native_provider_is_the_only_one(wheel, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "numpy")
    program = "import slimrt; result = slimrt.get_available_providers()"
    assert run_beside(wheel, program) == ["NativeExecutionProvider", "CPUExecutionProvider"]


@pytest.mark.parametrize(
    ("name", "convert", "error"),
    [("tanh", True, "Tanh node: this build has no native Tanh"), ("lookup", False, "converted models")],
)
def test_other_models_are_refused_at_load(wheel, folder, tmp_path, name, convert, error):
    model = folder / f"{name}.onnx"
    program = """
        import slimrt
        try:
            slimrt.InferenceSession(given)
        except slimrt.capi.onnxruntime_pybind11_state.NotImplemented as error:
            result = str(error)
    """
    assert error in run_beside(wheel, program, str(converted(model, tmp_path) if convert else model))


def test_a_library_that_does_not_load_is_named(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive, zipfile.ZipFile(tmp_path / wheel.name, "w") as broken:
        for name in archive.namelist():
            broken.writestr(name, b"" if "/lib/" in name else archive.read(name))
    with pytest.raises(
        AssertionError, match=r"Fail: .*cannot load .* its C kernels do not load: .*libslimrt"
    ):
        run_beside(tmp_path / wheel.name, RUN, (str(wheel.with_name("lookup.slim")), {}))


def test_the_lock_file_gives_the_same_wheel(wheel, tmp_path):
    assert build(tmp_path, wheel.with_name("slimrt.lock")).read_bytes() == wheel.read_bytes()


@pytest.mark.slow
def test_embedded_renamed_and_bundled_by_project_settings(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pyproject.toml").write_text('[tool.slimrt]\nno-numpy = true\nembed = true\nname = "tiny"')
    wheel = build(tmp_path / "out", folder / "lookup.onnx", "--target", "host", "--bundle")
    assert not [*wheel.parent.glob("*.slim"), *wheel.parent.glob("bundle/numpy*")]
    outputs = run_beside(wheel, RUN.replace("slimrt", "tiny"), ("lookup", {"i": [1], "x": [[1, 1]]}))
    assert outputs[0] == ((1, 2), [[3, 4]])


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("rounding.onnx --target host", "rounding.onnx needs numpy for:\n  Cast node: it casts to bfloat16"),
        ("pairs.onnx --target host", "input 'x': a plain buffer cannot hold a tensor(complex64)"),
        ("tanh.onnx --target any", "a --target other than any"),
        ("tanh.onnx --target host --granularity block", "cannot be block"),
        ("tanh.onnx --target host --keep api/memory", "leaves out api/memory"),
        ("out/trace.csv --target host", "--no-numpy needs models"),
    ],
)
def test_what_needs_numpy_is_refused(wheel, folder, line, error):
    result = slimrt("build", *line.split(), "--no-numpy", "-o", "refused")
    assert result.status and error in result.err and not (folder / "refused").exists()


def test_check_says_so_beforehand():
    result = slimrt("check", "tanh.onnx", "rounding.onnx")
    assert result.status == 0 and "It can be built with --no-numpy." in result.out
    assert result.out.endswith("  Cast node: its input 0 is bfloat16, not plain\n")
    result = slimrt("check", "tanh.onnx", "rounding.onnx", "--no-numpy", "--json")
    assert result.status == 1 and [model["no_numpy"] for model in json.loads(result.out)["models"]] == [
        True,
        False,
    ]


def test_check_runs_a_converted_model_on_the_wheel(wheel):
    np.savez("feed.npz", i=np.array([1]), x=np.ones((1, 2), np.float32))
    result = slimrt("check", "out/lookup.slim", "--wheel", "out", "--inputs", "feed.npz")
    assert result.status == 0 and "ran 1 feed" in result.out


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_a_real_model_is_small_and_matches_onnxruntime(name, tmp_path):
    model, feeds = zoo_model(name), zoo.feeds(name, "other")
    np.savez(tmp_path / "feed.npz", **zoo.feeds(name, "trace")[0])
    wheel = build(
        tmp_path / "out", model, "--inputs", tmp_path / "feed.npz", "--no-numpy", "--target", "host"
    )
    with zipfile.ZipFile(wheel) as archive:
        assert sum(member.file_size for member in archive.infolist()) <= 500_000
    program = """
        import slimrt
        session = slimrt.InferenceSession(given[0])
        result = []
        for stored in given[1]:
            feed = {name: memoryview(raw).cast(*form) for name, (raw, *form) in stored.items()}
            result.append([(out.tobytes(), out.format, out.shape) for out in session.run(None, feed)])
    """
    (slim,) = wheel.parent.glob("*.slim")
    plain = [
        {name: (array.tobytes(), array.dtype.char, array.shape) for name, array in feed.items()}
        for feed in feeds
    ]
    for feed, outputs in zip(feeds, run_beside(wheel, program, (str(slim), plain)), strict=True):
        actual = [np.frombuffer(data, code).reshape(shape) for data, code, shape in outputs]
        assert_same(actual, run_onnxruntime(model, feed), **tolerance(name))
    slim.unlink()
