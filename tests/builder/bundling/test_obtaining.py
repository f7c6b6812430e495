"""Which packages go in a bundle. pip sees only a folder of stand-ins."""

from pathlib import Path

import numpy as np
import pytest
from packaging.tags import parse_tag, sys_tags

from slimrt_builder.bundling import obtaining
from slimrt_builder.bundling.obtaining import obtain
from slimrt_builder.bundling.platforms import Destination, destination_of
from slimrt_builder.bundling.recipe import Recipe
from slimrt_builder.errors import BuildError
from tests.support.bundles import write_wheel

HERE = destination_of(parse_tag("py3-none-any"), "", "")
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
    monkeypatch.delattr(obtaining, "run_python")
    assert [it.version for it in obtain(NUMPY, Recipe(), HERE, tmp_path)] == [np.__version__]


def test_the_newest_that_fits_is_fetched_unless_the_recipe_has_a_version(tmp_path):
    write_wheel(tmp_path, "numpy", "2.3.0", "cp312-cp312-manylinux_2_28_s390x")
    write_wheel(tmp_path, "numpy", "2.2.0", "cp312-cp312-manylinux2014_s390x")
    for version in "11.0", "12.0":
        write_wheel(tmp_path, "pillow", version, "cp312-cp312-manylinux_2_17_s390x")
    found = obtain([*NUMPY, "pillow"], Recipe(others=("pillow==11.0",)), ELSEWHERE, tmp_path)
    assert {it.name: it.version for it in found} == {"numpy": "2.2.0", "pillow": "11.0"}
    with pytest.raises(BuildError, match=r"could not fetch numpy.*2\.3\.0.* for Python 3\.12"):
        obtain(NUMPY, Recipe(numpy_version="2.3.0"), ELSEWHERE, tmp_path)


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
        (folder,) = (it.removeprefix("--wheel-dir=") for it in arguments if it.startswith("--wheel-dir="))
        write_wheel(Path(folder), "numpy", np.__version__, str(next(sys_tags())))

    monkeypatch.setattr(obtaining, "run_python", pip)
    first, second = (obtain(NUMPY, Recipe(numpy="no-blas"), HERE, tmp_path) for _ in range(2))
    assert first == second
    (command,) = commands
    assert {"-Csetup-args=-Dblas=none", f"numpy=={np.__version__}"} <= {*command}
    with pytest.raises(BuildError, match="compile it there"):
        obtain(NUMPY, Recipe(numpy="no-blas"), ELSEWHERE, tmp_path)
