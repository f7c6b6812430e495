import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import slimrt
import slimrt_tracer
from slimrt_tracer.models import model_key
from slimrt_tracer.trace_file import escape, unescape
from tests.support.programs import rows

FEED = {"x": np.float32([-1, 2]), "flag": np.array(True)}
PROGRAM = """
import os, sys, numpy as np, slimrt
session = slimrt.InferenceSession(sys.argv[1])
feed = {"x": np.float32([-1, 2]), "flag": np.array(True)}
session.run(None, feed)
"""


def run_traced(program, model, directory):
    environment = os.environ | {"SLIMRT_TRACE": str(directory)}
    return subprocess.run(
        [sys.executable, "-c", program, model], env=environment, capture_output=True, text=True
    )


def test_trace_has_counts_and_times_of_kernels_and_passes(model, tmp_path):
    with slimrt_tracer.trace(tmp_path / "out") as collector:
        session = slimrt.InferenceSession(model)
        for _ in range(3):
            session.run(None, FEED)
    trace = rows(collector.path)
    relu = trace["kernel/ai.onnx/Relu/6"]
    assert list(relu)[:7] == ["domain", "name", "min", "max", "avg", "total", "count"]
    assert (relu["count"], relu["dtypes"]) == ("3", "float32")
    assert 0 < int(relu["min"]) <= int(relu["avg"]) <= int(relu["max"]) < int(relu["total"])
    assert trace["pass/remove_identity"]["count"] == "1"
    assert int(trace["pass/remove_identity"]["total"]) > 0
    assert relu["models"] == trace[f"model/{tmp_path.name}/model.onnx"]["models"]
    assert {"trace/format/1", f"trace/slimrt/{slimrt.__version__}", "format/onnx"} <= trace.keys()


def test_what_is_bound_or_rewritten_away_is_traced_and_idle_passes_are_not(model, tmp_path):
    with slimrt_tracer.trace(tmp_path) as collector:
        slimrt.InferenceSession(model).run(None, FEED)
    trace = rows(collector.path)
    assert trace["kernel/ai.onnx/Erf/9"]["count"] == trace["kernel/ai.onnx/Identity/1"]["count"] == "0"
    assert [name for name in trace if name.startswith("pass/")] == ["pass/remove_identity"]


def test_runs_in_threads_are_all_counted(model, tmp_path):
    with slimrt_tracer.trace(tmp_path) as collector:
        session = slimrt.InferenceSession(model)
        threads = [
            threading.Thread(target=lambda: [session.run(None, FEED) for _ in range(50)]) for _ in range(4)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert rows(collector.path)["kernel/ai.onnx/Relu/6"]["count"] == "200"


def test_without_a_collector_a_run_calls_no_instrumentation(model):
    session, files = slimrt.InferenceSession(model), set()
    sys.setprofile(lambda frame, event, argument: files.add(os.path.basename(frame.f_code.co_filename)))
    try:
        session.run(None, FEED)
    finally:
        sys.setprofile(None)
    assert "executor.py" in files
    assert not files & {"itt.py", "collector.py"}


def test_environment_variable_traces_a_process(model, tmp_path):
    assert run_traced(PROGRAM, model, tmp_path / "out").returncode == 0
    (trace,) = (tmp_path / "out").iterdir()
    assert rows(trace)["kernel/ai.onnx/Relu/6"]["count"] == "1"


@pytest.mark.parametrize(
    ("ending", "status"), [("os._exit(3)", 3), ("os.kill(os.getpid(), 9)", -signal.SIGKILL)]
)
def test_killed_process_leaves_a_whole_trace(model, tmp_path, ending, status):
    assert run_traced(PROGRAM + ending, model, tmp_path / "out").returncode == status
    (trace,) = (tmp_path / "out").iterdir()
    assert {"kernel/ai.onnx/Erf/9", "trace/end"} <= rows(trace).keys()


def test_forked_child_writes_its_own_counts(model, tmp_path):
    program = (
        PROGRAM + "if os.fork():\n    os.wait()\nelse:\n    session.run(None, feed), session.run(None, feed)"
    )
    assert run_traced(program, model, tmp_path / "out").returncode == 0
    counts = [rows(trace)["kernel/ai.onnx/Relu/6"]["count"] for trace in (tmp_path / "out").iterdir()]
    assert sorted(counts) == ["1", "2"]


def test_unwritable_folder_warns_once_and_the_program_goes_on(model):
    done = run_traced(PROGRAM + "print('done')", model, model / "below a file")
    assert (done.returncode, done.stdout) == (0, "done\n")
    assert done.stderr.count("cannot write a trace") == 1


@pytest.mark.parametrize(
    "name", ["=1+1", "+x", "-x", "@SUM(A1)", " =x", "\t=x", "'quoted", "''=x", 'a,"b"\nc', ""]
)
def test_no_cell_starts_a_formula_and_every_name_survives(name):
    assert not escape(name).lstrip().startswith(("=", "+", "-", "@"))
    assert unescape(escape(name)) == name


def test_model_key_follows_the_content_and_not_the_route(tmp_path):
    weights = np.random.RandomState(0).bytes(3_000_000)
    (tmp_path / "model").write_bytes(weights)
    assert model_key(str(tmp_path / "model")) == model_key(weights)
    assert len({model_key(content) for content in (weights, weights[::-1], weights + b"0", b"a", b"b")}) == 5
