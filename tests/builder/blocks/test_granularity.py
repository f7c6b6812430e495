"""Builds at `--granularity op` and `block`, and components that are kept by hand."""

import re
import shlex
import sys

import numpy as np
import onnx
import pytest

from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.catalogue.selection import select
from slimrt_builder.lock import read_lock
from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.wheels import build, run_beside, run_on_wheel, shipped_source, slimrt

# Only one of its branches runs on any one feed. Its table is large enough to be read past the mapping.
BRANCHING = """g (float[n] x, bool wide, int64[1] row) => (float[m] y, float[1] z) {
    y = If(wide) <
        then_branch = a () => (float[m] p) <int64[2] pads = {1, 2}> { p = Pad<mode = "reflect">(x, pads) },
        else_branch = b () => (float[m] q) { q = Softmax(x) }>
    z = Gather(table, row)
}"""
NARROW = {"x": np.float32([1, 2, 3]), "wide": np.array(False), "row": np.int64([5])}
WIDE = NARROW | {"wide": np.array(True)}
ATTEMPT = """
    import slimrt
    try:
        result = slimrt.InferenceSession(given[0]).run(None, given[1])
    except Exception as error:
        result = f"{type(error).__name__}: {error}"
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("branching")
    onnx.save(parse(BRANCHING, weights={"table": np.arange(20_000, dtype=np.float32)}), folder / "model.onnx")
    np.savez(folder / "narrow.npz", **NARROW)
    return folder / "model.onnx"


@pytest.fixture(scope="module")
def wheel(model, tmp_path_factory):
    return build(tmp_path_factory.mktemp("block"), model.parent, "--granularity", "block", "--target", "any")


def test_op_build_survives_an_export_at_another_opset(tmp_path):
    old = "g (float[2, 3] x) => (float[1, 2, 3] y) { s = Softmax(x)\n y = Unsqueeze<axes = [0]>(s) }"
    new = (
        "g (float[2, 3] x) => (float[1, 2, 3] y) <int64[1] a = {0}> { s = Softmax(x)\n y = Unsqueeze(s, a) }"
    )
    onnx.save(parse(old, opset=11), tmp_path / "old.onnx")
    onnx.save(parse(new, opset=21), tmp_path / "new.onnx")
    wheel = build(tmp_path / "out", tmp_path / "old.onnx", "--granularity", "op")
    feed = {"x": np.float32([[1, 2, 3], [0, 0, 1]])}
    (outputs,) = run_on_wheel(wheel, tmp_path / "new.onnx", [feed])
    assert_same(outputs, run_onnxruntime(tmp_path / "new.onnx", feed))


def test_op_adds_only_the_passes_whose_results_it_can_run():
    needed = {"kernel/ai.onnx/MatMul/1", "kernel/ai.onnx/Add/7"}
    assert {"pass/fold_constants", "shape/matmul"} <= select(needed, "op")
    assert "pass/merge_matmul_add" not in select(needed, "op")
    assert "pass/merge_matmul_add" in select({*needed, "kernel/ai.onnx/Gemm/7"}, "op")


def test_only_block_drops_the_api_that_no_trace_used(wheel):
    api = {component.id for component in full_catalogue().values() if component.kind == "api"}
    assert api <= select((), "kernel")
    assert not api & read_lock(wheel.with_name("slimrt.lock")).components


def test_block_build_runs_other_inputs_that_take_the_same_branches(model, wheel):
    feed = NARROW | {"x": np.float32([0, -1, 4, 2])}
    assert_same(run_on_wheel(wheel, model, [feed])[0], run_onnxruntime(model, feed))


def test_cut_branch_is_refused_with_the_command_that_mends_it(model, wheel, tmp_path):
    message = run_beside(wheel, ATTEMPT, (str(model), WIDE))
    assert re.match(r"LeftOut: .* this build left out: block/ops\.\w+/pad", message)
    arguments = shlex.split(re.search("Rebuild: slimrt build (.*)", message)[1])
    # With another -o, since the other tests need that folder as it is.
    assert_same(run_on_wheel(build(tmp_path, *arguments), model, [WIDE])[0], run_onnxruntime(model, WIDE))


def test_check_names_the_block_that_inputs_reach(model, wheel, tmp_path):
    np.savez(tmp_path / "wide.npz", **WIDE)
    assert slimrt("check", model.parent, "--wheel", wheel).status == 0
    result = slimrt("check", model, "--wheel", wheel, "--inputs", tmp_path / "wide.npz")
    assert result.status == 1 and "--keep block/ops." in result.out


@pytest.mark.parametrize(
    ("feed", "error"),
    [
        ({"x": NARROW["x"]}, "ValueError: Required inputs"),
        (NARROW | {"x": np.float64([1])}, "InvalidArgument: "),
        (NARROW | {"row": np.int64([20_000])}, "InvalidArgument: .*Gather"),
    ],
)
def test_bad_feeds_keep_their_own_errors(model, wheel, feed, error):
    assert re.match(error, run_beside(wheel, ATTEMPT, (str(model), feed)))


def test_block_build_runs_without_mmap_and_from_bytes(model, wheel):
    expected = run_onnxruntime(model, NARROW)
    assert_same(run_beside(wheel, f"    sys.modules['mmap'] = None{ATTEMPT}", (str(model), NARROW)), expected)
    assert_same(run_beside(wheel, ATTEMPT, (model.read_bytes(), NARROW)), expected)


def test_lock_alone_gives_the_same_bytes(wheel, tmp_path):
    assert build(tmp_path, wheel.with_name("slimrt.lock")).read_bytes() == wheel.read_bytes()
    assert (tmp_path / "slimrt.lock").read_text() == wheel.with_name("slimrt.lock").read_text()


def test_blocks_of_a_program_add_to_those_of_a_lock(model, wheel, tmp_path):
    np.savez(tmp_path / "wide.npz", **WIDE)
    program = (
        "import sys, numpy, slimrt\n"
        "slimrt.InferenceSession(sys.argv[1]).run(None, dict(numpy.load(sys.argv[2])))"
    )
    command = [sys.executable, "-c", program, model, tmp_path / "wide.npz"]
    both = build(tmp_path / "out", wheel.with_name("slimrt.lock"), "--", *command)
    for feed, outputs in zip((WIDE, NARROW), run_on_wheel(both, model, [WIDE, NARROW])):
        assert_same(outputs, run_onnxruntime(model, feed))


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "cause"),
    [
        ("trace.csv", r"trace,lines/.*\n", "", "does not say which blocks ran.*slimrt trace --granularity"),
        ("slimrt.lock", r"(softmax/h\w+)/\d+", r"\1/x", "damaged list of lines"),
    ],
)
def test_blocks_that_cannot_be_trusted_are_refused(wheel, tmp_path, name, pattern, replacement, cause):
    (tmp_path / name).write_text(re.sub(pattern, replacement, wheel.with_name(name).read_text()))
    result = slimrt("build", tmp_path / name, "--granularity", "block", "-o", tmp_path / "out")
    assert result.status == 1 and re.search(f"{name} .*{cause}", result.err)


@pytest.mark.parametrize(
    ("name", "pattern", "replacement"),
    [
        ("slimrt.lock", r"softmax/h\w+", "softmax/h0"),
        ("trace.csv", r"ops\.softmax/h", "kernels.softmax/h"),
        ("slimrt.lock", r"\ncomponents =", '\nkeep = ["block/kernels.softmax/softmax"]\ncomponents ='),
    ],
)
def test_blocks_of_other_source_build_uncut_with_one_warning(wheel, tmp_path, name, pattern, replacement):
    (tmp_path / name).write_text(re.sub(pattern, replacement, wheel.with_name(name).read_text()))
    out = tmp_path / "out"
    result = slimrt("build", tmp_path / name, "--granularity", "block", "--target", "any", "-o", out)
    assert result.status == 0 and result.err.count("warning:") == 1
    assert re.search("nothing is cut.*softmax.*Trace again", result.err)
    assert "No traced run reached" in shipped_source(wheel)
    assert "No traced run reached" not in shipped_source(next(out.glob("*.whl")))


def test_component_kept_by_hand_is_whole_and_stays_in_the_lock(wheel, tmp_path):
    kept = build(tmp_path, wheel.with_name("slimrt.lock"), "--keep", "kernel/ai.onnx/Erf/9")
    assert read_lock(tmp_path / "slimrt.lock").keep == {"kernel/ai.onnx/Erf/9"}
    onnx.save(parse("g (float[n] x) => (float[n] y) { y = Erf(x) }"), tmp_path / "erf.onnx")
    feed = {"x": np.float32([-2, 0.5])}
    (outputs,) = run_on_wheel(kept, tmp_path / "erf.onnx", [feed])
    assert_same(outputs, run_onnxruntime(tmp_path / "erf.onnx", feed))
