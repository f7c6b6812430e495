"""The real applications of examples/, in environments of their own."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.environments import make_environment
from tests.support.programs import run_slimrt
from tests.support.workloads import ROOT

EXAMPLES = ROOT / "examples"
# Each application, with two units in the last digit that it prints.
MARGINS = {
    "magika": 0.02,
    "markitdown": 0,
    "rapidocr_onnxruntime": 0.02,
    "piper": 0.002,
    "faster_whisper_vad": 0,
    "fastembed": 0.002,
}
PINS = {line.partition("==")[0]: line for line in (EXAMPLES / "requirements.txt").read_text().split()}
NO_PACKAGE = re.compile("Failed to (fetch|download)|No solution found")
# With these, an installer would act on the tests' own environment.
_ACTIVE = "VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT"


def environment_with(folder, *requirements, python=sys.executable):
    try:
        return make_environment(folder, *requirements, python=python)
    except AssertionError as error:
        if NO_PACKAGE.search(str(error)):
            pytest.skip(f"cannot fetch the applications: {error}")
        raise


def output_of(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def typed(line, cwd, *tools):
    """What a line prints in a shell that finds these folders' commands first, and then uv."""
    path = os.pathsep.join(map(str, [*tools, Path(sys.executable).parent, os.environ["PATH"]]))
    variables = {name: value for name, value in os.environ.items() if name not in _ACTIVE} | {"PATH": path}
    done = subprocess.run(line, shell=True, cwd=cwd, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


def build_report(*arguments, cwd):
    done = run_slimrt("build", "--json", "-o", "dist", *arguments, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def installed(python):
    """Each package's version."""
    program = "import importlib.metadata as m; print(*(f'{d.name}=={d.version}' for d in m.distributions()))"
    return dict(pin.lower().split("==") for pin in output_of(python, "-Ic", program, cwd=None).split())


def expected(name):
    """The answer on onnxruntime. Strings and whole numbers must be equal."""
    return json.loads(
        (EXAMPLES / "expected" / f"{name}.json").read_text(),
        parse_float=lambda text: pytest.approx(float(text), abs=MARGINS[name] + 1e-9),
    )
