"""What a build learns from the packages beside a traced program."""

import json
import sys
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import onnx
import pytest

from slimrt_builder.lock import Lock
from slimrt_builder.report.footprint import Footprint, measure_footprint
from slimrt_builder.sources.environment import Environment, traced_environment
from slimrt_builder.sources.launcher import traced_command
from tests.support.models import parse
from tests.support.wheels import slimrt


def install(site, name, version="1", *requires, size=0):
    info = site / f"{name}-{version}.dist-info"
    info.mkdir()
    lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {line}" for line in requires)]
    (info / "METADATA").write_text("\n".join(lines))
    (info / "RECORD").write_text(f"{name}.bin,,\n")
    (site / f"{name}.bin").write_bytes(bytes(size))


def environment_at(site, python="3.10.4", **facts):
    packages = {package.name: package for package in metadata.distributions(path=[str(site)])}
    return Environment(Path("python"), python, packages, **facts)


@pytest.mark.parametrize(
    ("installed", "requires", "version"),
    [
        (None, [], "1.32.0"),
        ("1.19.2", [">=1.20"], "1.19.2"),
        ("1.19.2+slimrt.h1", [], "1.19.2"),
        ("1.32.0+slimrt.h1", ["<1.24"], "1.23.0"),
        (None, [">=1.17", "<1.24.1; python_version == '3.10'", "<1.20; python_version < '3.10'"], "1.24.0"),
        (None, ["==1.18.1"], "1.18.1"),
        (None, ["~=1.16.3"], "1.16.4"),
        (None, [">1.40"], "1.40.1"),
        (None, ["<1.5; extra == 'old'", "(not a version)"], "1.32.0"),
        (None, ["<1.5; python_version ~= '3'", "<1.5; os_name == '' and platform_release > '20'"], "1.32.0"),
    ],
)
def test_version_is_the_installed_one_or_one_that_is_accepted(tmp_path, installed, requires, version):
    install(tmp_path, "app", "1", *(f"ONNXRuntime{line}" for line in requires))
    if installed:
        install(tmp_path, "onnxruntime", installed)
    assert environment_at(tmp_path).suitable_version("onnxruntime") == version


@pytest.mark.parametrize(
    ("imports_numpy", "footprint"),
    [(False, Footprint(11110, 1011, ["numpy"])), (True, Footprint(11110, 1111, []))],
)
def test_only_what_nothing_else_needs_goes_with_onnxruntime(tmp_path, imports_numpy, footprint):
    install(tmp_path, "app", "1", "onnxruntime", "protobuf", size=1000)
    install(tmp_path, "onnxruntime", "1", "numpy", "protobuf", size=10000)
    install(tmp_path, "numpy", size=100)
    install(tmp_path, "protobuf", size=10)
    install(tmp_path, "pip", size=7)
    with zipfile.ZipFile(tmp_path / "slim.whl", "w") as wheel:
        wheel.writestr("one", b"1")
    lock = Lock(frozenset({"format/slim"}), "onnxruntime", "host", no_numpy=True)
    environment = environment_at(tmp_path, imports_numpy=imports_numpy)
    assert measure_footprint(environment, lock, tmp_path / "slim.whl") == footprint
    assert environment.applications("onnxruntime") == ["app"]
    assert environment.gets_numpy_only_with("onnxruntime") == imports_numpy


def test_a_local_project_is_never_asked_of_an_index(tmp_path):
    for name in "published", "mine":
        install(tmp_path, name, "1", "onnxruntime")
    install(tmp_path, "onnxruntime")
    (tmp_path / "mine-1.dist-info/direct_url.json").write_text('{"url": "file:///mine", "dir_info": {}}')
    assert environment_at(tmp_path).applications("onnxruntime") == ["published"]


@pytest.mark.parametrize(
    ("start", "imports_numpy"),
    [
        ("def feed(): return [1.0, 2.0]", False),
        ("import numpy\ndef feed(): return [1.0, 2.0]", True),
        ("from numpy import argmax\ndef feed(): return [1.0, 2.0]", True),
        ("def feed(): import numpy; return numpy.float32([1, 2])", True),
    ],
)
def test_a_program_is_seen_to_use_numpy_however_it_imports_it(tmp_path, start, imports_numpy):
    model = parse("g (float[2] x) => (float[2] y) { y = Relu(x) }").SerializeToString()
    run = f"import onnxruntime; outputs, = onnxruntime.InferenceSession({model!r}).run(None, dict(x=feed()))"
    with traced_command([sys.executable, "-c", f"{start}\n{run}"]) as folder:
        assert traced_environment(folder.glob("*.csv")).imports_numpy == imports_numpy


def test_program_with_a_slim_wheel_and_no_numpy_is_traced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    venv.create("env", symlinks=True)
    (site,) = Path("env").glob("lib/*/site-packages")
    install(site, "onnxruntime", "1.21.0+slimrt.h1", size=5000)
    before = sorted(site.rglob("*"))
    onnx.save(parse("g (float[2] x) => (float[2] y) { y = Relu(x) }"), "model.onnx")
    program = (
        "import importlib.util; assert not importlib.util.find_spec('numpy')\n"
        "import onnxruntime; assert onnxruntime.__version__ == '1.21.0'\n"
        "onnxruntime.InferenceSession('model.onnx').run(None, {'x': [1.0, 2.0]})"
    )
    result = slimrt("build", "--json", "--", "env/bin/python", "-c", program)
    assert result.status == 0, result.err
    report = json.loads(result.out)
    assert report["wheel_version"] == "1.21.0" and report["environment"]["before_bytes"] == 5000
    assert sorted(site.rglob("*")) == before
    for record in "trace.csv", "slimrt.lock":
        text = Path("generated", record).read_text()
        assert str(tmp_path) not in text and sys.prefix not in text
    page = Path("generated/report.html").read_text(encoding="utf-8")
    assert page.index("environment goes from") < page.index("constraints.txt") < page.index("Verified")
