"""The unmodified applications of examples/, each on its own wheel, with the real onnxruntime absent."""

import json
import re
from functools import cache

import pytest

from tests.support.applications import EXAMPLES, MARGINS, environment_with, expected, output_of
from tests.support.environments import uv
from tests.support.programs import run_slimrt

pytestmark = pytest.mark.slow

NO_MODEL = re.compile(r"^huggingface_hub\.errors\.\w+:.*", re.MULTILINE)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """One environment for all the applications, without onnxruntime."""
    python = environment_with(
        tmp_path_factory.mktemp("venv"), "-r", EXAMPLES / "requirements.txt", "pip", "pyinstaller"
    )
    uv("pip", "uninstall", "--python", python, "onnxruntime")
    return python


@pytest.fixture(scope="module")
def install_wheel_for(python, tmp_path_factory):
    @cache
    def build(name, *flags):
        folder = tmp_path_factory.mktemp(name)
        done = run_slimrt("build", *flags, "-o", "out", "--", python, EXAMPLES / f"run_{name}.py", cwd=folder)
        if done.returncode and (cause := NO_MODEL.search(done.stderr)):
            pytest.skip(f"cannot fetch the model of {name}: {cause[0]}")
        assert done.returncode == 0 and "Verified" in done.stdout, done.stderr
        (wheel,) = (folder / "out").glob("onnxruntime-1.32.0+slimrt.*.whl")
        return wheel

    return lambda *arguments: uv("pip", "install", "--python", python, build(*arguments))


@pytest.mark.parametrize("name", sorted(MARGINS.keys() - {"markitdown"}))  # test_no_numpy.py has that
def test_application_gives_its_answer_on_its_wheel(python, install_wheel_for, tmp_path, name):
    install_wheel_for(name, "--no-numpy")
    assert json.loads(output_of(python, EXAMPLES / f"run_{name}.py", cwd=tmp_path)) == expected(name)
    assert "No broken requirements" in output_of(python, "-m", "pip", "check", cwd=tmp_path)


def test_frozen_application_gives_its_answer(python, install_wheel_for, tmp_path):
    install_wheel_for("magika")
    output_of(python, "-m", "PyInstaller", "--collect-data=magika", EXAMPLES / "run_magika.py", cwd=tmp_path)
    frozen = tmp_path / "dist" / "run_magika"
    assert json.loads(output_of(frozen / "run_magika", cwd=tmp_path)) == expected("magika")
    assert not list(frozen.rglob("*onnxruntime*.so*"))
