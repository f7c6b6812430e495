"""CPython without the GIL."""

import shutil
import subprocess

import pytest

from slimrt_builder.cli.demo import DEMO_WORKLOAD
from tests.support.environments import require
from tests.support.native import needs_native
from tests.support.wheels import build

pytestmark = [pytest.mark.slow, needs_native]

# Threads share a session, meet new shapes at once, and so plan, evict plans and call in helpers side by side.
PROGRAM = """
import sys
from concurrent.futures import ThreadPoolExecutor
sys.path.insert(0, sys.argv[1])
import numpy as np, slimrt
assert "NativeExecutionProvider" in slimrt.get_available_providers()
images = np.tile(np.load(sys.argv[3])["image"], (8, 1, 1, 1))
options = slimrt.SessionOptions()
options.intra_op_num_threads = 2
def answers(session):
    session.disable_fallback()
    return [session.run(None, {"image": images[:count]})[0].tobytes() for count in range(1, len(images))]
shared = slimrt.InferenceSession(sys.argv[2], options)
expected = answers(slimrt.InferenceSession(sys.argv[2]))
with ThreadPoolExecutor(4) as pool:
    assert [*pool.map(answers, [shared] * 8)] == [expected] * 8
assert not sys._is_gil_enabled()
"""


def test_native_bundle_runs_on_threads_with_no_gil(tmp_path):
    micromamba = require(shutil.which("micromamba"), "micromamba")
    wanted = "-c", "conda-forge", "python-freethreading=3.14"
    subprocess.run([micromamba, "create", "-q", "-y", "-p", tmp_path / "python", *wanted], check=True)
    build(tmp_path / "out", DEMO_WORKLOAD, "--target", "host", "--bundle-python", "3.14t")
    arguments = tmp_path / "out/bundle", DEMO_WORKLOAD / "model.onnx", DEMO_WORKLOAD / "zero_to_nine.npz"
    python = tmp_path / "python/bin/python"
    subprocess.run([python, "-I", "-W", "error", "-c", PROGRAM, *arguments], check=True)
