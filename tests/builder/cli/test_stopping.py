"""However a command is stopped, it leaves no temporary file, no partial output and no process."""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import onnx
import pytest

from slimrt_builder.outputs.folder import Output
from slimrt_builder.signals import Stopped, stop_on_signals
from tests.support.models import parse
from tests.support.programs import BRANCHING, SLIMRT, write_program

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")

PATIENCE = 60
# Each process that holds the pipe "alive" open has yet to end.
WAIT = """
import subprocess, sys, time

def wait(with_child):
    alive = open("alive", "wb", buffering=0)
    if with_child:
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(90)"], stdout=alive)
    alive.write(b"!")
    time.sleep(90)
"""
# A provider whose worker stops just before it renames a whole draft, and has a child as a compiler is one.
VENDOR = """
import os, waiting

os.replace = lambda *paths: waiting.wait(with_child=True)

class Device:
    name = "Device"
    supports = staticmethod(lambda node: False)
    prepare = run = None
"""
CONVERT = "convert", "model.onnx", "--provider", "vendor:Device", "-o", "out/model.slim"
BUILD = "build", "-o", "out", "--", sys.executable, "app.py"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    onnx.save(parse(BRANCHING), "model.onnx")
    Path("waiting.py").write_text(WAIT)
    Path("vendor.py").write_text(VENDOR)
    write_program(Path("app.py"), "import waiting; infer(); waiting.wait(with_child=False)")
    os.mkfifo("alive")
    os.mkdir("tmp")
    os.mkdir("out")


def read(pipe):
    assert select.select([pipe], [], [], PATIENCE)[0]
    return os.read(pipe, 1)


def leftovers():
    return [*Path("tmp").rglob("*"), *Path("out").rglob("*")]


@contextmanager
def halfway(*command):
    """The running command. Afterwards, all its processes must end."""
    alive = os.open("alive", os.O_RDONLY | os.O_NONBLOCK)
    environment = os.environ | {"TMPDIR": os.path.abspath("tmp")}
    with subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: [
            signal.signal(number, signal.SIG_DFL) for number in (signal.SIGINT, signal.SIGHUP)
        ],
    ) as process:
        try:
            assert read(alive) == b"!"
            assert any(path.is_file() for path in leftovers())
            yield process
            assert read(alive) == b""
        finally:
            process.kill()
            os.close(alive)


@pytest.mark.parametrize(
    ("number", "status"),
    [(signal.SIGINT, 130), (signal.SIGTERM, -signal.SIGTERM), (signal.SIGHUP, -signal.SIGHUP)],
)
def test_a_stopped_conversion_leaves_nothing(number, status):
    with halfway(*SLIMRT, *CONVERT) as process:
        process.send_signal(number)
        assert process.wait(PATIENCE) == status
        assert not leftovers()
        assert process.stderr.read().endswith("...\nerror: interrupted\n")


@pytest.mark.slow
@pytest.mark.parametrize("command", [CONVERT, BUILD], ids=["convert", "build"])
@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_a_killed_command_is_cleaned_up_after(command, kill):
    with halfway(*SLIMRT, *command) as process:
        kill(process.pid, signal.SIGKILL)
        deadline = time.monotonic() + PATIENCE / 2
        while os.listdir("tmp") + os.listdir("out") and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not leftovers()


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_build_that_is_stopped_after_its_program_leaves_none_of_its_inputs(number):
    write_program(Path("app.py"), "infer()")
    stalled = (
        "import sys, waiting; from slimrt_builder import build, cli\n"
        "build.trace_sources = lambda *_, **__: waiting.wait(with_child=False)\n"
        "sys.exit(cli.main())"
    )
    with halfway(sys.executable, "-c", stalled, *BUILD) as process:
        process.send_signal(number)
        assert process.wait(PATIENCE) != 0
        assert not leftovers()


def test_nohup_still_shields_a_command():
    with halfway("nohup", *SLIMRT, *CONVERT) as process:
        process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE) == -signal.SIGTERM


def test_a_signal_ends_the_workers_of_other_threads():
    program = """
from concurrent.futures import ThreadPoolExecutor
from slimrt_builder.cleanup import scratch_folder
from slimrt_builder.processes import run_python
from slimrt_builder.signals import stop_on_signals

with stop_on_signals(), scratch_folder() as scratch, ThreadPoolExecutor(1) as background:
    (scratch / "feed").touch()
    arguments = "wait", ["-c", "import waiting; waiting.wait(with_child=True)"], ".", {}
    running, queued = (background.submit(run_python, *arguments) for _ in range(2))
    running.result()
"""
    with halfway(sys.executable, "-c", program) as process:
        process.terminate()
        process.wait(PATIENCE)
        assert not leftovers()


def test_a_signal_does_not_split_a_publication(monkeypatch):
    def replace_and_signal(source, target):
        os.replace(source, target)
        signal.raise_signal(signal.SIGTERM)

    output = Output(Path("out"), {})
    output.publish({"a": b"old", "b": b"old"})
    monkeypatch.setattr(Path, "replace", replace_and_signal)
    with pytest.raises(Stopped), stop_on_signals():
        output.publish({"a": b"new", "b": b"new"}, leftovers())
    assert [path.read_bytes() for path in leftovers()] == [b"new", b"new"]


def test_a_process_that_outlives_the_build_leaves_no_inputs():
    os.mkfifo("go")
    late = "import subprocess; infer(); subprocess.Popen([sys.executable, 'late.py'])"
    write_program(Path("app.py"), late)
    write_program(Path("late.py"), "alive = open('alive', 'wb'); open('go').read(); infer()")
    environment = os.environ | {"TMPDIR": str(Path("tmp").absolute())}
    subprocess.run([*SLIMRT, "build", "--target", "any", *BUILD[1:]], env=environment, check=True)
    with open("alive", "rb") as alive:
        Path("go").write_text("")
        alive.read()
    assert not os.listdir("tmp")
