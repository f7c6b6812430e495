"""slimrt replaces or deletes only the files that it wrote."""

import compileall
import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import onnx
import pytest

from tests.support.bundles import write_wheel
from tests.support.models import parse
from tests.support.programs import BRANCHING, write_program
from tests.support.wheels import slimrt
from tests.support.workloads import ROOT

RELEASED = ROOT / "tests/data/formats"
RECORDS = ("registry.py", "trace.csv", "slimrt.lock", "constraints.txt", "sizes.csv", "report.html")
HANDLER = b"def handler(event, context): ...\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    onnx.save(parse(BRANCHING), "model.onnx")
    shutil.copy(RELEASED / "trace-v1.csv", "run.csv")


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    """A build named "detector", with a bundle that is small because its numpy is a stand-in."""
    folder = tmp_path_factory.mktemp("bundled")
    numpy = write_wheel(folder, "numpy", "2.1.0", "cp310-cp310-manylinux2014_s390x")
    flags = "--bundle-python", "3.10", "--bundle-platform", "manylinux_2_28_s390x", "--numpy-wheel", numpy
    trace = RELEASED / "trace-v1.csv"
    succeed("build", trace, "--name", "detector", "--target", "any", *flags, "-o", folder / "out")
    shutil.move(numpy, folder / "out")
    return folder / "out"


@pytest.fixture
def out(bundled):
    return Path(shutil.copytree(bundled, "out"))


def succeed(*arguments):
    result = slimrt(*arguments)
    assert result.status == 0, result.err
    return result


def snapshot():
    return {path: (path.is_symlink(), path.is_file() and path.read_bytes()) for path in Path().rglob("*")}


def assert_refused_at_once(culprit, *arguments):
    before = snapshot()
    result = slimrt(*arguments)
    assert result.status == 1
    assert result.err.startswith(f"error: {culprit} ") and result.err.count("\n") == 1
    assert snapshot() == before


@pytest.mark.parametrize("name", RECORDS)
@pytest.mark.parametrize("command", [["build", "model.onnx"], ["demo"]], ids=["build", "demo"])
def test_a_build_refuses_a_users_file_of_one_of_its_names(command, name):
    Path(name).write_text("mine\n")
    assert_refused_at_once(name, *command, "-o", ".")


@pytest.mark.parametrize("name", RECORDS)
def test_an_earlier_build_vouches_for_no_file_that_was_put_there_since(out, name):
    (out / name).write_text("mine\n")
    assert_refused_at_once(out / name, "build", "model.onnx", "-o", out)


def test_a_build_refuses_a_trace_that_is_not_a_builds():
    shutil.copy("run.csv", "trace.csv")
    assert_refused_at_once("trace.csv", "build", "model.onnx", "-o", ".")


@pytest.mark.parametrize("name", ["sizes.csv", "report.html"])
def test_a_report_refuses_a_users_file_of_one_of_its_names(name):
    Path(name).write_text("mine\n")
    assert_refused_at_once(name, "report", "model.onnx", "-o", ".")


@pytest.mark.parametrize("how", [shutil.copy, os.symlink, os.link])
@pytest.mark.parametrize(
    "command", [["config", "model.onnx"], ["merge", "run.csv"], ["convert", "model.onnx"]], ids=" ".join
)
def test_a_model_is_never_the_output(command, how):
    how("model.onnx", "other.onnx")
    assert_refused_at_once("other.onnx", *command, "-o", "other.onnx")
    assert_refused_at_once("model.onnx", *command, "-o", "model.onnx")


@pytest.mark.parametrize("source", ["run.csv", "link.csv", "."])
def test_a_merge_does_not_replace_its_source(source):
    os.symlink("run.csv", "link.csv")
    os.remove("model.onnx")
    assert_refused_at_once("run.csv", "merge", source, "-o", "run.csv")


@pytest.mark.parametrize("make", [os.mkfifo, lambda name: os.symlink("absent", name)], ids=["pipe", "link"])
def test_what_is_no_plain_file_is_not_replaced(make):
    make("target")
    assert_refused_at_once("target", "merge", "run.csv", "-o", "target")


@pytest.mark.parametrize(
    "command", [["config", "run.csv"], ["merge", "run.csv"], ["convert", "model.onnx"]], ids=" ".join
)
def test_a_command_replaces_an_empty_file_and_its_own(command):
    Path("result").touch()
    succeed(*command, "-o", "result")
    first = snapshot()
    with open("result", "ab") as file:
        file.write(b"\n")
    succeed(*command, "-o", "result")
    assert snapshot() == first


def test_a_failed_conversion_leaves_no_folder():
    before = snapshot()
    assert slimrt("convert", "run.csv", "-o", "new/model.slim").status == 1
    assert snapshot() == before


@pytest.mark.slow
def test_a_file_that_the_traced_program_writes_is_kept():
    write_program(Path("app.py"), "infer(); open('report.html', 'w').write('mine')")
    result = slimrt("build", "-o", ".", "--", sys.executable, "app.py")
    assert result.status == 1 and "report.html was not made by slimrt" in result.err
    assert Path("report.html").read_text() == "mine" and not [*Path().glob("*.whl")]


@pytest.mark.slow
def test_a_converted_model_does_not_replace_a_users_file(monkeypatch):
    monkeypatch.delenv("SLIMRT_PROVIDERS")
    onnx.save(parse("g (float[2] x) => (float[2] y) { y = Relu(x) }"), "relu.onnx")
    Path("relu.slim").write_text("mine")
    before = snapshot()
    result = slimrt("build", "relu.onnx", "--no-numpy", "-o", ".")
    assert result.status == 1 and "relu.slim was not made by slimrt" in result.err
    assert snapshot() == before


def test_a_build_of_another_name_leaves_the_wheel_and_the_bundle(out):
    theirs = {path: content for path, content in snapshot().items() if path.name not in RECORDS}
    succeed("build", "run.csv", "--name", "classifier", "--target", "any", "-o", out)
    assert theirs.items() <= snapshot().items()
    (wheel,) = out.glob("classifier-*.whl")
    assert json.loads(succeed("diff", out, wheel, "--json", "--exit-code").out)


def test_a_rebuild_replaces_its_own_files_and_keeps_the_users(out):
    (old,) = out.glob("detector-*.whl")
    compileall.compile_dir(out / "bundle", quiet=2)
    users = [out / "bundle/lambda_function.py", out / "bundle/detector/mine.py"]
    users += [old.with_suffix(".good.whl"), out / "detector-1+slimrt.h0-py3-none-any.whl"]
    for path in users:
        path.write_bytes(old.read_bytes())
    kept = old.read_bytes()
    for name in "slimrt.lock", "trace.csv":  # as a Windows editor saves them
        (out / name).write_text((out / name).read_text(), encoding="utf-16", newline="\r\n")
    succeed("build", out / "slimrt.lock", "--keep", "kernel/ai.onnx/Atan/7", "-o", out)
    assert not old.exists() and [path.read_bytes() for path in users] == [kept] * len(users)
    with zipfile.ZipFile(out / "bundle.zip") as archive:
        layer = {out / "bundle" / name.removeprefix("python/") for name in archive.namelist()}
    assert {*filter(Path.is_file, out.glob("bundle/**/*"))} == {*layer, *users[:2]}
    assert len([*out.glob("bundle/detector-*.dist-info")]) == 1


def test_a_build_without_a_bundle_removes_only_slimrts_part_of_the_earlier_one(out):
    (out / "bundle/lambda_function.py").write_bytes(HANDLER)
    with zipfile.ZipFile(out / "bundle.zip", "a") as archive:
        archive.writestr("lambda_function.py", HANDLER)
    layer = (out / "bundle.zip").read_bytes()
    succeed("build", out / "slimrt.lock", "--no-bundle", "-o", out)
    assert sorted(os.listdir(out / "bundle")) == ["lambda_function.py", "slimrt-bundle.txt"]
    assert (out / "bundle.zip").read_bytes() == layer


def test_a_layer_that_the_user_added_to_is_not_replaced(out):
    with zipfile.ZipFile(out / "bundle.zip", "a") as archive:
        archive.writestr("lambda_function.py", HANDLER)
    assert_refused_at_once(out / "bundle.zip", "build", out / "slimrt.lock", "-o", out)


def test_a_bundled_file_that_the_user_changed_is_not_replaced(out):
    (out / "bundle/detector/__init__.py").write_bytes(HANDLER)
    assert_refused_at_once(out / "bundle/detector/__init__.py", "build", out / "slimrt.lock", "-o", out)


def test_a_folder_of_the_first_release_is_rebuilt_in_place():
    out = Path(shutil.copytree(RELEASED / "build-v1", "out"))
    for path in out.iterdir():
        os.utime(path, (0, 0))
    succeed("build", "model.onnx", "--target", "any", "-o", out)
    assert all((out / name).stat().st_mtime for name in RECORDS)
    (wheel,) = out.glob("*.whl")
    assert not (RELEASED / "build-v1" / wheel.name).exists()
