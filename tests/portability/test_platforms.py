"""A pure wheel of every kernel, on other Pythons and numpys and on Pyodide: node tests and real models."""

import os
import subprocess
import sys
import zipfile
from functools import partial

import pytest

from slimrt.engine.schema import requirements
from slimrt.formats.detection import read_model
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.lock import Lock
from tests.portability.cases import assert_cases_pass, from_edge_cases, from_node_tests, from_zoo
from tests.support.environments import find_python, make_environment
from tests.support.guests import guest
from tests.support.wheels import build

pytestmark = pytest.mark.slow

MODELS = ("magika", "silero-vad", "ppocr-cls", "ppocr-cls-qdq", "ppocr-cls-fp16", "wine-forest")
NEEDS_ONLY_NUMPY = frozenset(
    it.id for it in full_catalogue().values() if not it.requires and it.kind not in ("provider", "native")
)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("portable")
    (folder / "all.lock").write_text(Lock(NEEDS_ONLY_NUMPY).to_toml())
    return build(folder, folder / "all.lock", "--target", "any")


@pytest.fixture(scope="module")
def models():
    return from_zoo(*MODELS)


@pytest.fixture(scope="module")
def cases(models):
    node_tests = {
        name: case
        for name, case in from_node_tests().items()
        if requirements(read_model(case.model))[0] <= NEEDS_ONLY_NUMPY
    }
    return node_tests | from_edge_cases() | models


def python_of(*command, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return lambda *arguments, cwd: subprocess.run(
        [*command, *arguments], cwd=cwd, env=environment, check=True
    )


@pytest.mark.parametrize(
    ("python", "numpy"), [("3.10", "numpy==1.24.*"), ("3.12", "numpy==1.26.*"), ("3.13", "numpy")]
)
def test_other_python_and_numpy(python, numpy, wheel, cases, tmp_path):
    interpreter = make_environment(tmp_path / "venv", wheel, numpy, python=find_python(python))
    facts = assert_cases_pass(cases, tmp_path, python_of(interpreter))
    assert facts["python"].startswith(f"{python}.")
    assert facts["numpy"].startswith(numpy.removeprefix("numpy").strip("=*"))


def test_from_a_zip(wheel, models, tmp_path):
    facts = assert_cases_pass(models, tmp_path, python_of(sys.executable, PYTHONPATH=wheel))
    assert facts["slimrt"].startswith(str(wheel))


def test_from_a_read_only_folder(wheel, models, tmp_path):
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    for path in (site, *site.rglob("*")):
        path.chmod(0o555)
    # Permissions bind root only once it has given up its right to override them.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert subprocess.run([*unprivileged, "touch", site / "probe"], capture_output=True).returncode
    python = python_of(*unprivileged, sys.executable, PYTHONPATH=site, HOME=site, TMPDIR=site)
    assert assert_cases_pass(models, tmp_path, python)["slimrt"].startswith(str(site))


def test_under_pyodide(wheel, cases, tmp_path):
    site = guest("pyodide").install(tmp_path / "site", wheel)
    assert assert_cases_pass(cases, tmp_path, partial(guest("pyodide").run, path=[site]))["bits"] == 32
