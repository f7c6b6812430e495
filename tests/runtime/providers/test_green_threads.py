"""Programs in which gevent or eventlet has turned threads into greenlets."""

import subprocess
import sys
import zipfile

import numpy as np
import onnx
import pytest

from tests.support.native import needs_native
from tests.support.unrolled import matrix_power
from tests.support.wheels import build

pytestmark = needs_native

PATCHES = {
    "gevent": "from gevent import monkey; monkey.patch_all()",
    "eventlet": "import eventlet; eventlet.monkey_patch()",
}
LOAD = """
import sys
sys.path[:0] = sys.argv[2:]
import numpy as np
import slimrt
assert slimrt.__file__.startswith(tuple(sys.argv[2:]) or "")
options = slimrt.SessionOptions()
options.intra_op_num_threads = 2
session = slimrt.InferenceSession(sys.argv[1], options, ["NativeExecutionProvider"])
x = np.eye(200, dtype=np.float32)
"""
RUN = "assert (session.run(None, {'x': x})[0] == x).all()"
USE = f"""
import threading, time
from queue import Queue

def run_and_sleep():
    for _ in range(2):
        {RUN}
        time.sleep(0.01)
    results.put("done")

results = Queue()
for _ in range(2):
    threading.Thread(target=run_and_sleep).start()
assert [results.get(), results.get()] == ["done", "done"]

def callback(outputs, user_data, error):
    results.put(error or (outputs[0] == x).all())

session.run_async(None, {{"x": x}}, callback, None)
assert results.get() is np.True_

run_options = slimrt.RunOptions()
session.run_async(None, {{"x": np.eye(2000, dtype=np.float32)}}, callback, None, run_options)
time.sleep(0.05)
run_options.terminate = True
assert "terminate" in results.get()
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("power") / "model.onnx"
    onnx.save(matrix_power(30), path)
    return path


def assert_finishes(lines, *arguments):
    command = [sys.executable, "-c", "\n".join(lines), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("library", PATCHES)
@pytest.mark.parametrize("position", [0, 1, 2], ids=["before import", "after loading", "after a run"])
def test_sessions_work_whenever_the_patch_comes(model, library, position):
    lines = [LOAD, RUN, USE]
    lines.insert(position, PATCHES[library])
    assert_finishes(lines, model)


@pytest.mark.slow
def test_a_wheel_works(model, tmp_path):
    np.savez(model.with_name("feed.npz"), x=np.eye(200, dtype=np.float32))
    wheel = build(tmp_path / "build", model.parent, "--target", "host")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    for patch in PATCHES.values():
        assert_finishes([patch, LOAD, USE], model, tmp_path / "site")
