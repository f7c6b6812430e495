"""One build and one install take markitdown to an environment with neither onnxruntime nor numpy."""

import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.applications import (
    EXAMPLES,
    PINS,
    build_report,
    environment_with,
    expected,
    installed,
    output_of,
    typed,
)
from tests.support.bundles import run_in
from tests.support.native import needs_native

pytestmark = [pytest.mark.slow, needs_native]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markitdown")
    # run_magika.py draws one of its files with Pillow.
    (folder / "requirements.txt").write_text(
        "\n".join(PINS[name] for name in ("markitdown", "magika", "pillow"))
    )
    return folder


@pytest.fixture(scope="module")
def report(project):
    python = environment_with(project / ".venv", "-r", project / "requirements.txt", "pip")
    return build_report("--no-numpy", "--", python, EXAMPLES / "run_markitdown.py", cwd=project)


@pytest.fixture(scope="module")
def fresh(project, report):
    """The interpreter of an environment that the build's own last line has filled."""
    shutil.rmtree(project / ".venv")
    python = environment_with(project / ".venv", "pip")
    assert "Downloading onnxruntime" not in typed(report["install"], project)
    return python


@pytest.mark.parametrize("name", ["markitdown", "magika"])
def test_application_gives_its_answer(fresh, project, name):
    assert json.loads(output_of(fresh, EXAMPLES / f"run_{name}.py", cwd=project)) == expected(name)


def test_neither_onnxruntime_nor_numpy_is_installed(fresh, project, report):
    packages = installed(fresh)
    assert "+slimrt" in packages["onnxruntime"] and "numpy" not in packages
    assert "numpy" in report["environment"]["unneeded"]
    assert "No broken requirements" in output_of(fresh, "-m", "pip", "check", cwd=project)


def test_installed_runtime_is_at_most_250_kb(project, report):
    with zipfile.ZipFile(project / report["wheel"]) as wheel:
        assert sum(member.file_size for member in wheel.infolist()) <= 250_000


def test_report_foretells_the_size_of_the_environment(fresh, project, report):
    (site,) = project.glob(".venv/lib/*/site-packages")
    files = [path for path in site.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    size = sum(path.stat().st_size for path in files if not path.relative_to(site).parts[0].startswith("pip"))
    assert report["environment"]["after_bytes"] == pytest.approx(size, rel=0.02)


def test_building_again_there_changes_nothing_in_it(fresh, project, report, tmp_path):
    before = installed(fresh)
    again = build_report("--no-numpy", "--", fresh, EXAMPLES / "run_markitdown.py", cwd=tmp_path)
    assert (tmp_path / again["wheel"]).read_bytes() == (project / report["wheel"]).read_bytes()
    assert installed(fresh) == before


def test_lambda_function_runs_on_its_own_files(fresh, project):
    """The deploying page's recipe."""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    platform = Path(next(project.glob("dist/*.whl"))).stem.rpartition("_17_")[2]
    typed(
        "pip install -c dist/constraints.txt -f dist --target function --only-binary=:all: "
        f"--platform manylinux2014_{platform} --python-version {python} {PINS['markitdown']}",
        project,
        fresh.parent,
    )
    assert not (project / "function/numpy").exists()
    answer = run_in(project / "function", (EXAMPLES / "run_markitdown.py").read_text())
    assert json.loads(answer) == expected("markitdown")


def test_frozen_application_gives_its_answer(fresh, project, tmp_path):
    """The deploying page's recipe."""
    pinned = "-c", project / "dist/constraints.txt", "-f", project / "dist"
    python = environment_with(tmp_path / "venv", *pinned, PINS["markitdown"], "pyinstaller")
    options = "--collect-data=magika", "--distpath=frozen"
    output_of(python, "-m", "PyInstaller", *options, EXAMPLES / "run_markitdown.py", cwd=tmp_path)
    frozen = tmp_path / "frozen/run_markitdown"
    assert json.loads(output_of(frozen / "run_markitdown", cwd=tmp_path)) == expected("markitdown")
    assert not list(frozen.rglob("numpy"))
