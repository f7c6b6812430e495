"""magika, unmodified, in Pyodide: on a small wheel that the builder traced here, and with no numpy."""

import json
import shutil
import zipfile
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.support.applications import PINS, build_report, environment_with, output_of
from tests.support.environments import CHROMIUM_OFFLINE, require
from tests.support.guests import guest, node_packages
from tests.support.native import needs_native

pytestmark = [pytest.mark.slow, needs_native]

# examples/run_magika.py needs Pillow, of which PyPI has no wheel for Pyodide.
PROGRAM = r"""
import json
from magika import Magika

samples = [
    b"import sys\n\ndef main():\n    for arg in sys.argv[1:]:\n        print(arg)\n",
    b'#include <stdio.h>\nint main(void) {\n    printf("hello\\n");\n    return 0;\n}\n',
    b"<!doctype html><html><head><title>Hi</title></head><body><p>Hi</p></body></html>",
]
results = map(Magika().identify_bytes, samples)
print(json.dumps({str(result.output.label): result.score for result in results}))
"""
PAGE_SCRIPT = """
async ([wheels, program]) => {
  const { loadPyodide } = await import("/pyodide.mjs");
  const pyodide = await loadPyodide(), lines = [];
  await pyodide.loadPackage(wheels.map((name) => `${location.origin}/${name}`));
  pyodide.setStdout({ batched: (line) => lines.push(line) });
  pyodide.runPython(program);
  return lines.join("");
}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("magika")
    (folder / "app.py").write_text(PROGRAM)
    return folder


@pytest.fixture(scope="module")
def python(project):
    return environment_with(project / ".venv", PINS["magika"])


@pytest.fixture(scope="module")
def answer(project, python):
    """That of onnxruntime."""
    scores = json.loads(output_of(python, "app.py", cwd=project))
    assert [*scores] == ["python", "c", "html"]
    return pytest.approx(scores, abs=1e-4)


@pytest.fixture(scope="module")
def wheel(project, python):
    report = build_report("--no-numpy", "--target", "pyodide", "--", python, "app.py", cwd=project)
    return project / report["wheel"]


@pytest.fixture(scope="module")
def wheels(project, wheel):
    """All that pip chooses for magika on Pyodide."""
    pinned = "-c", wheel.with_name("constraints.txt"), "-f", wheel.parent
    return guest("pyodide").download(project / "wheels", *pinned, PINS["magika"])


def test_installed_runtime_is_under_300_kb_and_needs_no_numpy(wheel, wheels):
    with zipfile.ZipFile(wheel) as archive:
        assert sum(member.file_size for member in archive.infolist()) < 300_000
    assert [it.name for it in wheels if it.name.startswith(("onnxruntime", "numpy"))] == [wheel.name]


def test_in_node(project, wheels, answer, tmp_path):
    for wheel in wheels:
        shutil.unpack_archive(wheel, tmp_path, "zip")
    assert json.loads(guest("pyodide").run("app.py", cwd=project, path=[tmp_path]).stdout) == answer


def test_in_chromium(wheels, answer, tmp_path):
    (index := tmp_path / "index.html").write_text("<!doctype html>")
    files = {it.name: it for it in [index, *wheels, *(node_packages() / "node_modules/pyodide").iterdir()]}
    chromium = require(shutil.which("chromium"), "chromium")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium, args=CHROMIUM_OFFLINE).new_page()
        # Every request is answered from these files, and none reaches a network.
        page.route("**", lambda route: route.fulfill(path=files[urlsplit(route.request.url).path[1:]]))
        page.goto("https://app.test/index.html")
        assert json.loads(page.evaluate(PAGE_SCRIPT, [[it.name for it in wheels], PROGRAM])) == answer
