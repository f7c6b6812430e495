"""slimrt as a user installs it: outside the checkout, with nothing but its declared dependencies."""

import subprocess
import sys

import pytest

from tests.support.environments import make_environment
from tests.support.workloads import ROOT

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_demo_works_when_installed(route, tmp_path):
    if route == "wheel":
        # By way of the sdist, so that nothing left in the checkout can slip in.
        subprocess.run([sys.executable, "-m", "build", "--installer=uv", "-o", tmp_path, ROOT], check=True)
    requirement = next(tmp_path.glob("*.whl")) if route == "wheel" else f"git+{ROOT.as_uri()}"
    python = make_environment(tmp_path / "venv", requirement)
    done = subprocess.run([python.with_name("slimrt"), "demo"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Verified" in done.stdout and "onnxruntime" not in done.stdout
    assert len(list((tmp_path / "generated/demo").glob("*.whl"))) == 1
