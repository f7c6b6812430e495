"""A library with a vendored runtime: its one wheel on five platforms, and the ways to package it."""

import json
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from scripts.zoo import zoo
from slimrt_builder import api
from slimrt_builder.cli.demo import DEMO_WORKLOAD
from slimrt_builder.outputs.vendored.packaging import missing_lines
from tests.support.applications import environment_with, output_of
from tests.support.guests import Guest, guest
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.small_vad import VENDORED, vendor_into, wheel_of
from tests.support.wheels import metadata
from tests.support.workloads import load_npz, tolerance, zoo_model

pytestmark = pytest.mark.slow

BARE_PYTHON = Guest((sys.executable, "-S"))
# By sample rate: the samples in a window, and how many of the last one the model sees again.
SIZES = {8000: (256, 32), 16000: (512, 64)}
PROGRAM = """
import json, sys
from small_vad import Detector
with open("audio.json") as file:
    streams = json.load(file)
print(json.dumps({rate: [*map(Detector(int(rate)), windows)] for rate, windows in streams.items()}))
assert "numpy" not in sys.modules
"""
BACK_ENDS = {
    "setuptools": "setuptools.build_meta",
    "hatchling": "hatchling.build",
    "flit_core": "flit_core.buildapi",
    "poetry-core": "poetry.core.masonry.api",
}
PYPROJECT = """
[build-system]
requires = ["{}"]
build-backend = "{}"

[project]
name = "small-vad"
version = "1"
description = "A test"
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "small_vad"
    assert "pyproject.toml" not in vendor_into(folder), "the example lacks a line that the build asks for"
    return folder


@pytest.fixture(scope="module")
def wheel(project):
    return wheel_of(project)


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.unpack_archive(wheel, folder, "zip")
    return folder


@pytest.fixture(scope="module")
def tools(wheel, tmp_path_factory):
    """A Python that has the library installed."""
    return environment_with(tmp_path_factory.mktemp("tools"), wheel, "twine", "pyinstaller", "mypy")


def on_onnxruntime(rate, windows):
    overlap = SIZES[rate][1]
    state, context = np.zeros((2, 1, 128), np.float32), np.zeros(overlap, np.float32)
    for window in windows:
        feed = {"input": np.concatenate([context, window])[None], "state": state, "sr": np.array(rate)}
        speech, state = run_onnxruntime(zoo_model("silero-vad"), feed)
        context = window[-overlap:]
        yield speech.item()


@pytest.fixture(scope="module")
def listening(tmp_path_factory):
    """A folder with a program and its audio, and what the program should print."""
    folder = tmp_path_factory.mktemp("listening")
    voice = zoo.feeds("silero-vad", "other")[0]["input"].ravel()
    streams = {rate: voice[: 4 * window].reshape(4, window) for rate, (window, _) in SIZES.items()}
    (folder / "audio.json").write_text(json.dumps({rate: each.tolist() for rate, each in streams.items()}))
    (folder / "app.py").write_text(PROGRAM)
    margins = tolerance("silero-vad")
    return folder, {
        str(rate): pytest.approx([*on_onnxruntime(rate, windows)], rel=margins["rtol"], abs=margins["atol"])
        for rate, windows in streams.items()
    }


def test_one_small_wheel_with_no_dependency_that_pypi_would_take(wheel, tools):
    assert wheel.name == "small_vad-1.0.0-py3-none-any.whl"
    assert metadata(wheel).get_all("Requires-Dist") is None
    with zipfile.ZipFile(wheel) as archive:
        assert sum(each.file_size for each in archive.infolist() if "/models/" not in each.filename) < 2e6
    assert "PASSED" in output_of(tools, "-m", "twine", "check", "--strict", wheel, cwd=None)


@pytest.mark.parametrize("target", ["host", "linux-arm64", "linux-armv7", "windows-x86_64", "pyodide"])
def test_it_gives_onnxruntimes_answers_installed_and_from_the_zip(target, wheel, site, listening):
    folder, expected = listening
    python = BARE_PYTHON if target == "host" else guest(target)
    # Under qemu a zip would take the host's way, only slower.
    for path in [site] if target.startswith("linux") else [site, wheel]:
        done = python.run("app.py", cwd=folder, path=[path], env={"USERPROFILE": f"Z:{folder}"})
        assert json.loads(done.stdout) == expected


def test_pyinstaller_needs_no_flag_and_takes_one_library(tools, listening, tmp_path, monkeypatch):
    folder, expected = listening
    monkeypatch.setenv("HOME", str(tmp_path))
    output_of(tools, "-m", "PyInstaller", folder / "app.py", cwd=tmp_path)
    assert json.loads(output_of(tmp_path / "dist/app/app", cwd=folder)) == expected
    assert len([*tmp_path.glob("dist/**/*.slimlib")]) == 1


def test_stubs_satisfy_mypy_and_catch_a_mistake(project, tools, tmp_path):
    (tmp_path / "use.py").write_text(
        "from small_vad._runtime import InferenceSession\nInferenceSession('model').run(None)\n"
    )
    command = tools, "-m", "mypy", "--strict", "small_vad", tmp_path / "use.py"
    errors = subprocess.run(command, cwd=project / "src", capture_output=True, text=True).stdout
    assert 'Missing positional argument "input_feed"' in errors and "Found 1 error" in errors, errors


def test_check_passes(project):
    assert api.check(vendor=project / VENDORED).faults == []


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_back_end_ships_all_that_is_loaded(back_end, project, tmp_path):
    shutil.copytree(project / "src/small_vad", tmp_path / "src/small_vad")
    (tmp_path / ".gitignore").write_text("*.so\n*.dll\n*.dylib\nlib/\n")
    (tmp_path / "pyproject.toml").write_text(PYPROJECT.format(back_end, BACK_ENDS[back_end]))
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    folder = tmp_path / VENDORED
    files = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    files = [path for path in files if not path.startswith("slimrt.") and "__pycache__" not in path]
    advice = [each for each in missing_lines(folder, files, []) if "PyInstaller" not in each]
    assert bool(advice) == (back_end == "setuptools")
    with open(tmp_path / "pyproject.toml", "a") as file:
        file.writelines(each.partition("\n")[2] for each in advice)
    with zipfile.ZipFile(wheel_of(tmp_path)) as archive:
        assert {f"small_vad/_runtime/{path}" for path in files} <= {*archive.namelist()}


def test_a_platform_that_it_lacks_is_named(site, listening):
    program = "import os; os.uname = lambda: os.uname_result([''] * 4 + ['riscv64']); import app"
    done = BARE_PYTHON.run("-c", program, cwd=listening[0], path=[site], check=False)
    assert "small_vad._runtime has none for linux-riscv64" in done.stderr.splitlines()[-1]


def test_a_build_that_kept_numpy_runs_on_it_there(tmp_path):
    model, feed = DEMO_WORKLOAD / "model.onnx", DEMO_WORKLOAD / "zero_to_nine.npz"
    api.build(DEMO_WORKLOAD, target="pyodide", vendor=tmp_path / "rt", output=tmp_path / "out")
    program = (
        "import sys, numpy, rt; (logits,) = rt.InferenceSession(sys.argv[1]).run(None, dict(numpy.load("
        "sys.argv[2]))); print(logits.tolist())"
    )
    done = Guest((sys.executable,)).run("-c", program, model, feed, path=[tmp_path])
    assert_same([np.float32(json.loads(done.stdout))], run_onnxruntime(model, load_npz(feed)), atol=1e-4)
    assert "run on numpy" in done.stderr and "has none for linux-" in done.stderr
