"""The comparison with onnxruntime, on the real runtime and on a copy with faults in it."""

import math
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import onnx
import pytest

from slimrt_builder.cli.demo import DEMO_WORKLOAD
from slimrt_builder.errors import BuildError
from slimrt_builder.sources.kinds import gather_sources
from slimrt_builder.sources.references import trace_workloads
from slimrt_builder.sources.workloads import Setup, Workload
from slimrt_builder.verify import peer
from slimrt_builder.verify.comparison import is_far, measure_gap
from slimrt_builder.verify.differences import DIFFERENCES
from slimrt_builder.verify.peer import compare_with_onnxruntime
from tests.support.environments import find_python, make_environment
from tests.support.models import parse
from tests.support.workloads import EDGE_CASES, ROOT

X = np.linspace(-2, 2, 64, dtype=np.float32)
FAULTS = {
    "ops/activations.py": ("return narrow(logistic(widen(x)), x)", "return narrow(logistic(-widen(x)), x)"),
    "ops/trigonometry.py": ("return np.sinh(x)", "return np.sinh(x) * 1.03"),
}


@pytest.fixture(scope="module")
def faulty_copy(tmp_path_factory):
    """A folder with a runtime whose Sigmoid is reversed, and whose Sinh is 3% too large."""
    folder = tmp_path_factory.mktemp("faulty")
    shutil.copytree(ROOT / "runtime_full/slimrt", folder / "slimrt")
    for name, (right, wrong) in FAULTS.items():
        file = folder / "slimrt" / name
        assert right in file.read_text()
        file.write_text(file.read_text().replace(right, wrong))
    return folder


@pytest.fixture
def faulty(faulty_copy, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(faulty_copy))


def workload(folder, body, outputs="float[64] y", x=X, weights=None):
    graph = f"g (float[{len(x)}] x) => ({outputs}) {{ {body} }}"
    onnx.save(parse(graph, weights=weights), folder / "model.onnx")
    np.savez(folder / "feed.npz", x=x)
    return Workload(folder / "model.onnx", (folder / "feed.npz",))


def compare(workloads, scratch, *pythons, **options):
    _, references = trace_workloads(workloads, {}, scratch)
    return compare_with_onnxruntime(references, scratch, pythons, **options)


@pytest.mark.parametrize(
    ("actual", "expected", "error", "far"),
    [
        (X * 1.05, X, 0.05, False),
        (X * 0.84, X, 0.16, True),
        (X * 2e-6, X * 1e-6, 1, False),
        (X, X * 0, math.inf, True),
        (X[1:], X, math.inf, True),
        (np.float64([2e300]), np.float64([1e300]), 1, True),
        (np.float32([np.nan, -np.inf, 1]), np.float32([np.nan, -np.inf, 1]), 0, False),
        (np.float32([np.nan, -np.inf, 2]), np.float32([np.nan, -np.inf, 1]), 1, True),
        (np.float32([np.nan, 1]), np.float32([0, 1]), math.inf, True),
        (np.float32([np.inf]), np.float32([-np.inf]), math.inf, True),
        (np.float32(2), np.float32(1), 1, True),
        (X[:0], X[:0], 0, False),
        ([X * 1000, X * 2], [X * 1000, X], 1, True),
        ([X], [X, X], math.inf, True),
        (None, X, math.inf, True),
        (None, None, 0, False),
        ([{"a": 1.0, "b": 0.002}], [{"b": 0.001, "a": 1.0}], 0.001, False),
        (np.int64([1]), np.int64([9]), 0, False),
        (np.array(["a"], object), np.array(["b"], object), 0, False),
    ],
)
def test_what_is_far(actual, expected, error, far):
    gap = measure_gap(actual, expected)
    assert (gap.error, is_far(gap)) == (pytest.approx(error, rel=1e-3), far)


def test_the_known_differences_are_those_of_the_manual():
    page = (ROOT / "docs/ops.md").read_text(encoding="utf-8")
    table = page.partition("### Where slimrt differs")[2].partition("## Supported ops")[0]
    _, *cases = (line.split(" | ")[0][2:] for line in table.splitlines() if line.startswith("| "))
    assert cases == [difference.case for difference in DIFFERENCES]
    assert all(f"\n| {op} |" in page for difference in DIFFERENCES for op in difference.ops.split())


def test_the_example_agrees_and_is_timed(tmp_path, capsys):
    (comparison,) = compare(gather_sources([DEMO_WORKLOAD]).workloads, tmp_path)
    assert comparison.relative_error < 1e-5 and "Relative error" in comparison.line
    assert comparison.latency_seconds > 0 and comparison.onnxruntime_latency_seconds > 0
    assert "warning" not in capsys.readouterr().err


def test_a_wrong_kernel_is_named_although_its_op_has_a_documented_difference(faulty, tmp_path):
    model = workload(tmp_path, "a = Tanh(x)  b = Sigmoid(a)  c = Exp(b)  y = Neg(c)")
    with pytest.raises(BuildError, match=r"'y'.* by \d+%.*Sigmoid node that gives 'b'.*--allow-difference"):
        compare([model], tmp_path)


@pytest.mark.slow
def test_a_difference_can_be_allowed(faulty, tmp_path, capsys):
    (comparison,) = compare([workload(tmp_path, "y = Sigmoid(x)")], tmp_path, allow_difference=True)
    assert comparison.relative_error > 0.1 and "--allow-difference" in comparison.line
    assert "Sigmoid" in capsys.readouterr().err


def chain(source, name, length):
    names = [source, *(f"{name}{index}" for index in range(1, length)), name]
    return " ".join(f"{after} = Asinh({before})" for before, after in pairwise(names))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "op"),
    [
        pytest.param(f"{chain('x', 'a', 130)} b = Sigmoid(a) {chain('b', 'y', 2)}", "Sigmoid", id="deep"),
        pytest.param("a = Sinh(x)  b = Sub(a, x)  c = Mul(b, b)  y = Exp(c)", "Sinh", id="magnified"),
        pytest.param("a = RandomUniformLike(x)  b = Add(a, x)  y = Sigmoid(b)", "Sigmoid", id="after noise"),
        pytest.param(
            "q, s, z = DynamicQuantizeLinear(x)  a = DequantizeLinear(q, s, z)  y = Sigmoid(a)",
            "Sigmoid",
            id="after quantisation",
        ),
        pytest.param(
            "a = Tanh(x)  top = ReduceMax(x)  c = Cast<to=9>(top)  y = If(c) <"
            "then_branch = t () => (float[64] u) { u = Sigmoid(a) },"
            "else_branch = e () => (float[64] v) { v = Neg(a) }>",
            "If",
            id="in a branch",
        ),
    ],
)
def test_the_fault_is_found(body, op, faulty, tmp_path):
    with pytest.raises(BuildError, match=f"part at the {op} node that gives '.'\\. "):
        compare([workload(tmp_path, body, x=X * 1.2)], tmp_path)


@pytest.mark.slow
def test_the_search_loads_a_model_as_the_program_did(faulty, tmp_path):
    weights = {"w": np.zeros((64, 64), np.float32)}
    model = workload(tmp_path, "a = MatMul(x, w)  y = Sigmoid(a)", weights=weights)
    np.savez(tmp_path / "override.npz", w=np.eye(64, dtype=np.float32))
    setup = Setup(from_bytes=True, initializers=tmp_path / "override.npz")
    with pytest.raises(BuildError, match=r"part at the Sigmoid node that gives 'y'\. "):
        compare([replace(model, setup=setup)], tmp_path)


def test_random_numbers_only_warn(tmp_path, capsys):
    (comparison,) = compare([workload(tmp_path, "a = RandomNormalLike(x)  y = Add(a, x)")], tmp_path)
    assert "RandomNormalLike is random" in comparison.line
    assert "warning" in capsys.readouterr().err


@pytest.mark.slow
def test_an_excused_output_does_not_hide_a_wrong_one(faulty, tmp_path):
    model = workload(tmp_path, "r = RandomNormalLike(x)  y = Sigmoid(x)", "float[64] r, float[64] y")
    with pytest.raises(BuildError, match="Sigmoid"):
        compare([model], tmp_path)


@pytest.mark.slow
def test_the_phase_of_bins_that_cancel_only_warns(tmp_path):
    body = (
        "shape = Constant<value_ints=[1, 20, 1]>()  signal = Reshape(x, shape)  bins = DFT(signal)"
        "real, imaginary = Split<axis=2>(bins)  ratio = Div(imaginary, real)  y = Atan(ratio)"
    )
    (comparison,) = compare([workload(tmp_path, body, "float[1,20,1] y", np.ones(20, np.float32))], tmp_path)
    assert "`DFT` or `STFT`" in comparison.line


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "remark"),
    [
        ("maxpool_same_dilated", "`SAME` padding with dilation"),
        ("conv_same_dilated", "onnxruntime cannot run"),
        ("tree_binary_label", "integers or strings differ"),
        ("extreme_logits", "Relative error"),
        ("external_data", "Relative error"),
    ],
)
def test_edge_cases_do_not_fail(name, remark, tmp_path):
    (folder,) = (case for case in EDGE_CASES if case.name == name)
    (comparison,) = compare([Workload(folder / "model.onnx", (folder / "trace_0.npz",))], tmp_path)
    assert remark in comparison.line


def test_a_slimrt_wheel_is_not_onnxruntime(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "runtime_full/slimrt", tmp_path / "site/onnxruntime")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert compare([workload(tmp_path, "y = Neg(x)")], tmp_path, sys.executable) == []


@pytest.mark.slow
def test_the_programs_interpreter_may_have_another_numpy(faulty, tmp_path, monkeypatch):
    python = make_environment(
        tmp_path / "program", "numpy==1.23.5", "onnxruntime==1.18.1", python=find_python("3.10")
    )
    monkeypatch.setattr(peer, "has_real_onnxruntime", lambda: False)
    with pytest.raises(BuildError, match="Sigmoid"):
        compare([workload(tmp_path, "a = Tanh(x)  y = Sigmoid(a)")], tmp_path, python)


@pytest.mark.slow
def test_a_far_build_writes_nothing(faulty, tmp_path):
    model = workload(tmp_path, "y = Sigmoid(x)").model
    script = "import sys; from slimrt_builder import cli; sys.exit(cli.main(sys.argv[1:]))"
    command = [sys.executable, "-c", script, "build", "-o", tmp_path / "dist", model]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and "Sigmoid" in done.stderr and "Traceback" not in done.stderr
    assert not [*tmp_path.glob("dist/*")]
