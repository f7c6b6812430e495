"""Which packages go in a bundle. pip sees only a folder of stand-ins."""

from pathlib import Path

import numpy as np
import pytest
from packaging.tags import parse_tag, sys_tags

from slimrt_builder.errors import BuildError
from slimrt_builder.outputs.bundle import dependencies
from slimrt_builder.outputs.bundle.dependencies import obtain
from slimrt_builder.outputs.bundle.platforms import Destination, destination_of
from slimrt_builder.outputs.bundle.writer import Bundle
from slimrt_builder.recipe import Recipe
from tests.support.bundles import LIKE_HERE, write_wheel

HERE = destination_of(parse_tag("py3-none-any"), "", LIKE_HERE)
ELSEWHERE = Destination("3.12", "manylinux_2_26_s390x")
NUMPY = ["numpy>=1.24"]


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.mark.parametrize(
    ("wheel", "platform"),
    [
        ("manylinux_2_17_aarch64", "manylinux_2_28_aarch64"),
        ("musllinux_1_1_x86_64", "musllinux_1_2_x86_64"),
        ("macosx_11_0_arm64", "macosx_11_0_arm64"),
        ("win_amd64", "win_amd64"),
    ],
)
def test_a_native_wheel_sets_the_platform(wheel, platform):
    tags = parse_tag(f"py3-none-{wheel}")
    assert destination_of(tags, "3.13", "") == Destination("3.13", platform)
    with pytest.raises(BuildError, match="change --target or --bundle-platform"):
        destination_of(tags, "", "manylinux2014_s390x")


def test_the_installed_numpy_needs_no_pip(tmp_path, monkeypatch):
    monkeypatch.delattr(dependencies, "run_python")
    assert [package.version for package in obtain(NUMPY, Recipe(), HERE, tmp_path)] == [np.__version__]


def test_the_newest_that_fits_is_fetched_unless_the_recipe_has_a_version(tmp_path):
    write_wheel(tmp_path, "numpy", "2.3.0", "cp312-cp312-manylinux_2_28_s390x")
    write_wheel(tmp_path, "numpy", "2.2.0", "cp312-cp312-manylinux2014_s390x")
    for version in "11.0", "12.0":
        write_wheel(tmp_path, "pillow", version, "cp312-cp312-manylinux_2_17_s390x")
    found = obtain([*NUMPY, "pillow"], Recipe(others=("pillow==11.0",)), ELSEWHERE, tmp_path)
    assert {package.name: package.version for package in found} == {"numpy": "2.2.0", "pillow": "11.0"}
    with pytest.raises(BuildError, match=r"could not fetch numpy.*2\.3\.0.* for Python 3\.12"):
        obtain(NUMPY, Recipe(numpy_version="2.3.0"), ELSEWHERE, tmp_path)


def test_a_free_threaded_python_gets_wheels_of_its_own_abi(tmp_path):
    write_wheel(tmp_path, "numpy", "2.4.0", "cp314-cp314-manylinux_2_28_x86_64")
    write_wheel(tmp_path, "numpy", "2.3.0", "cp314-cp314t-manylinux_2_28_x86_64")
    recipe = Recipe.from_table({"python": "3.14t"})
    destination = destination_of(parse_tag("py3-none-manylinux_2_17_x86_64"), recipe.python, "")
    assert [package.version for package in obtain(NUMPY, recipe, destination, tmp_path)] == ["2.3.0"]
    assert not destination.is_like_lambda
    with pytest.raises(BuildError, match=r"not '3\.12t'"):
        Recipe.from_table({"python": "3.12t"})


@pytest.mark.parametrize(
    ("name", "version", "tag", "files", "message"),
    [
        ("scipy", "2.0", "cp312-cp312-linux_s390x", {}, "is scipy 2.0"),
        ("numpy", "1.21", "cp312-cp312-linux_s390x", {}, "needs numpy>=1.24"),
        ("numpy", "2.0", "cp311-cp311-linux_s390x", {}, "is for cp311"),
        ("numpy", "2.0", "cp312-cp312-linux_s390x", {"../beside.py": ""}, "holds the path ../beside.py"),
        ("numpy", "2.0", "cp312-cp312-linux_s390x", {"b-1.dist-info/WHEEL": ""}, "not a wheel"),
    ],
)
def test_a_wheel_that_does_not_fit_is_refused(tmp_path, name, version, tag, files, message):
    wheel = write_wheel(tmp_path, name, version, tag, files)
    with pytest.raises(BuildError, match=message):
        obtain(NUMPY, Recipe(numpy_wheel=str(wheel)), ELSEWHERE, tmp_path)


def test_numpy_without_blas_is_compiled_once_and_only_for_this_machine(tmp_path, monkeypatch):
    commands = []

    def pip(purpose, arguments, cwd, environment):
        commands.append(arguments)
        (folder,) = (
            argument.removeprefix("--wheel-dir=")
            for argument in arguments
            if argument.startswith("--wheel-dir=")
        )
        write_wheel(Path(folder), "numpy", np.__version__, str(next(sys_tags())))

    monkeypatch.setattr(dependencies, "run_python", pip)
    first, second = (obtain(NUMPY, Recipe(numpy="no-blas"), HERE, tmp_path) for _ in range(2))
    assert first == second
    (command,) = commands
    assert {"-Csetup-args=-Dblas=none", f"numpy=={np.__version__}"} <= {*command}
    with pytest.raises(BuildError, match="compile it there"):
        obtain(NUMPY, Recipe(numpy="no-blas"), ELSEWHERE, tmp_path)


@pytest.mark.parametrize(("python", "glibc"), [("3.10", "2_26"), ("3.11", "2_26"), ("3.12", "2_28")])
def test_a_default_bundle_needs_no_newer_glibc_than_lambda_has(python, glibc):
    destination = destination_of(parse_tag("py3-none-manylinux_2_17_x86_64"), python, "")
    assert destination == Destination(python, f"manylinux_{glibc}_x86_64") and destination.is_like_lambda


@pytest.mark.parametrize(
    "platform", ["manylinux_2_28_x86_64", "manylinux2014_s390x", "musllinux_1_2_x86_64", "macosx_11_0_arm64"]
)
def test_a_bundle_that_lambda_cannot_load_is_no_layer(platform):
    assert "Lambda" not in bundle_of(1, Destination("3.11", platform)).summary[0]


def test_a_layer_fits_lambdas_limit():
    destination = Destination("3.12", "manylinux_2_28_aarch64")
    assert "Lambda layer" in bundle_of(250, destination).summary[0]
    assert "Lambda" not in bundle_of(251, destination).summary[0]


def bundle_of(mebibytes, destination):
    files = dict.fromkeys(map(str, range(mebibytes)), bytes(2**20))
    return Bundle(Recipe(), files, b"", 0, [], destination, [])
