"""Several targets under one version, the pin, the repair, and the command that a build ends with."""

import contextlib
import json
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest

from slimrt_builder.catalogue.components import NATIVE_PROVIDER, NUMPY, TUNER
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.catalogue.selection import needs_of
from slimrt_builder.errors import BuildError
from slimrt_builder.lock import Lock, read_lock
from slimrt_builder.outputs import history
from slimrt_builder.outputs.installers import install_command
from slimrt_builder.outputs.wheel_reader import find_wheel
from slimrt_builder.settings import project_settings
from slimrt_builder.targets import PLATFORMS, parse_targets
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.wheels import build, refusal, run_beside, run_on_wheel, shipped_source, slimrt
from tests.support.workloads import ROOT

FEED = {"x": np.float32([-1, 2])}
WHEEL = "onnxruntime-1.23.2+slimrt.h0-py3-none-any.whl"


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for op in "Relu", "Neg":
        onnx.save(parse(f"g (float[2] x) => (float[2] y) {{ y = {op}(x) }}"), f"{op}.onnx")


def wheels_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.whl")}


@pytest.mark.slow
@needs_native
def test_several_targets_share_one_version_and_one_lock():
    report = json.loads(slimrt("build", "Relu.onnx", "--target", "host,any", "-o", "dist", "--json").out)
    native, pure = map(Path, report["wheels"])
    assert pure.name.endswith("-any.whl") and native.name.startswith(pure.name.removesuffix("any.whl"))
    assert native != pure and find_wheel(Path("dist")).path == native
    for wheel in native, pure:
        assert run_on_wheel(wheel, "Relu.onnx", [FEED])[0][0].tolist() == [0, 2]
    assert slimrt("build", "dist/slimrt.lock", "-o", "again").status == 0
    assert wheels_in("again") == wheels_in("dist")

    assert Path("dist/index/slimrt/index.html").is_file()
    build(Path("dist"), "dist/slimrt.lock", "--target", "any")
    assert not Path("dist/index").exists()


def test_targets_have_one_order_and_no_repeats():
    assert parse_targets("all") == tuple(PLATFORMS) == parse_targets("macos-arm64, all")
    assert parse_targets("musl-arm64,any,any") == ("any", "musl-arm64")
    with pytest.raises(BuildError, match="'linux' is no target"):
        parse_targets("any,linux")


def test_lock_keeps_the_targets_and_the_version():
    choices = {"target": "musl-arm64,any", "wheel-version": "v1.23"}
    lock = Lock(frozenset({NUMPY}), keep=frozenset({"all"})).with_choices(choices)
    Path("slimrt.lock").write_text(lock.to_toml(), encoding="utf-8")
    assert read_lock(Path("slimrt.lock")) == lock
    assert (lock.target, lock.other_targets, lock.wheel_version) == ("musl-arm64", ("any",), "1.23")


def test_stored_lock_with_several_targets_opens():
    lock = read_lock(ROOT / "tests/data/formats/lock-with-targets-v2.lock")
    assert lock.targets == ["linux-arm64", "musl-x86_64"] and lock.no_numpy
    assert (lock.wheel_version, lock.keep) == ("1.23.2", {"all"})


def test_project_has_a_key_for_each_flag():
    Path("pyproject.toml").write_text(
        '[tool.slimrt]\ntarget = ["musl-arm64", "any"]\nwheel-version = "1.2"\nkeep = "all"\n'
        "allow-difference = true\nquiet = true"
    )
    assert project_settings(Path()) == {
        "target": "any,musl-arm64",
        "wheel-version": "1.2",
        "keep": ["all"],
        "allow-difference": True,
        "quiet": True,
    }


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--wheel-version latest", "such as 1.23.2, not 'latest'"),
        ("--wheel-version 1.2+mine", "what follows + is slimrt's"),
        ("--target any,host --bundle", "a bundle is for one platform"),
    ],
)
def test_bad_choice_is_refused(flags, cause):
    result = slimrt("build", "Relu.onnx", *flags.split())
    assert result.status == 1 and cause in result.err


def test_keep_all_keeps_what_the_other_options_allow():
    everything = frozenset(full_catalogue())

    def kept(**options):
        return Lock(frozenset({"format/onnx"}), keep=frozenset({"all"}), **options).components

    assert kept(target="host") == {name for name in everything if not name.startswith("native/last_resort/")}
    assert NATIVE_PROVIDER not in kept(target="any") and "kernel/ai.onnx/LSTM/7" in kept(target="any")
    assert TUNER not in kept(target="host", table=frozenset())
    no_numpy = kept(target="host", no_numpy=True)
    assert not any(NUMPY in needs_of(name) for name in no_numpy)
    assert {name for name in everything if name.startswith(("native/", "format/"))} <= no_numpy | {
        name for name in everything if NUMPY in needs_of(name)
    }


def test_keep_all_adds_no_dependency_that_nothing_needs():
    lock = Lock(frozenset({"format/onnx"}), keep=frozenset({"all"}))
    assert lock.requirements == ["numpy>=1.24"]
    assert replace(lock, keep=lock.keep | {"dtype/ml_dtypes"}).requirements == [
        "numpy>=1.24",
        "ml_dtypes>=0.5",
    ]


def test_version_is_pinned_and_the_repair_works_as_typed(tmp_path):
    folder = Path("it's $here")
    result = slimrt("build", "Relu.onnx", "--name", "onnxruntime", "--wheel-version", "1.20.1", "-qo", folder)
    assert (result.status, result.out, result.err) == (0, "", "")
    (wheel,) = folder.glob("onnxruntime-1.20.1+slimrt.*.whl")
    assert (folder / "constraints.txt").read_text().endswith(f"\nonnxruntime=={wheel.name.split('-')[1]}\n")
    assert str(tmp_path) not in shipped_source(wheel) + (folder / "slimrt.lock").read_text()

    program = """
        import onnxruntime
        try:
            onnxruntime.InferenceSession("Neg.onnx")
        except Exception as error:
            result = onnxruntime.__version__, str(error).rpartition("rebuild: ")[2]
    """
    version, repair = run_beside(wheel, program)
    line = repair.replace("slimrt", f"{shlex.quote(sys.executable)} -m slimrt_builder", 1)
    subprocess.run(line, shell=True, check=True, capture_output=True)
    (mended,) = folder.glob(f"onnxruntime-{version}+slimrt.*.whl")
    assert run_on_wheel(mended, "Neg.onnx", [FEED], "onnxruntime")[0][0].tolist() == [1, -2]


@pytest.mark.slow
def test_repair_finds_its_build_in_a_clone_and_from_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "cache_folder", lambda: tmp_path / "cache")
    wheel = build(Path("project/dist"), "Relu.onnx", "--target", "any")
    _, *repair = shlex.split(refusal(wheel, "Neg.onnx")[0].rpartition("rebuild: ")[2])
    shutil.copytree("project", "clone")
    Path("elsewhere").mkdir()
    for place, mended, other in ("clone", "clone", "project"), ("elsewhere", "project", "elsewhere"):
        with contextlib.chdir(place):
            assert slimrt(*repair).status == 0
        assert "Neg" in Path(mended, "dist/slimrt.lock").read_text()
        assert not any("Neg" in lock.read_text() for lock in Path(other).rglob("slimrt.lock"))
        shutil.rmtree("clone", ignore_errors=True)


def write_build(folder, lock):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "slimrt.lock").write_text(lock.to_toml(), encoding="utf-8")
    history.remember(lock, Path(folder))


def test_repair_never_takes_another_build_for_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "cache_folder", lambda: tmp_path / "cache")
    native = Lock(frozenset({"format/onnx"}), keep=frozenset({"all"}), target="linux-arm64")
    locks = {
        "arm": native,
        "musl": replace(native, target="musl-arm64"),
        "cats": Lock(frozenset({"format/slim"}), models={"cats": "0" * 64}),
        "dogs": Lock(frozenset({"format/slim"}), models={"dogs": "1" * 64}),
    }
    for folder, lock in locks.items():
        write_build(folder, lock)
    assert [str(history.find_build(lock.key)) for lock in locks.values()] == [*locks]
    write_build("arm", replace(native, name="another"))
    with pytest.raises(BuildError, match="is in no folder"):
        history.find_build(native.key)


def test_repair_of_an_unknown_build_says_what_to_give():
    result = slimrt("build", "--again", "00000000", "Neg.onnx")
    assert result.status and "give FOLDER/slimrt.lock -o FOLDER" in result.err


@pytest.mark.parametrize("start", ["", "# Written by slimrt. \nslimrt==0.1.0+slimrt.h0\n"])
def test_users_own_constraints_are_never_replaced(start):
    Path("constraints.txt").write_text(f"{start}requests<3\n")
    result = slimrt("build", "Relu.onnx", "-o", ".")
    assert result.status == 1 and "constraints.txt was not made by slimrt" in result.err
    assert Path("constraints.txt").read_text() == f"{start}requests<3\n"


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({}, "pip install -c 'my dist/constraints.txt' -f 'my dist' onnxruntime"),
        ({"pyproject.toml": "["}, "pip install -c 'my dist/constraints.txt' -f 'my dist' onnxruntime"),
        (
            {"requirements.txt": ""},
            "pip install -c 'my dist/constraints.txt' -f 'my dist' -r requirements.txt onnxruntime",
        ),
        ({"pyproject.toml": "[tool.poetry]"}, f"poetry add './my dist/{WHEEL}'"),
        ({"pyproject.toml": "[tool.poetry]", "uv.lock": ""}, f"uv add './my dist/{WHEEL}'"),
        (
            {"pyproject.toml": 'project.requires-python = ">=3.9"', "uv.lock": ""},
            f"""uv add './my dist/{WHEEL}' --marker 'python_version >= "3.10"'""",
        ),
    ],
)
def test_next_command_suits_the_project(files, command):
    for name, text in files.items():
        Path(name).write_text(text)
    assert install_command([Path("my dist", WHEEL)], None) == command


def test_uv_gets_several_wheels_from_an_index_that_must_serve_every_python(capsys):
    Path("pyproject.toml").write_text('project.requires-python = ">=3.9"\n[tool.uv]')
    wheels = [Path("dist", WHEEL.replace("any", tag)) for tag in ("win_amd64", "win_arm64")]
    assert install_command(wheels, None) == "uv add --index slimrt=./dist/index onnxruntime==1.23.2+slimrt.h0"
    assert "narrowed to >=3.10" in capsys.readouterr().err
