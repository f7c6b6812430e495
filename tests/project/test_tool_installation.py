"""The README's way to install: the builder as a tool, and the wheel in another environment."""

import shutil
import subprocess
import sys

import pytest

from slimrt_builder.cli.demo import DEMO_WORKLOAD
from tests.support.environments import make_environment, uv
from tests.support.workloads import ROOT

APP = """
import numpy as np
import slimrt

(logits,) = slimrt.InferenceSession("model.onnx").run(None, dict(np.load("zero_to_nine.npz")))
print(logits.argmax(1))
"""


@pytest.mark.slow
def test_a_tool_traces_another_environment_and_outlives_installing_the_wheel(tmp_path, monkeypatch):
    def output(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    monkeypatch.setenv("UV_TOOL_DIR", str(tmp_path / "tools"))
    monkeypatch.setenv("UV_TOOL_BIN_DIR", str(tmp_path / "bin"))
    uv("tool", "install", "--python", sys.executable, f"git+{ROOT.as_uri()}")
    builder, python = tmp_path / "bin/slimrt", make_environment(tmp_path / "app", "numpy")
    shutil.copytree(DEMO_WORKLOAD, tmp_path, dirs_exist_ok=True)

    traced = output(builder, "build", "--target", "any", "-o", "dist", "--", python, "-c", APP)
    uv("pip", "install", "--python", python, *tmp_path.glob("dist/*.whl"))
    assert traced.startswith(output(python, "-c", APP))
    output(builder, "check", "model.onnx", "--wheel", "dist")
