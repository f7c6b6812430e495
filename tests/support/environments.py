"""Scratch virtual environments."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.workloads import ROOT

CHROMIUM_OFFLINE = [
    "--no-first-run",
    *(
        f"--disable-{feature}"
        for feature in ("gpu", "quic", "background-networking", "component-update", "sync")
    ),
]


def require(found, what):
    """Skip on a machine that lacks a tool. CI installs them all, so there it is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {what}")
    return found


def find_python(version):
    """An interpreter that .ci/run installed, one of pyenv's, or one that uv can find."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    known = [
        *ROOT.glob(f".venv/pythons/{version}/bin/python"),
        *pyenv.glob(f"versions/{version}.*/bin/python"),
    ]
    if known:
        return known[0]
    search = subprocess.run(
        [sys.executable, "-m", "uv", "python", "find", version], capture_output=True, text=True
    )
    return require(search.stdout.strip(), f"Python {version}")


def uv(*arguments):
    done = subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def make_environment(folder, *requirements, python=sys.executable):
    """The new environment's interpreter."""
    uv("venv", "--no-project", "--python", python, folder)
    interpreter = folder / "bin" / "python"
    uv("pip", "install", "--python", interpreter, *requirements)
    return interpreter
