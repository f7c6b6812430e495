"""Builds from unmodified programs: with no numpy, verified as they ran, and with the models beside theirs."""

import json
import os
import shlex
import subprocess
import sys

import numpy as np
import onnx
import pytest

from slimrt_builder import cli
from slimrt_builder.errors import BuildError
from slimrt_builder.lock import read_lock
from slimrt_builder.sources.recordings import find_recordings
from slimrt_builder.sources.references import SEEDED, Reference, trace_workloads
from slimrt_builder.sources.replay import Outcome, Run, Task
from slimrt_builder.verify.wheel import isolated_site, require_same, verify
from slimrt_tracer.models import enclosing_package
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.wheels import build, metadata, run_beside, slimrt

# The passes remove all but the last two nodes.
SCALE = """g (float[n, 2] x) => (float[n, 2] y, float[n, 2] z) {
    root = Sqrt(w)
    same = Dropout(x)
    y = Mul(same, root)
    z = Neg(y)
}"""
WEIGHTS = {"w": np.float32([4, 9])}
PROGRAM = """
import ctypes, json, os, queue, sys
if sys.argv[1:]:
    import numpy
import onnxruntime as ort
import shop

path = os.path.join(os.path.dirname(shop.__file__), "models", "scale.onnx")
session, found = ort.InferenceSession(path), {}

def value(*numbers, shape=(1, 2)):
    if "numpy" in sys.modules:
        return ort.OrtValue.ortvalue_from_numpy(sys.modules["numpy"].float32(numbers).reshape(shape))
    data = bytearray((ctypes.c_float * len(numbers))(*numbers))
    return ort.OrtValue.ortvalue_from_numpy(memoryview(data).cast("f", shape))

found["named"] = session.run(["z"], {"x": [[1, 2]]})[0]
found["values"] = session.run_with_ort_values(["z", "y"], {"x": value(2, 2)})[1].numpy()

answers = queue.SimpleQueue()
session.run_async(None, {"x": [[3, 3]]}, lambda outputs, data, error: answers.put(outputs), None)
found["async"] = answers.get()[0]

binding, target = session.io_binding(), value(0, 0)
binding.bind_ortvalue_input("x", value(4, 4))
binding.bind_ortvalue_output("y", target)
session.run_with_iobinding(binding)
found["bound"] = target.numpy()

options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
options.enable_profiling = True
options.add_initializer("w", value(16, 25, shape=(2,)))
options.add_free_dimension_override_by_name("n", 1)
with open("inline.onnx", "rb") as file:
    other = ort.InferenceSession(file.read(), options)
found["overridden"] = other.run(None, {"x": [[1, 1]]})[0]
with open(other.end_profiling()) as file:
    events = sorted({event["name"] for event in json.load(file) if event["cat"] == "Session"})

print(json.dumps({
    "answers": {name: tensor.tolist() for name, tensor in found.items()},
    "types": sorted({type(tensor).__name__ for tensor in found.values()}),
    "shape": other.get_inputs()[0].shape,
    "events": events,
}))
"""
ANSWERS = {
    "named": [[-2, -6]],
    "values": [[4, 6]],
    "async": [[6, 9]],
    "bound": [[8, 12]],
    "overridden": [[4, 5]],
}
LOAD = """
    import onnxruntime
    try:
        result = onnxruntime.InferenceSession(given).run(None, {"x": [0.0]})[0].tolist()
    except Exception as error:
        result = f"{type(error).__name__}: {error}"
"""


# Only numpy has bfloat16.
ROUNDING = parse("g (float[n] x) => (float[n] y) { h = Cast<to = 16>(x) y = Cast<to = 1>(h) }")


def unary(op):
    return parse(f"g (float[n] x) => (float[m] y) {{ y = {op}(x) }}")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    models = folder / "shop/models"
    models.mkdir(parents=True)
    (folder / "shop/__init__.py").touch()
    (folder / "app.py").write_text(PROGRAM)
    onnx.save(parse(SCALE.replace("Dropout", "Identity"), weights=WEIGHTS), folder / "inline.onnx")
    external = {"save_as_external_data": True, "location": "weights.bin", "size_threshold": 0}
    onnx.save(parse(SCALE, weights=WEIGHTS), models / "scale.onnx", **external)
    onnx.save(unary("Softmax"), folder / "shop/softmax.onnx")
    onnx.save(ROUNDING, models / "rounding.onnx")
    onnx.save(unary("Unheard"), models / "unsupported.onnx")
    (models / "damaged.onnx").write_bytes(b"\xff" * 9)
    onnx.save(unary("CumProd"), folder / "outside.onnx")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert (
            slimrt("trace", "--record", "-o", "traces", "--", sys.executable, "app.py", "numpy").status == 0
        )
    return folder


@pytest.fixture(scope="module")
def built(folder):
    result = slimrt("build", folder / "traces", "--no-numpy", "--target", "host", "-o", folder / "out")
    assert result.status == 0, result.err
    return result


@pytest.fixture(scope="module")
def wheel(folder, built):
    (wheel,) = (folder / "out").glob("*.whl")
    return wheel


@needs_native
@pytest.mark.parametrize(("arguments", "kind"), [([], "memoryview"), (["numpy"], "ndarray")])
def test_the_program_runs_unchanged_without_numpy(folder, wheel, tmp_path, arguments, kind):
    assert not metadata(wheel).get_all("Requires-Dist") and not [*wheel.parent.glob("*.slim")]
    site = isolated_site(wheel, arguments, tmp_path)
    done = subprocess.run(
        [sys.executable, "-S", "app.py", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "answers": ANSWERS,
        "types": [kind],
        "shape": [1, 2],
        "events": ["model_run", "session_initialization"],
    }


@needs_native
def test_the_other_models_of_the_package_are_kept_or_named(folder, built, wheel):
    assert run_beside(wheel, LOAD, str(folder / "shop/softmax.onnx")) == [1]
    assert "packages need:\n  shop/softmax.onnx\n" in built.err and "outside" not in built.err
    lines = {line.split()[1]: line for line in built.err.splitlines() if line.startswith("warning: shop/")}
    assert "needs numpy" in lines.pop("shop/models/rounding.onnx,")
    assert [*lines] == ["shop/models/damaged.onnx,", "shop/models/unsupported.onnx,"]


@needs_native
@pytest.mark.parametrize(
    ("op", "error"),
    [("Hardmax", "LeftOut: "), ("Unique", "LeftOut: "), ("Unheard", "InvalidGraph: ")],
)
def test_a_model_that_no_trace_saw_is_refused_by_name(wheel, op, error):
    found = run_beside(wheel, LOAD, unary(op).SerializeToString())
    assert found.startswith(error) and op in found


@needs_native
@pytest.mark.slow
def test_the_lock_file_takes_one_more_model_as_onnx(wheel, tmp_path):
    lock = wheel.with_name("slimrt.lock")
    assert build(tmp_path / "same", lock).read_bytes() == wheel.read_bytes()
    onnx.save(unary("Cos"), tmp_path / "cosine.onnx")
    refusal = run_beside(wheel, LOAD, str(tmp_path / "cosine.onnx"))
    assert refusal.endswith(str(tmp_path / "cosine.onnx")) and read_lock(lock).key in refusal
    larger = build(tmp_path / "more", lock, tmp_path / "cosine.onnx")
    assert run_beside(larger, LOAD, str(tmp_path / "cosine.onnx")) == pytest.approx([1])
    assert read_lock(larger.with_name("slimrt.lock")).components > read_lock(lock).components


@needs_native
@pytest.mark.slow
def test_the_repair_serves_a_model_that_is_loaded_unoptimised(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = f"import onnxruntime; onnxruntime.InferenceSession({unary('Relu').SerializeToString()!r})"
    flags = "--no-numpy", "--target", "host", "-o", "out"
    assert slimrt("build", *flags, "--", sys.executable, "-c", program).status == 0
    onnx.save(parse("g (float[n] x) => (float[n] y) { same = Cast<to = 1>(x) y = Cos(same) }"), "other.onnx")
    load = LOAD.replace("(given)", "(given, options)").replace(
        "    try:",
        "    options = onnxruntime.SessionOptions()\n"
        "    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL\n"
        "    try:",
    )
    refusal = run_beside(next(tmp_path.glob("out/*.whl")), load, "other.onnx")
    assert slimrt(*shlex.split(refusal.rpartition(": slimrt ")[2])).status == 0
    assert run_beside(next(tmp_path.glob("out/*.whl")), load, "other.onnx") == pytest.approx([1])


@needs_native
@pytest.mark.slow
def test_a_program_that_was_not_recorded_runs_once_its_model_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    onnx.save(unary("Cos"), "cosine.onnx")
    program = "import onnxruntime; onnxruntime.InferenceSession('cosine.onnx')"
    assert slimrt("trace", "-o", "traces", "--", sys.executable, "-c", program).status == 0
    wheel = build(tmp_path / "out", "traces", "cosine.onnx", "--no-numpy", "--target", "host")
    assert run_beside(wheel, LOAD, "cosine.onnx") == pytest.approx([1])


@needs_native
@pytest.mark.slow
@pytest.mark.parametrize(
    "api", ["format/onnx", "api/overrides", "api/run_async", "api/io_binding", "api/profiling"]
)
def test_a_wheel_that_lacks_what_the_program_used_fails_verification(folder, wheel, tmp_path, api):
    lock = wheel.with_name("slimrt.lock").read_text().replace(f'    "{api}",\n', "")
    (tmp_path / "slimrt.lock").write_text(lock)
    lacking = build(tmp_path / "out", tmp_path / "slimrt.lock")
    _, references = trace_workloads(find_recordings(folder / "traces"), {}, tmp_path)
    with pytest.raises(BuildError, match=api):
        verify(lacking, read_lock(tmp_path / "slimrt.lock"), references, tmp_path)


def test_the_full_runtime_replays_with_the_overrides(folder, tmp_path):
    _, references = trace_workloads(find_recordings(folder / "traces"), {}, tmp_path)
    (from_bytes,) = (reference for reference in references if reference.task.setup.from_bytes)
    assert from_bytes.outputs[0][0].tolist() == ANSWERS["overridden"]
    methods = {call.method for reference in references for call in reference.task.calls.values()}
    assert methods == {"run", "run_with_ort_values", "run_async", "run_with_iobinding"}


@needs_native
@pytest.mark.slow
def test_an_ordinary_build_says_whether_it_could_do_without_numpy(folder, tmp_path):
    result = slimrt("build", folder / "traces", "--target", "host", "-o", tmp_path / "program")
    assert result.status == 0 and "--no-numpy would work, and would save numpy's" in result.err
    assert "It would leave out shop/models/rounding.onnx" in result.err
    result = slimrt(
        "build", folder / "shop/models/rounding.onnx", "--target", "host", "-o", tmp_path / "model"
    )
    assert "--no-numpy would not work" in result.err and "rounding.onnx: Cast node" in result.err


@needs_native
def test_a_program_that_needs_numpy_is_refused(tmp_path):
    program = f"import onnxruntime; onnxruntime.InferenceSession({ROUNDING.SerializeToString()!r})"
    flags = "--no-numpy", "--target", "host", "-o", tmp_path / "out"
    result = slimrt("build", *flags, "--", sys.executable, "-c", program)
    assert result.status == 1 and ") needs numpy for:\n  Cast node: it casts to bfloat16" in result.err


@needs_native
@pytest.mark.slow
def test_a_program_that_never_imports_numpy_is_told_of_its_outputs(built, tmp_path):
    program = f"import onnxruntime; onnxruntime.InferenceSession({unary('Neg').SerializeToString()!r})"
    flags = "--no-numpy", "--target", "host", "-o", tmp_path / "out"
    result = slimrt("build", *flags, "--", sys.executable, "-c", program)
    assert result.status == 0 and "memoryviews" in result.err and "memoryviews" not in built.err


def test_only_a_package_counts_as_one(tmp_path, monkeypatch):
    for package in "site", "site/top", "site/top/data/inner", "elsewhere":
        (tmp_path / package).mkdir(parents=True)
        (tmp_path / package / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert enclosing_package(str(tmp_path / "site/top/data/inner/a/m.onnx")) == str(tmp_path / "site/top")
    for model in "site/m.onnx", "site/plain/m.onnx", "elsewhere/m.onnx":
        assert enclosing_package(str(tmp_path / model)) is None


@pytest.mark.parametrize("verb", ["build", "trace"])
@pytest.mark.parametrize("words", [["app.py"], ["python", "app.py"]])
def test_a_program_among_the_sources_is_pointed_past_the_dashes(verb, words, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable))
    result = slimrt(verb, *words)
    assert result.status == 1 and result.err.endswith(f"slimrt {verb} -- python app.py\n")


@pytest.mark.parametrize("words", ["build app.py --verbose", "trace python -m app"])
def test_so_is_a_program_with_options_of_its_own(words, capsys):
    with pytest.raises(SystemExit):
        cli.main(words.split())
    assert "go after --" in capsys.readouterr().err


def test_a_failure_on_seeded_inputs_does_not_blame_the_wheel(tmp_path):
    reference = Reference("model.onnx", Task(tmp_path, (tmp_path,)), (SEEDED,), ([],))
    with pytest.raises(BuildError, match=r"(?s)too small.*--inputs.*--shape") as failure:
        require_same("the wheel", reference, Outcome(runs=[Run(error="too small")]))
    assert "wheel" not in str(failure.value)
