"""slimrt build --bundle, from the command line to a program that runs on the result."""

import contextlib
import csv
import json
import os
import shutil
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import numpy as np
import onnx
import pytest
from packaging.tags import sys_tags

from slimrt_builder.console import format_bytes
from slimrt_builder.errors import BuildError
from slimrt_builder.lock import read_lock
from slimrt_builder.outputs.bundle.packages import from_installation
from slimrt_builder.outputs.distributions import installed_bytes
from slimrt_builder.outputs.folder import Output
from tests.support.bundles import LIKE_HERE, contents, run_in, write_wheel
from tests.support.models import parse
from tests.support.programs import BRANCHING, write_program
from tests.support.wheels import build, slimrt


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    onnx.save(parse(BRANCHING), folder / "model.onnx")
    write_program(folder / "app.py", "print(infer(), np.fft.fft([1, 1]).real.tolist())")
    return folder


@pytest.fixture(scope="module")
def report(project):
    with contextlib.chdir(project):
        flags = "--bundle-numpy", "traced", "--bundle-platform", LIKE_HERE, "--json", "-o", "out"
        result = slimrt("build", *flags, "--", sys.executable, "app.py")
    assert result.status == 0, result.err
    return json.loads(result.out)


@pytest.fixture
def out(project, report):
    return project / "out"


def test_the_program_runs_on_the_bundle_alone(project, out, report):
    assert run_in(out / "bundle", (project / "app.py").read_text(), project) == "[0.0, 2.0] [2.0, 0.0]"
    assert report["bundle"]["verified"]
    assert len([*out.rglob("*.whl")]) == 1


def test_the_metadata_is_kept_and_lists_what_is_there(out):
    found = {
        distribution.name: distribution for distribution in metadata.distributions(path=[str(out / "bundle")])
    }
    assert found.keys() == {"onnxruntime", "numpy"}
    listed = {path.as_posix() for distribution in found.values() for path in distribution.files}
    assert listed | {"slimrt-bundle.txt"} == contents(out / "bundle").keys()


def test_every_licence_notice_is_kept(out):
    notices = [file for file in metadata.files("numpy") if "LICENSE" in file.name]
    assert notices
    for notice in notices:
        assert (out / "bundle" / notice).read_bytes() == notice.read_binary()


@pytest.mark.parametrize(
    "statement", ["np.random.rand()", "from numpy.random.mtrand import rand", "from numpy import random"]
)
def test_a_removed_module_says_why_and_how_to_get_it_back(out, statement):
    program = f"import numpy as np\ntry: {statement}\nexcept ImportError as error: print(error)"
    message = run_in(out / "bundle", program)
    assert "the traced program did not import it" in message
    assert "--numpy-module random" in message


def test_the_zip_is_the_folder_as_a_lambda_layer(out):
    with zipfile.ZipFile(out / "bundle.zip") as archive:
        layer = {name: archive.read(name) for name in archive.namelist()}
    assert layer == {f"python/{path}": content for path, content in contents(out / "bundle").items()}


def test_the_closure_is_the_bundles(out, report):
    total = sum(map(len, contents(out / "bundle").values()))
    rows = {row["build"]: row for row in csv.DictReader((out / "sizes.csv").read_text().splitlines())}
    assert report["closure_bytes"] == int(rows["slim"]["closure_bytes"]) == total
    assert format_bytes(total) in (out / "report.html").read_text(encoding="utf-8")


def test_the_lock_records_numpy_and_what_the_program_imported(out):
    recipe = read_lock(out / "slimrt.lock").bundle
    assert (recipe.numpy, recipe.numpy_version) == ("traced", np.__version__)
    assert "fft" in recipe.numpy_modules
    assert "random" not in recipe.numpy_modules


@pytest.mark.parametrize("path", ["bundle/handler.py", "bundle", "bundle.zip"])
def test_a_users_own_bundle_is_never_replaced(project, tmp_path, path):
    (tmp_path / path).parent.mkdir(exist_ok=True)
    (tmp_path / path).write_bytes(b"mine")
    result = slimrt("build", project / "model.onnx", "--bundle", "-o", tmp_path)
    assert result.status == 1
    assert "was not made by slimrt" in result.err
    assert contents(tmp_path) == {path: b"mine"}


def test_publishing_does_all_or_changes_nothing(tmp_path, monkeypatch):
    first = {"bundle/old.py": b"1", "last": b"1"}
    second = {"bundle/new.py": b"2", "last": b"2"}
    output, outdated = Output(tmp_path, {}), [tmp_path / name for name in first]
    output.publish(first)

    def refuse_last(source, target):
        if target.name == "last" and source.read_bytes() == b"2":
            raise PermissionError(13, "in use")
        os.replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(BuildError, match="in use"):
        patch.setattr(Path, "replace", refuse_last)
        output.publish(second, outdated)
    assert contents(tmp_path) == first
    output.publish(second, outdated)
    assert contents(tmp_path) == second


def test_a_bundle_for_another_machine_is_fetched_and_says_that_it_was_not_run(out, tmp_path, monkeypatch):
    write_wheel(tmp_path, "numpy", "2.1.0", "cp310-cp310-manylinux2014_s390x")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    flags = "--bundle-python", "3.10", "--bundle-platform", "manylinux_2_28_s390x", "-o", tmp_path / "out"
    result = slimrt("build", out / "slimrt.lock", *flags)
    assert "The bundle was not run: it is for Python 3.10 on manylinux_2_28_s390x" in result.out, result.err
    assert read_lock(tmp_path / "out" / "slimrt.lock").bundle.numpy_version == "2.1.0"


@pytest.mark.slow
def test_a_rebuild_from_numpys_wheel_gives_the_bytes_of_its_installation(out, tmp_path):
    numpy = from_installation(metadata.distribution("numpy"))
    with zipfile.ZipFile(tmp_path / "numpy.whl", "w") as archive:
        for path, content in numpy.with_record().items():
            archive.writestr(path, content)
    shutil.copytree(out, tmp_path / "out")
    build(tmp_path / "out", out / "slimrt.lock", "--numpy-wheel", tmp_path / "numpy.whl")
    assert contents(tmp_path / "out" / "bundle") == contents(out / "bundle")
    assert (tmp_path / "out" / "bundle.zip").read_bytes() == (out / "bundle.zip").read_bytes()


@pytest.mark.slow
def test_a_bundle_that_fails_verification_changes_nothing(project, out, tmp_path):
    broken = write_wheel(tmp_path, "numpy", np.__version__, str(next(sys_tags())))
    before = contents(out)
    result = slimrt("build", project / "model.onnx", "--numpy-wheel", broken, "-o", out)
    assert result.status == 1
    assert "the bundle failed verification" in result.err
    assert contents(out) == before


@pytest.mark.slow
def test_a_build_without_a_bundle_removes_the_earlier_one(out, tmp_path):
    shutil.copytree(out, tmp_path / "out")
    build(tmp_path / "out", out / "slimrt.lock", "--no-bundle")
    assert not [*(tmp_path / "out").glob("bundle*")]


@pytest.mark.slow
def test_by_default_all_of_numpy_works_beside_the_other_dependencies(project, tmp_path):
    build(
        tmp_path,
        project / "model.onnx",
        "--bundle",
        "--bundle-platform",
        LIKE_HERE,
        "--keep",
        "dtype/ml_dtypes",
    )
    program = """
        import importlib, pickle, pkgutil
        import ml_dtypes
        from numpy import *
        import numpy as np

        for name in "", ".lib", ".ma", ".polynomial", ".random", ".testing", ".typing":
            package = importlib.import_module(f"numpy{name}")
            for module in pkgutil.iter_modules(package.__path__):
                if not module.name.startswith("_") and module.name not in ("distutils", "mypy_plugin"):
                    importlib.import_module(f"{package.__name__}.{module.name}")
        x = np.random.default_rng(0).random((4, 4))
        np.testing.assert_allclose(np.linalg.inv(x) @ x, np.eye(4), atol=1e-9)
        np.testing.assert_allclose(np.fft.ifft(np.fft.fft(x)), pickle.loads(pickle.dumps(x)))
        print(np.ma.masked_less([1, 2, 3], 2).sum(), np.polynomial.Polynomial([1, 2])(3), np.char.upper("a"))
    """
    assert run_in(tmp_path / "bundle", program) == "5 7.0 A"
    files = contents(tmp_path / "bundle")
    assert not [
        file for file in files if file.startswith("numpy/") and file.endswith((".pyi", ".h", "conftest.py"))
    ]
    assert sum(map(len, files.values())) < 0.85 * installed_bytes(["numpy", "ml_dtypes"])
