"""Scratch virtual environments."""

import subprocess
import sys


def uv(*arguments):
    done = subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def make_environment(folder, *requirements, python=sys.executable):
    """The new environment's interpreter."""
    uv("venv", "--no-project", "--python", python, folder)
    interpreter = folder / "bin" / "python"
    uv("pip", "install", "--python", interpreter, *requirements)
    return interpreter
