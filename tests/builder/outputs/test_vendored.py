"""slimrt build --vendor and check --vendor, in pure Python. tests/apps has a library with C kernels."""

import json
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import onnx
import pytest

from slimrt_builder import api
from slimrt_builder.outputs.folder import write_tree
from slimrt_builder.outputs.vendored.packaging import import_name, missing_lines
from slimrt_builder.verify import vendored
from tests.support.models import parse
from tests.support.wheels import slimrt

VENDORED = Path("src/mylib/_runtime")
LIBRARY = {"pyproject.toml": b'[project]\nname = "mylib"\n', "src/mylib/__init__.py": b""}
NEIGHBOURS = """
import importlib, sys
import numpy as np, onnxruntime, slimrt
sys.path[:0] = sys.argv[1:]
runtimes = [importlib.import_module(name) for name in ("mylib._runtime", "other.deep.er.rt", "zipped.rt")]
sessions = [runtime.InferenceSession("model") for runtime in runtimes]
sessions += [runtime.InferenceSession("model.onnx") for runtime in (slimrt, onnxruntime)]
assert len({*map(type, sessions)}) == 5
print([session.run(None, {"x": np.float32([-1, 2])})[0].tolist() for session in sessions])
"""


def save_model(path, op="Relu"):
    onnx.save(parse(f"g (float[2] x) => (float[2] y) {{ y = {op}(x) }}"), path)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A library's folder, and what its first build printed."""
    folder = tmp_path_factory.mktemp("library")
    write_tree(folder, LIBRARY)
    save_model(folder / "model.onnx")
    with chdir(folder):
        result = slimrt("build", "model.onnx", "--embed", "--vendor", VENDORED)
    assert result.status == 0, result.err
    return folder, result.out


@pytest.fixture
def project(built, tmp_path, monkeypatch):
    """A clone of the library, as the working folder."""
    monkeypatch.chdir(
        shutil.copytree(built[0], tmp_path / "clone", ignore=shutil.ignore_patterns("generated"))
    )
    return Path.cwd()


def test_folder_has_licence_stubs_and_headers_and_no_wheel_is_written(built):
    folder, shown = built
    files = contents(folder / VENDORED)
    assert {*map(Path, ["LICENSE", "__init__.pyi", "slimrt.lock", "models/model.slim"])} <= files.keys()
    code = [content for path, content in files.items() if path.suffix in (".py", ".pyi")]
    assert all(b"# To make it again: slimrt build" in content[:300] for content in code)
    assert not any(str(folder).encode() in content for content in files.values())
    assert not [*folder.rglob("*.whl")]
    assert "from mylib._runtime import InferenceSession" in shown
    assert 'dependencies = ["numpy>=1.24"]' in shown


def test_copies_run_under_any_name_from_a_zip_and_beside_other_runtimes(project, tmp_path):
    shutil.copytree(VENDORED, tmp_path / "site/other/deep/er/rt")
    shutil.copytree(VENDORED, tmp_path / "packed/zipped/rt")
    archive = shutil.make_archive(tmp_path / "archive", "zip", tmp_path / "packed")
    command = sys.executable, "-W", "error", "-c", NEIGHBOURS, "src", tmp_path / "site", archive
    assert json.loads(subprocess.check_output(command)) == [[0, 2]] * 5


def test_no_file_of_the_working_folder_is_read(project):
    write_tree(project, {"model": b"no model", "engine_dispatch_table.txt": b"no table"})
    program = (
        "import sys; sys.path.insert(0, 'src'); import mylib._runtime as runtime;"
        "runtime.InferenceSession('model'); print(repr(runtime.SessionOptions().dispatch_table_file_root))"
    )
    assert subprocess.check_output([sys.executable, "-W", "error", "-c", program], text=True) == "''\n"


def test_lock_file_gives_the_same_bytes_elsewhere_and_mends_an_edit(project):
    before = contents(VENDORED)
    Path("model.onnx").unlink()
    assert api.check(vendor=VENDORED)
    moved = VENDORED.rename("src/mylib/engine")
    with open(moved / "__init__.py", "a") as file:
        file.write("mine = 1\n")
    (moved / "_runtime.pyi").unlink()
    (moved / "NOTES.txt").write_text("mine")
    result = slimrt("check", "--vendor", moved)
    assert result.status == 1
    assert "__init__.py was edited" in result.out and "_runtime.pyi is missing" in result.out
    assert slimrt(*result.out.partition("Rebuild: slimrt ")[2].split()).status == 0
    assert contents(moved) == before | {Path("NOTES.txt"): b"mine"}


def test_changed_model_is_stale_until_it_is_built_again(project):
    save_model("model.onnx", "Neg")
    checked = api.check(vendor=VENDORED)
    assert not checked and checked.faults == ["model.onnx has changed since the build"]
    Path("model.onnx").rename("renamed.onnx")
    api.build("renamed.onnx", embed=True, vendor=VENDORED)
    assert [path.name for path in VENDORED.glob("models/*")] == ["renamed.slim"]
    assert api.check("renamed.onnx", vendor=VENDORED)


def test_other_line_ends_and_bytecode_are_no_edit(project):
    for path in [*VENDORED.glob("*.py"), VENDORED / "slimrt.sha256", VENDORED / "slimrt.lock"]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    write_tree(VENDORED, {"__pycache__/__init__.cpython-311.pyc": b""})
    assert slimrt("check", "--vendor", VENDORED).out == f"{VENDORED} is up to date.\n"


def test_added_code_other_settings_and_another_slimrt_are_faults(project, monkeypatch):
    (VENDORED / "extra.py").touch()
    with open("pyproject.toml", "a") as file:
        file.write(f'[tool.slimrt]\nvendor = "{VENDORED.as_posix()}"\nno-numpy = true\n')
    assert api.check(vendor=VENDORED).faults == [
        "extra.py was added",
        "its no-numpy is False, where pyproject.toml has True",
    ]
    (VENDORED / "extra.py").unlink()
    linked = vendored.python_files
    monkeypatch.setattr(vendored, "python_files", lambda lock: {**linked(lock), "__init__.py": b"new = 1"})
    assert "__init__.py is not what this slimrt makes of the lock file" in api.check(vendor=VENDORED).faults


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--vendor", "src/mylib"], "__init__.py was not made by slimrt"),
        (["--vendor", "src/my-runtime"], "cannot be imported"),
        (["--vendor", "."], "is the project itself"),
        (["--vendor", VENDORED, "-o", VENDORED / "out"], "in the vendored folder"),
        (["--vendor", VENDORED, "--name", "other"], "takes no --name"),
        (["--vendor", VENDORED, "--bundle"], "no --bundle"),
        (["--name", "mylib._rt"], "use --vendor"),
    ],
)
def test_refusals_change_nothing(project, arguments, message):
    before = contents(project)
    result = slimrt("build", "model.onnx", *arguments)
    assert result.status == 1 and message in result.err
    assert contents(project) == before


@pytest.mark.parametrize("name", ["__init__.py", "LICENSE"])
def test_a_file_of_the_authors_is_never_replaced(project, name):
    write_tree(project / "src/mylib/mine", {name: b"mine"})
    before = contents(project)
    with pytest.raises(api.BuildError, match=f"{name} was not made by slimrt"):
        api.build("model.onnx", vendor="src/mylib/mine")
    assert contents(project) == before


def test_check_names_a_folder_that_is_not_vendored(project):
    with pytest.raises(api.BuildError, match=r"mylib has no slimrt\.sha256"):
        api.check(vendor="src/mylib")


@pytest.mark.parametrize(
    ("folder", "packages", "name"),
    [
        ("src/mylib/_runtime", [], "mylib._runtime"),
        ("mylib/_runtime", [], "mylib._runtime"),
        ("python/mylib/a/rt", ["python/mylib", "python/mylib/a"], "mylib.a.rt"),
    ],
)
def test_import_name(folder, packages, name, tmp_path):
    write_tree(tmp_path, {"pyproject.toml": b""} | {f"{package}/__init__.py": b"" for package in packages})
    assert import_name(tmp_path / folder) == name


@pytest.mark.parametrize("rules", ["*.so\nlib/\n", "models/\n", "_*/\n", "*.slim*\n*.lock\n"])
def test_git_takes_every_file_with_the_printed_lines(rules, tmp_path):
    files = dict.fromkeys(["__init__.py", "slimrt.lock", "kernels/pyodide.slimlib", "models/a.slim"], b"")
    write_tree(tmp_path, LIBRARY | {".gitignore": f"{rules}__pycache__/\n".encode()})
    write_tree(tmp_path / VENDORED, files | {"__pycache__/__init__.pyc": b""})
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    advice = [each for each in missing_lines(tmp_path / VENDORED, files, []) if ".gitignore" in each]
    assert bool(advice) == ("*.so" not in rules)
    with open(tmp_path / ".gitignore", "a") as file:
        file.writelines(f"{line.strip()}\n" for each in advice for line in each.splitlines()[1:])
    listing = "git", "ls-files", "--others", "--exclude-standard"
    assert subprocess.check_output(listing, cwd=tmp_path / VENDORED, text=True).split() == sorted(files)
    assert not any(".gitignore" in each for each in missing_lines(tmp_path / VENDORED, files, []))
