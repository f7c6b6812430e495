"""The unmodified applications of examples/, each on its own wheel, with the real onnxruntime absent."""

import json
import re
import subprocess
from functools import cache

import pytest

from tests.support.environments import make_environment, uv
from tests.support.programs import run_slimrt
from tests.support.workloads import ROOT

pytestmark = pytest.mark.slow

EXAMPLES = ROOT / "examples"
# Each application, with two units in the last digit that it prints.
MARGINS = {
    "magika": 0.02,
    "rapidocr_onnxruntime": 0.02,
    "piper": 0.002,
    "faster_whisper_vad": 0,
    "fastembed": 0.002,
}
NO_PACKAGE = re.compile("Failed to (fetch|download)|No solution found")
NO_MODEL = re.compile(r"^huggingface_hub\.errors\.\w+:.*", re.MULTILINE)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """One environment for all the applications, without onnxruntime."""
    try:
        python = make_environment(
            tmp_path_factory.mktemp("venv"), "-r", EXAMPLES / "requirements.txt", "pip", "pyinstaller"
        )
    except AssertionError as error:
        if NO_PACKAGE.search(str(error)):
            pytest.skip(f"cannot fetch the applications: {error}")
        raise
    uv("pip", "uninstall", "--python", python, "onnxruntime")
    return python


@pytest.fixture(scope="module")
def install_wheel_for(python, tmp_path_factory):
    @cache
    def build(name):
        folder = tmp_path_factory.mktemp(name)
        done = run_slimrt("build", "-o", "out", "--", python, EXAMPLES / f"run_{name}.py", cwd=folder)
        if done.returncode and (cause := NO_MODEL.search(done.stderr)):
            pytest.skip(f"cannot fetch the model of {name}: {cause[0]}")
        assert done.returncode == 0 and "Verified" in done.stdout, done.stderr
        (wheel,) = (folder / "out").glob("onnxruntime-1.32.0+slimrt.*.whl")
        return wheel

    return lambda name: uv("pip", "install", "--python", python, build(name))


def output_of(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def expected(name):
    """The answer on onnxruntime. Strings and whole numbers must be equal."""
    return json.loads(
        (EXAMPLES / "expected" / f"{name}.json").read_text(),
        parse_float=lambda text: pytest.approx(float(text), abs=MARGINS[name] + 1e-9),
    )


@pytest.mark.parametrize("name", MARGINS)
def test_application_gives_its_answer_on_its_wheel(python, install_wheel_for, tmp_path, name):
    install_wheel_for(name)
    assert json.loads(output_of(python, EXAMPLES / f"run_{name}.py", cwd=tmp_path)) == expected(name)
    assert "No broken requirements" in output_of(python, "-m", "pip", "check", cwd=tmp_path)


def test_frozen_application_gives_its_answer(python, install_wheel_for, tmp_path):
    install_wheel_for("magika")
    output_of(python, "-m", "PyInstaller", "--collect-data=magika", EXAMPLES / "run_magika.py", cwd=tmp_path)
    frozen = tmp_path / "dist" / "run_magika"
    assert json.loads(output_of(frozen / "run_magika", cwd=tmp_path)) == expected("magika")
    assert not list(frozen.rglob("*onnxruntime*.so*"))
