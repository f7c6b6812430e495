"""After the command that a build ends with, the wheel survives the loss of the environment."""

import json
import platform
import shutil
import sys

import pytest

from tests.support.applications import (
    EXAMPLES,
    PINS,
    build_report,
    environment_with,
    expected,
    installed,
    output_of,
    typed,
)
from tests.support.environments import find_python, require
from tests.support.native import needs_native

pytestmark = [pytest.mark.slow, needs_native]

PROGRAM = EXAMPLES / "run_magika.py"
# On Python 3.10 magika rejects the onnxruntime that it gets on 3.11, and a lock file must serve both.
PYPROJECT = f"""
[project]
name = "app"
version = "1"
requires-python = ">=3.10"
dependencies = ["{PINS["magika"]}", "pillow"]
"""


def install_and_sync_afresh(report, project, sync, *tools):
    """Return the new environment's packages."""
    typed(report["install"], project, *tools)
    shutil.rmtree(project / ".venv")
    typed(sync, project, *tools)
    python = project / ".venv/bin/python"
    packages = installed(python)
    assert packages["onnxruntime"] == report["wheel"].split("-")[1]
    assert json.loads(output_of(python, PROGRAM, cwd=project)) == expected("magika")
    return packages


def test_uv(tmp_path):
    require(platform.machine() == "x86_64" and sys.platform == "linux", "x86-64 Linux")
    (tmp_path / "pyproject.toml").write_text(PYPROJECT)
    sync = f"uv sync --locked --python {sys.executable}"
    typed(f"uv sync --python {sys.executable}", tmp_path)
    report = build_report("--no-numpy", "--", tmp_path / ".venv/bin/python", PROGRAM, cwd=tmp_path)
    assert report["install"].startswith("uv add ./dist/onnxruntime-")
    assert "numpy" not in install_and_sync_afresh(report, tmp_path, sync)

    # The next build deletes the wheel that the project names, and offers a choice of two.
    pyproject = tmp_path / "pyproject.toml"
    pyproject.write_text(pyproject.read_text().replace(">=3.10", ">=3.11"))
    targets = "--target", "musl-x86_64,linux-x86_64"
    report = build_report("--no-numpy", *targets, "--", tmp_path / ".venv/bin/python", PROGRAM, cwd=tmp_path)
    assert "numpy" not in install_and_sync_afresh(report, tmp_path, sync)
    assert "manylinux" in next(tmp_path.glob(".venv/lib/*/*/onnxruntime-*/WHEEL")).read_text()

    # The deploying page's recipe for Alpine. Its libraries call no C library, so this Python can load them.
    typed(
        "pip install -c dist/constraints.txt -f dist --target alpine --only-binary=:all: "
        f"--platform musllinux_1_1_x86_64 {PINS['magika']}",
        tmp_path,
    )
    assert "musllinux" in next(tmp_path.glob("alpine/onnxruntime-*/WHEEL")).read_text()
    program = (
        "import magika; print(magika.Magika().identify_bytes(b'<html><body>Hi</body></html>').output.label)"
    )
    assert output_of(sys.executable, "-Sc", program, cwd=tmp_path / "alpine") == "html\n"


def test_poetry(tmp_path):
    tools = environment_with(tmp_path / "poetry", "poetry").parent
    project = tmp_path / "project"
    python = environment_with(project / ".venv", "pip")
    (project / "pyproject.toml").write_text(f"{PYPROJECT}\n[tool.poetry]\npackage-mode = false\n")
    (project / "poetry.toml").write_text("[virtualenvs]\nin-project = true\n")
    typed("poetry install", project, tools)
    report = build_report("--no-numpy", "--", python, PROGRAM, cwd=project)
    assert report["install"].startswith("poetry add ./dist/onnxruntime-")
    assert "numpy" not in install_and_sync_afresh(report, project, "poetry sync", tools)

    report = build_report("dist/slimrt.lock", "--keep", "format/slim", cwd=project)
    assert "numpy" not in install_and_sync_afresh(report, project, "poetry sync", tools)


def test_pip_on_another_python_whose_onnxruntime_is_older(tmp_path):
    old = find_python("3.10")
    python = environment_with(tmp_path / ".venv", PINS["magika"], "pillow", "pip", python=old)
    real = installed(python)["onnxruntime"]
    report = build_report("--no-numpy", "--", python, PROGRAM, cwd=tmp_path)
    assert report["wheel_version"] == real != "1.32.0"
    assert report["install"] == "./.venv/bin/python -m pip install -c dist/constraints.txt -f dist magika"
    (tmp_path / "requirements.txt").write_text(
        f"-c dist/constraints.txt\n-f dist\n{PINS['magika']}\npillow\n"
    )
    sync = f"{old} -m venv .venv && .venv/bin/pip install -r requirements.txt"
    assert "numpy" not in (packages := install_and_sync_afresh(report, tmp_path, sync))

    # The builder's numpy is no use to this Python.
    again = build_report("--no-numpy", "--", python, PROGRAM, cwd=tmp_path)
    assert again["wheel"] == report["wheel"] and installed(python) == packages
