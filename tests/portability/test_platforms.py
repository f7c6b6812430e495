"""A pure wheel of every kernel, on other Pythons and numpys and on Pyodide: node tests and real models."""

import os
import pickle
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from scripts.zoo import zoo
from slimrt.binding import requirements
from slimrt.loading import read_model
from slimrt_builder.catalogue import full_catalogue
from slimrt_builder.lock import Lock
from tests.portability import guest
from tests.runtime.test_node_cases import EXCEPTIONS
from tests.support.environments import find_python, make_environment, require
from tests.support.node_cases import node_cases
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.wheels import build
from tests.support.workloads import EDGE_CASES, edge_case_runs, tolerance, zoo_model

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
def cases():
    """By name: a model, a feed, and a check of its outputs."""
    found = {
        # The transforms' expected values hold numpy 2's float32 rounding; numpy 1 computes in float64.
        name: (case.model, case.feed, (case._replace(atol=1e-5) if "dft" in name else case).check)
        for name, case in node_cases().items()
        if name not in EXCEPTIONS and requirements(read_model(case.model))[0] <= NEEDS_ONLY_NUMPY
    }
    for name in MODELS:
        model, feed = zoo_model(name).read_bytes(), zoo.feeds(name, "other")[1]
        found[name] = model, feed, comparing_with(run_onnxruntime(model, feed), **tolerance(name))
    for folder in EDGE_CASES:
        model = f"edge_cases/{folder.name}/model.onnx"
        names = [port.name for port in read_model(str(folder / "model.onnx")).graph.output_ports]
        for index, (feed, expected) in enumerate(edge_case_runs(folder)):
            found[f"{folder.name} {index}"] = model, feed, comparing_with([expected[name] for name in names])
    return found


def comparing_with(expected, **tolerances):
    return lambda outputs: assert_same(outputs, expected, **tolerances)


@pytest.fixture
def run_cases(cases, tmp_path):
    """Runs a command that leaves the guest's results, checks them, and returns the facts of where it ran."""

    def run(command, names=tuple(cases), **options):
        plain = {name: (cases[name][0], guest.flatten(cases[name][1])) for name in names}
        (tmp_path / "cases").write_bytes(pickle.dumps(plain, protocol=4))
        shutil.copy(guest.__file__, tmp_path)
        shutil.copytree(EDGE_CASES[0].parent, tmp_path / "edge_cases")
        subprocess.run(command, cwd=tmp_path, check=True, **options)
        facts, results = pickle.loads((tmp_path / "results").read_bytes())
        wrong = {}
        for name in names:
            try:
                assert not isinstance(results[name], str), results[name]
                cases[name][2](guest.restore(results[name]))
            except AssertionError as error:
                wrong[name] = str(error)[:300]
        assert wrong == {}
        return facts

    return run


GUEST = ["guest.py", "cases", "results"]


@pytest.mark.parametrize(
    ("python", "numpy"), [("3.10", "numpy==1.24.*"), ("3.12", "numpy==1.26.*"), ("3.13", "numpy")]
)
def test_other_python_and_numpy(python, numpy, wheel, run_cases, tmp_path):
    facts = run_cases([make_environment(tmp_path / "venv", wheel, numpy, python=find_python(python)), *GUEST])
    assert facts["python"].startswith(f"{python}.")
    assert facts["numpy"].startswith(numpy.removeprefix("numpy").strip("=*"))


def test_from_a_zip(wheel, run_cases):
    facts = run_cases([sys.executable, *GUEST], MODELS, env=os.environ | {"PYTHONPATH": str(wheel)})
    assert facts["slimrt"].startswith(str(wheel))


def test_from_a_read_only_folder(wheel, run_cases, tmp_path):
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    for path in (site, *site.rglob("*")):
        path.chmod(0o555)
    # Permissions bind root only once it has given up its right to override them.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert subprocess.run([*unprivileged, "touch", site / "probe"], capture_output=True).returncode
    environment = os.environ | {"PYTHONPATH": str(site), "HOME": str(site), "TMPDIR": str(site)}
    facts = run_cases([*unprivileged, sys.executable, *GUEST], MODELS, env=environment)
    assert facts["slimrt"].startswith(str(site))


def test_under_pyodide(wheel, run_cases, tmp_path):
    require(shutil.which("npm"), "Node.js and npm")
    subprocess.run(["npm", "install", "--silent", "--prefix", tmp_path, "pyodide@314"], check=True)
    platform = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "--only-binary=:all:"]
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "-q", *platform, "-d", tmp_path, "numpy"], check=True
    )
    shutil.copy(wheel, tmp_path)
    assert run_cases(["node", Path(__file__).with_name("pyodide.mjs"), tmp_path])["index bits"] == 32
