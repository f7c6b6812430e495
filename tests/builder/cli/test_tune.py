"""`slimrt tune`, and building its table in."""

import json
import sys
from dataclasses import replace

import numpy as np
import pytest

from scripts.zoo import zoo
from slimrt.tuning.table import PASSES
from slimrt.tuning.table_file import read_table
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.errors import BuildError
from slimrt_builder.lock import read_lock
from slimrt_builder.outputs.wheel_reader import read_wheel
from slimrt_builder.table import Record, usable, with_choices
from tests.support.native import needs_native
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.tuning import (
    NATIVE,
    attention,
    attention_feed,
    byte_products,
    choose_everywhere,
    choose_passes,
    convolution,
    session_with,
    store,
    surveyed,
)
from tests.support.wheels import build, run_beside, shipped_source, slimrt
from tests.support.workloads import ROOT, zoo_model

IMAGE, OTHER_IMAGE = {"x": noise(1, 16, 12, 12)}, {"x": noise(1, 16, 7, 9)}
WINOGRAD, SPARSE = "kernel/ai.onnx/Conv/1/Winograd", "native/lowers/SparseDynamicProduct"
RUN = """
    import warnings, slimrt
    warnings.simplefilter("error")
    options = slimrt.SessionOptions()
    options.intra_op_num_threads, options.enable_op_tuning = 2, True
    session = slimrt.InferenceSession(given[0], options)
    result = [session.run(None, feed) for feed in given[1]]
"""
RUN_ON_ONE_THREAD = RUN.replace("= 2, True", "= 1, False")


def workload(folder, model, feed):
    folder.mkdir()
    (folder / "model.onnx").write_bytes(model)
    np.savez(folder / "feed.npz", **feed)
    return folder


def candidates_in(wheel):
    components = (full_catalogue()[name] for name in read_wheel(wheel).components)
    return {
        component.id
        for component in components
        if component.tuned or component.kind == "tuning" or "dispatch_table" in component.id
    }


def test_tune_shows_progress_and_both_times_and_merges_into_the_table(tmp_path):
    folder, table = workload(tmp_path / "conv", convolution(), IMAGE), tmp_path / "new" / "table.txt"
    np.savez(tmp_path / "other.npz", **OTHER_IMAGE)
    first = slimrt("tune", folder, "-o", table, "--seconds", 2)
    assert first.status == 0, first.err
    assert "feed.npz: ops" in first.err
    assert all(word in first.out for word in ("before", "after", " ms", "Wrote"))
    earlier = read_table(str(table))
    arguments = folder / "model.onnx", "--inputs", tmp_path / "other.npz", "-o", table, "--seconds", 2
    (comparison,) = json.loads(slimrt("tune", *arguments, "--json").out)["comparisons"]
    assert min(comparison["before_seconds"], comparison["after_seconds"]) > 0
    assert read_table(str(table)).keys() > earlier.keys()
    assert_same(
        session_with(convolution(), table).run(None, IMAGE), run_onnxruntime(convolution(), IMAGE), 0, 1e-3
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tune", "conv", "--seconds", "0"], "above 0"),
        (["tune", "conv", "--seconds", "nan"], "above 0"),
        (["tune", "conv", "--threads", "-1"], "negative"),
        (["tune", "conv", "-o", "conv"], "it is a folder"),
        (["tune", "absent.onnx"], "cannot read absent.onnx"),
        (["tune", "conv", "-o", "damaged.txt"], "damaged.txt is damaged at line 2"),
        (["tune", "conv", "-o", "conv/model.onnx"], "is damaged at line"),
        (["build", "conv", "--table", "damaged.txt"], "damaged.txt is damaged at line 2"),
        (["build", "conv", "--table", "absent.txt"], "no such file"),
    ],
)
def test_bad_input_is_one_message_and_nothing_is_written(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    workload(tmp_path / "conv", convolution(), IMAGE)
    (tmp_path / "damaged.txt").write_text("1\nConv twelve default\n")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    result = slimrt(*arguments)
    assert (result.status, cause in result.err) == (1, True), result.err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_a_wheel_holds_the_winners_and_runs_by_them(tmp_path):
    model, table = convolution(), tmp_path / "table.txt"
    choose_everywhere(table, model, IMAGE, (WINOGRAD, ()), threads=2)
    store(table, {("Gemm", 1): ("kernel/ai.onnx/Gemm/7/AsGemm", ()), ("Conv", 2): ("'+exit()+'", ())})
    wheel = build(tmp_path / "out", workload(tmp_path / "conv", model, IMAGE), "--table", table)
    assert candidates_in(wheel) == {WINOGRAD, "tuning/dispatch"}
    assert not [name for name in ("PatchRows", "Climb", "def read_table(") if name in shipped_source(wheel)]

    outputs = run_beside(wheel, RUN, (model, [IMAGE, OTHER_IMAGE]))
    with_table, without = (session_with(model, path, threads=2) for path in (table, "absent"))
    assert not np.array_equal(outputs[0], without.run(None, IMAGE))
    assert_same(outputs, [with_table.run(None, IMAGE), without.run(None, OTHER_IMAGE)], 0, 0)
    assert "the dispatch table chose it" in slimrt("why", "Winograd", tmp_path / "out").out

    table.unlink()
    assert build(tmp_path / "again", tmp_path / "out/slimrt.lock").read_bytes() == wheel.read_bytes()


@pytest.mark.slow
def test_a_program_that_tunes_keeps_the_tuner_until_it_has_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workload(tmp_path / "conv", convolution(), IMAGE)
    (tmp_path / "app.py").write_text(
        "import numpy, slimrt\n"
        "options = slimrt.SessionOptions()\n"
        "options.enable_op_tuning, options.tuning_seconds = True, 2\n"
        "slimrt.InferenceSession('conv/model.onnx', options).run(None, dict(numpy.load('conv/feed.npz')))\n"
    )
    tuning = build(tmp_path / "tuning", "--", sys.executable, "app.py")
    assert candidates_in(tuning) > {"tuning/search", "format/dispatch_table", WINOGRAD}
    run_beside(tuning, RUN, (convolution(), [OTHER_IMAGE]))
    assert " 1,16,7,9 " in (tmp_path / "engine_dispatch_table.txt").read_text()

    (tmp_path / "defaults.txt").write_text("0\n")
    plain = build(tmp_path / "plain", tmp_path / "tuning/slimrt.lock", "--table", "defaults.txt")
    assert not candidates_in(plain)
    assert_same(
        run_beside(plain, RUN, (convolution(), [IMAGE]))[0], run_onnxruntime(convolution(), IMAGE), 0, 1e-3
    )


@pytest.mark.slow
def test_a_block_wheel_runs_with_a_fusion_off_and_on(tmp_path):
    model, feed = attention(), attention_feed(4)
    table = choose_passes(tmp_path / "table.txt", model, feed, (PASSES, (("pass/fuse_attention", 0),)))
    folder = workload(tmp_path / "attention", model, feed)
    wheel = build(tmp_path / "out", folder, "--table", table, "--granularity", "block")
    feeds = [feed, attention_feed(5)]
    outputs = run_beside(wheel, RUN_ON_ONE_THREAD, (model, feeds))
    assert_same(outputs, [session_with(model, table).run(None, feed) for feed in feeds], 0, 0)


@needs_native
@pytest.mark.slow
def test_a_native_wheel_runs_a_tuned_fusion(tmp_path, monkeypatch):
    monkeypatch.delenv("SLIMRT_PROVIDERS")
    model, feed = str(zoo_model("minilm")), zoo.feeds("minilm", "trace")[0]
    passes = PASSES, (("pass/fuse_encoder_layer", 1),)
    table = choose_passes(tmp_path / "table.txt", model, feed, passes, NATIVE)
    np.savez(tmp_path / "feed.npz", **feed)
    wheel = build(tmp_path / "out", model, "--inputs", tmp_path / "feed.npz", "--table", table)
    assert candidates_in(wheel) == {"pass/fuse_encoder_layer", "tuning/dispatch", "tuning/native"}
    feeds = [feed, zoo.feeds("minilm", "other")[0]]
    outputs = run_beside(wheel, RUN_ON_ONE_THREAD, (model, feeds))
    assert_same(outputs, [session_with(model, table, NATIVE).run(None, feed) for feed in feeds], 0, 0)


@needs_native
@pytest.mark.slow
def test_sparse_products_are_built_into_a_wheel_without_numpy(tmp_path, monkeypatch):
    monkeypatch.delenv("SLIMRT_PROVIDERS")
    model, feed = byte_products(0.9, 0), {"x0": noise(9, 64)}
    (key,) = surveyed(model, feed, NATIVE)[0].stages
    table = store(tmp_path / "table.txt", {key: ("mixed", (("nodes", 1),))}, needs=[SPARSE])
    folder = workload(tmp_path / "pruned", model, feed)
    wheel = build(tmp_path / "out", folder, "--table", table, "--target", "host", "--no-numpy")
    assert candidates_in(wheel) == {SPARSE, "tuning/dispatch", "tuning/native"}
    program = """
        import slimrt
        from slimrt._runtime import Library
        result, find = set(), Library.kernel
        Library.kernel = lambda self, name: result.add(name) or find(self, name)
        options = slimrt.SessionOptions()
        options.intra_op_num_threads = 1
        slimrt.InferenceSession(given[0], options).run(None, {"x0": memoryview(given[1]).cast("f", (9, 64))})
    """
    planned = run_beside(wheel, program, (str(tmp_path / "out/model.slim"), feed["x0"].tobytes()))
    assert planned > {"sparse_gemm", "byte_gemm"}


@needs_native
@pytest.mark.slow
def test_a_program_without_numpy_follows_the_table_on_fusions(tmp_path, monkeypatch):
    monkeypatch.delenv("SLIMRT_PROVIDERS")
    monkeypatch.chdir(tmp_path)
    model, feed = attention(), attention_feed(4)
    passes = PASSES, (("pass/fuse_attention", 0),)
    table = choose_passes(tmp_path / "table.txt", model, feed, passes, NATIVE)
    workload(tmp_path / "net", model, feed)
    program = (
        "import numpy, slimrt\n"
        "slimrt.InferenceSession('net/model.onnx').run(None, dict(numpy.load('net/feed.npz')))"
    )
    flags = "--table", table, "--target", "host", "--no-numpy"
    build(tmp_path / "out", *flags, "--", sys.executable, "-c", program)
    assert {record.op for record in read_lock(tmp_path / "out/slimrt.lock").table} == {"Pattern"}


def test_without_models_a_table_still_brings_what_its_choices_need():
    losers = {"c/sparse_gemm", "tuning/search", WINOGRAD}
    needed = {"optimiser/graph", "arrays/numpy", "kernel/ai.onnx/MatMul/1", *losers}
    fusion = Record("Pattern", 1, "passes", (("pass/merge_projections", 1),))
    unusable = [Record("Graph", 2, "sparse", (), (SPARSE,)), replace(fusion, settings=(("pass/gone", 1),))]
    assert usable([fusion, *unusable], needed) == {fusion}
    chosen = with_choices(needed, [fusion], is_native=False)
    assert needed - chosen == losers
    added = {name for name in chosen - needed if not name.startswith("shape/")}
    assert added == {
        *("tuning/dispatch", "pass/merge_projections", "kernel/slimrt/Split/1", "kernel/slimrt/Linear/1")
    }


def test_a_lock_of_version_1_keeps_its_table(tmp_path):
    path = ROOT / "tests/data/formats/lock-with-table-v1.lock"
    (record,) = read_lock(path).table
    assert (record.kernel, record.threads) == (WINOGRAD, 2)
    (tmp_path / "slimrt.lock").write_text(path.read_text().replace(" threads:2", " x='"))
    with pytest.raises(BuildError, match="its table has a damaged record"):
        read_lock(tmp_path / "slimrt.lock")
