"""What a table changes in a session, and what it leaves alone."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest

import slimrt
from slimrt import components, registry
from slimrt.errors import InvalidArgument
from slimrt.providers.native.library import Library
from slimrt.session.convert import convert
from slimrt.tuning import dispatch
from slimrt.tuning.table import PASSES, numpy_machine
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.tuning import (
    NATIVE,
    NUMPY,
    RELU,
    attention,
    attention_feed,
    byte_products,
    choose_everywhere,
    choose_passes,
    convolution,
    rectifier,
    session_with,
    store,
    surveyed,
)
from tests.support.workloads import ROOT

FEED, IMAGE = {"x": noise(5)}, {"x": noise(1, 16, 6, 6)}
UNFUSED = PASSES, (("pass/fuse_attention", 0),)
WINOGRAD = "native/lowers/Convolution", (("winograd", 1),)


@pytest.fixture
def chosen(machine, table):
    """A table that has the variant "quick" for FEED."""
    machine.kernel(RELU, 1)
    choose_everywhere(table, rectifier(), FEED, (machine.rectifier("quick", 1), ()))

    def kernel_for(session, feed=FEED):
        assert_same(session.run(None, feed), [np.maximum(feed["x"], 0)])
        return {"6": "general"}.get(machine.calls[-1], machine.calls[-1])

    return kernel_for


@pytest.fixture
def c_kernels(monkeypatch):
    """The C kernels that a run of a session plans."""
    planned, find = set(), Library.kernel
    monkeypatch.setattr(Library, "kernel", lambda self, name: planned.add(name) or find(self, name))

    def run(session, model, feed):
        planned.clear()
        assert_same(session.run(None, feed), run_onnxruntime(model, feed), 1e-3, 1e-3)
        return set(planned)

    return run


def test_a_choice_holds_for_its_shape_alone_and_the_table_is_only_read(table, chosen):
    before = table.stat()
    session = session_with(rectifier(), table)
    assert [chosen(session, feed) for feed in (FEED, {"x": noise(6)}, FEED)] == ["quick", "general", "quick"]
    assert (table.stat().st_mtime_ns, table.stat().st_ino) == (before.st_mtime_ns, before.st_ino)


def test_the_default_table_is_in_the_working_folder(table, chosen, monkeypatch):
    monkeypatch.chdir(table.parent)
    options = slimrt.SessionOptions()
    options.intra_op_num_threads = 1
    assert chosen(slimrt.InferenceSession(rectifier(), options, NUMPY)) == "general"
    table.rename("engine_dispatch_table.txt")
    assert chosen(slimrt.InferenceSession(rectifier(), options, NUMPY)) == "quick"


def unreadable(path):
    path.touch(0)
    if os.access(path, os.R_OK):
        pytest.skip("this user can read any file")


JUNK = {
    "text": lambda path: path.write_text("shopping list"),
    "binary": lambda path: path.write_bytes(bytes(range(256))),
    "huge": lambda path: path.write_bytes(bytes(2**24 + 1)),
    "folder": os.mkdir,
    "unreadable": unreadable,
}


@pytest.mark.parametrize("kind", [*JUNK, "pipe"])
def test_junk_in_the_working_folder_is_a_warning(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (JUNK.get(kind) or os.mkfifo)(tmp_path / "engine_dispatch_table.txt")
    with pytest.warns(RuntimeWarning, match=r"without a table.*engine_dispatch_table\.txt") as caught:
        session = slimrt.InferenceSession(rectifier())
    assert [warning.filename for warning in caught] == [__file__]
    assert_same(session.run(None, FEED), [np.maximum(FEED["x"], 0)])


@pytest.mark.parametrize("kind", JUNK)
def test_junk_that_was_named_is_an_error(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    JUNK[kind](tmp_path / "engine_dispatch_table.txt")
    with pytest.raises(InvalidArgument, match="dispatch table"):
        session_with(rectifier(), slimrt.SessionOptions.dispatch_table_file_root)


def test_other_threads_another_cpu_and_a_left_out_kernel_give_the_default(table, chosen, monkeypatch):
    assert chosen(session_with(rectifier(), table, threads=2)) == "general"
    with monkeypatch.context() as patch:
        patch.setattr(dispatch, "numpy_machine", lambda threads: (["VSX"], threads))
        assert chosen(session_with(rectifier(), table)) == "general"
    monkeypatch.delitem(registry.TUNED_VARIANTS, RELU)
    assert chosen(session_with(rectifier(), table)) == "general"


def test_a_table_cannot_put_another_ops_kernel_in_a_nodes_place(table, chosen):
    (key,) = surveyed(rectifier(), FEED)[0].spaces
    store(table, {key: ("kernel/ai.onnx/Neg/6", ())})
    assert chosen(session_with(rectifier(), table)) == "general"


def test_a_retired_candidate_gives_the_default_and_the_other_records_still_apply(table, chosen):
    default = session_with(convolution(), table).run(None, IMAGE)
    (key,) = surveyed(convolution(), IMAGE)[0].spaces
    store(table, {key: ("kernel/ai.onnx/Conv/1/PatchColumns", (("tile", 1 << 20),))})
    assert_same(session_with(convolution(), table).run(None, IMAGE), default, 0, 0)
    assert chosen(session_with(rectifier(), table)) == "quick"


def test_threads_each_get_their_shapes_settings(machine, table):
    def add_step(x, /, *, setting):
        return x + setting("step", (0, 1, 2))

    variant = machine.rectifier("stepping", 1)
    components._found[variant] = add_step
    for size, step in (1, 1), (2, 2), (3, 99):
        choose_everywhere(table, rectifier(), {"x": noise(size)}, (variant, (("step", step),)))
    session = session_with(rectifier(), table)
    with ThreadPoolExecutor(4) as pool:
        steps = pool.map(lambda size: session.run(None, {"x": np.zeros(size, "f")})[0][0], [1, 2, 3] * 50)
    assert list(steps) == [1, 2, 0] * 50  # 99 is not a value that the kernel offers


def test_hashes_tell_apart_what_bears_on_speed():
    def key(model, feed=IMAGE, **keywords):
        (found,) = surveyed(model, feed, **keywords)[0].spaces
        return found

    rows = {"x0": noise(4, 64)}
    found = [
        key(convolution()),
        key(convolution(stride=2)),
        key(convolution(), {"x": noise(1, 16, 6, 7)}),
        key(convolution(), threads=2),
        *(key(byte_products(sparsity), rows) for sparsity in (0, 0.5, 0.9)),
    ]
    assert len(set(found)) == len(found)
    assert key(convolution(), {"x": noise(1, 16, 6, 6, seed=1)}) == found[0]


def test_hashes_are_those_of_version_1_in_any_process():
    program = """
from slimrt.tuning import dispatch
from tests.support.tuning import convolution, noise, surveyed
dispatch.numpy_machine = lambda threads: (["SSE42", "AVX2"], threads)
found, _ = surveyed(convolution(), {"x": noise(1, 16, 6, 6)})
for key in *found.spaces, found.pattern_key(((1, 16, 6, 6),)):
    print(*key)
"""
    environment = os.environ | {"PYTHONHASHSEED": "random"}
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=environment, text=True)
    stored = (ROOT / "tests/data/formats/table-v1.txt").read_text()
    assert [f"\n{key} " in stored for key in printed.splitlines()] == [True, True]


def test_numpys_threads_are_those_of_its_blas(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    assert (numpy_machine(0)[1], numpy_machine(3)[1]) == (1, 3)


@pytest.fixture
def softmax_calls(machine):
    machine.kernel("kernel/ai.onnx/Softmax/13", 1)

    def is_unfused(session, length):
        machine.calls.clear()
        assert_same(
            session.run(None, attention_feed(length)), run_onnxruntime(attention(), attention_feed(length))
        )
        return bool(machine.calls)

    return is_unfused


def test_passes_hold_for_their_shape_alone(table, softmax_calls):
    session = session_with(attention(), choose_passes(table, attention(), attention_feed(4), UNFUSED))
    assert [softmax_calls(session, length) for length in (4, 5, 4)] == [True, False, True]


@pytest.mark.parametrize("replacement", [None, rectifier()])
def test_a_session_outlives_its_models_file(table, softmax_calls, replacement):
    model = table.with_name("model.onnx")
    model.write_bytes(attention())
    session = session_with(model, choose_passes(table, attention(), attention_feed(4), UNFUSED))
    model.unlink()
    if replacement:
        model.write_bytes(replacement)
    assert softmax_calls(session, 5)


def test_a_load_for_other_passes_never_reads_other_external_data(table):
    def scaled(factor):
        text = """m (float[2, n, 8] q, float[2, 8, n] k, float[2, n, 8] v) => (float[2, n, 8] y) {
            scores = MatMul(q, k)
            weights = Softmax(scores)
            mixed = MatMul(weights, v)
            y = Mul(mixed, factor)
        }"""
        return parse(text, weights={"factor": np.full(8, factor, np.float32)})

    path, original = table.with_name("model.onnx"), scaled(1).SerializeToString()
    onnx.save(scaled(1), path, save_as_external_data=True, location="data", size_threshold=0)
    session = session_with(path, choose_passes(table, original, attention_feed(4), UNFUSED))
    path.with_name("data").write_bytes(np.full(9, 2, np.float32).tobytes())
    assert_same(session.run(None, attention_feed(5)), run_onnxruntime(original, attention_feed(5)))


@needs_native
def test_native_settings_hold_for_their_shape_and_for_the_converted_model(table, c_kernels):
    model, converted = table.with_name("model.onnx"), table.with_name("model.slim")
    model.write_bytes(convolution())
    convert(str(model), str(converted), 99, [])
    choose_everywhere(table, convolution(), IMAGE, WINOGRAD, NATIVE)
    for source in model, converted:
        session = session_with(source, table, NATIVE)
        assert "winograd" in c_kernels(session, model, IMAGE)
        assert "winograd" not in c_kernels(session, model, {"x": noise(1, 16, 5, 6)})


@needs_native
@pytest.mark.parametrize(
    "choice", [("native/lowers/Gone", WINOGRAD[1]), (WINOGRAD[0], (("rows", 10**6), ("winograd", 7)))]
)
def test_an_unknown_native_kernel_or_value_gives_the_default(table, c_kernels, choice):
    (key,) = surveyed(convolution(), IMAGE, NATIVE)[0].spaces
    session = session_with(convolution(), store(table, {key: choice}), NATIVE)
    assert "winograd" not in c_kernels(session, convolution(), IMAGE)


@needs_native
@pytest.mark.parametrize(
    ("nodes", "expected"),
    [(0b011, {"sparse_gemm", "byte_gemm"}), (0b100, {"byte_gemm"}), (0b111, {"sparse_gemm", "byte_gemm"})],
)
def test_a_graph_record_makes_the_products_sparse_that_can_be(table, c_kernels, nodes, expected):
    model, feed = byte_products(0.9, 0.9, 0), {"x0": noise(9, 64)}
    (key,) = surveyed(model, feed, NATIVE)[0].stages
    session = session_with(model, store(table, {key: ("mixed", (("nodes", nodes),))}), NATIVE)
    assert c_kernels(session, model, feed) & {"sparse_gemm", "byte_gemm"} == expected
    assert "sparse_gemm" not in c_kernels(session, model, {"x0": noise(8, 64)})
