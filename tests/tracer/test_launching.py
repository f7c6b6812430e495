"""`slimrt trace -- COMMAND`, as the traced program and its user see it."""

import json
import os
import pty
import resource
import signal
import subprocess
import sys

import pytest

from tests.support.environments import find_python, make_environment
from tests.support.programs import ERF, RELU, SLIMRT, run_slimrt, traces, write_program

ANSWER = "[0.0, 2.0]\n"


@pytest.fixture
def trace(python, model, tmp_path):
    """Traces a program with this body into the folder "out"."""

    def run(body, *, name="onnxruntime", interpreter=python, flags=(), output="out", **options):
        program = write_program(tmp_path / "app.py", body, name)
        return run_slimrt("trace", "-o", output, "--", interpreter, *flags, program, cwd=tmp_path, **options)

    return run


@pytest.mark.parametrize("name", ["onnxruntime", "slimrt"])
def test_program_without_either_package_is_traced_and_its_environment_unchanged(
    trace, python, tmp_path, name
):
    before = sorted(python.parents[1].rglob("*"))
    done = trace("print(infer())", name=name)
    assert (done.returncode, done.stdout) == (0, ANSWER), done.stderr
    (rows,) = traces(tmp_path / "out")
    assert (rows[RELU]["count"], rows[ERF]["count"]) == ("1", "0")
    assert [row for row in rows if row.startswith("trace/import/")] == [f"trace/import/{name}"]
    assert sorted(python.parents[1].rglob("*")) == before
    assert [path.suffix for path in (tmp_path / "out").iterdir()] == [".csv"]  # no inputs are kept


def test_alias_has_one_set_of_classes_and_answers_probes(trace):
    done = trace("""
        import importlib.metadata as metadata, importlib.util, slimrt
        import onnxruntime.capi.onnxruntime_pybind11_state as state
        from onnxruntime.capi.onnxruntime_pybind11_state import NoSuchFile

        assert ort.InferenceSession is slimrt.InferenceSession
        assert ort.capi.onnxruntime_pybind11_state is state
        assert ort.__version__ == ort.get_version_string() == metadata.version("onnxruntime") == "1.32.0"
        assert slimrt.__version__ != ort.__version__
        assert metadata.packages_distributions()["onnxruntime"] == ["onnxruntime"]
        assert not list(metadata.distributions(name="onnxruntime", path=list(sys.path)))  # as pip looks
        for absent in ["onnxruntime.datasets", "slimrt_builder", "onnx", "pandas", "coverage"]:
            assert not importlib.util.find_spec(absent), absent
        try:
            ort.InferenceSession("absent.onnx")
        except NoSuchFile:
            print(infer())
    """)
    assert (done.returncode, done.stdout) == (0, ANSWER), done.stderr
    assert "warning" not in done.stderr


def test_module_that_no_wheel_has_is_warned_of(trace):
    assert "imports onnxruntime.graph, which" in trace("import onnxruntime.graph; infer()").stderr


def test_real_onnxruntime_is_hidden_and_pytest_is_followed(model, tmp_path):
    write_program(tmp_path / "test_app.py", "def test_it(): assert infer() == [0, 2]")
    done = run_slimrt("trace", "-o", "out", "--", sys.executable, "-m", "pytest", "-q", cwd=tmp_path)
    assert "1 passed" in done.stdout
    assert [rows[RELU]["count"] for rows in traces(tmp_path / "out")] == ["1"]


def test_program_keeps_its_sitecustomize_path_streams_and_status(trace, python, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "sitecustomize.py").write_text("import sys; sys.customised = True")
    body = """
        import sitecustomize
        print(sys.customised, sitecustomize.__file__, sys.path, input())
        print("to stderr", file=sys.stderr)
        sys.exit(7)
    """
    variables = {"PYTHONPATH": str(tmp_path / "own")}
    traced = trace(body, env=variables, input="typed\n")
    write_program(tmp_path / "app.py", body, name="json")
    plain = subprocess.run(
        [python, tmp_path / "app.py"],
        env=os.environ | variables,
        input="typed\n",
        capture_output=True,
        text=True,
    )
    assert (traced.returncode, traced.stdout) == (7, plain.stdout)
    assert traced.stderr.startswith("to stderr\n")


def test_program_that_imports_neither_name_loads_nothing_more(python, tmp_path):
    command = [python, "-c", "import sys; print(*sys.modules)"]
    done = run_slimrt("trace", "-o", "out", "--", *command, cwd=tmp_path)
    plain = subprocess.run(command, capture_output=True, text=True)
    assert set(done.stdout.split()) == set(plain.stdout.split())
    assert done.returncode == 0 and "loaded no model" in done.stderr
    assert not (tmp_path / "out").exists()


def test_isolated_python_is_explained(trace):
    assert "started with -I, -E" in trace("infer()", interpreter=sys.executable, flags=["-I"]).stderr


def test_children_of_every_kind_are_followed(trace, tmp_path):
    done = trace("""
        import multiprocessing, subprocess

        def thrice():
            session = ort.InferenceSession("model.onnx")
            for _ in range(3):
                session.run(None, feed)

        if __name__ == "__main__":
            for method in ["fork", "forkserver", "spawn"]:
                child = multiprocessing.get_context(method).Process(target=thrice)
                child.start()
                child.join()
            with multiprocessing.get_context("fork").Pool(1) as pool:
                pool.map(infer, [0])
            subprocess.run([sys.executable, "-c", "import app; app.thrice()"], check=True)
    """)
    assert done.returncode == 0, done.stderr
    counts = sorted(rows[RELU]["count"] for rows in traces(tmp_path / "out"))
    assert counts == ["1", "3", "3", "3", "3"]


@pytest.mark.parametrize(
    ("ending", "status"), [("os._exit(3)", 3), ("os.kill(os.getpid(), 9)", -signal.SIGKILL)]
)
def test_sudden_end_is_passed_on_and_leaves_a_whole_trace(trace, tmp_path, ending, status):
    assert trace(f"infer(); {ending}").returncode == status
    (rows,) = traces(tmp_path / "out")
    assert {RELU, ERF, "trace/import/onnxruntime", "trace/end"} <= rows.keys()


@pytest.mark.parametrize(
    ("sent", "status"), [(signal.SIGTERM, 42), (signal.SIGINT, 42), (signal.SIGKILL, -signal.SIGKILL)]
)
def test_signals_reach_the_program(python, tmp_path, sent, status):
    program = (
        "import os, signal, time\n"
        "for number in 2, 15: signal.signal(number, lambda *_: os._exit(42))\n"
        "print('ready', flush=True); time.sleep(60)"
    )
    with subprocess.Popen(
        [*SLIMRT, "trace", "--", python, "-c", program],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as launcher:
        assert launcher.stdout.readline() == b"ready\n"
        launcher.send_signal(sent)
        launcher.communicate(timeout=30)  # the pipe stays open for as long as the program lives
    assert launcher.returncode == status


def test_ctrl_c_in_a_terminal_arrives_once(python, tmp_path):
    program = (
        "import time\n"
        "try: print('ready', flush=True); time.sleep(60)\n"
        "except KeyboardInterrupt: time.sleep(0.5)"
    )
    keyboard, terminal = pty.openpty()
    command = [*SLIMRT, "trace", "--", python, "-c", program]
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=lambda: os.login_tty(terminal)) as launcher:
        os.close(terminal)
        assert os.read(keyboard, 5) == b"ready"
        os.write(keyboard, b"\x03")
    os.close(keyboard)
    assert launcher.returncode == 0


def test_blocks_are_traced_without_coverage_installed_and_survive_a_kill(python, model, tmp_path):
    program = write_program(tmp_path / "app.py", "infer(); os._exit(0)")
    done = run_slimrt("trace", "--granularity", "block", "-o", "out", "--", python, program, cwd=tmp_path)
    (rows,) = traces(tmp_path / "out")
    assert any(row.startswith("trace/lines/ops.activations/") for row in rows), done.stderr


def fill_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


@pytest.mark.parametrize("options", [{"output": "model.onnx/out"}, {"preexec_fn": fill_disk}])
def test_folder_that_takes_nothing_warns_once(trace, options):
    done = trace("infer(); print(infer())", **options)
    assert (done.returncode, done.stdout) == (0, ANSWER)
    (warning,) = done.stderr.splitlines()
    assert "cannot write a trace" in warning


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--", "no-such-program"], "cannot run no-such-program"),
        ([], "name either models or a program"),
        (["model.onnx", "--", "true"], "name either models or a program"),
        (["model.onnx", "--record"], "--record keeps the inputs of a program"),
    ],
)
def test_misuse_is_one_message(model, tmp_path, arguments, message):
    done = run_slimrt("trace", *arguments, cwd=tmp_path)
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
def test_program_keeps_its_own_python_and_numpy(trace, tmp_path):
    python = make_environment(tmp_path / "venv", "numpy==1.24.*", python=find_python("3.10"))
    done = trace("import json; print(json.dumps([np.__version__, infer()]))", interpreter=python)
    version, answer = json.loads(done.stdout)
    assert version.startswith("1.24.") and answer == [0, 2]
    assert len(traces(tmp_path / "out")) == 1
