"""The builder and the full runtime under Wine."""

import json
import shutil
import tomllib

import numpy as np
import pytest
from packaging.requirements import Requirement

from slimrt_builder.cli.demo import DEMO_WORKLOAD
from tests.support.guests import guest
from tests.support.oracle import run_onnxruntime
from tests.support.workloads import ROOT, load_npz
from tests.support.zig_relay import serving

pytestmark = pytest.mark.slow

SOURCES = [ROOT / "runtime_full", ROOT / "tracer", ROOT / "builder"]
PROGRAM = """
import json, onnxruntime
session = onnxruntime.InferenceSession("digits \\u6570.onnx")
(logits,) = session.run(None, json.load(open("feed.json")))
print(json.dumps([logits.tolist(), onnxruntime.get_available_providers()]))
"""
SYSTEM = """
import os, subprocess, sys, threading, time
from slimrt import system
lock = os.open("lock", os.O_CREAT | os.O_RDWR)
system.wait_for_lock(lock)
rival = os.open("lock", os.O_RDWR)
assert not system._try_windows_lock(rival)
threading.Timer(0.2, os.close, [lock]).start()
system.wait_for_lock(rival)
reader = open("table", "w")
threading.Timer(0.2, reader.close).start()
system.write_atomically("table", [b"new"])
assert system.read_file("table") == b"new"
with open("table") as file:
    assert system.stamp("table") == system.stamp(file.fileno())
import ctypes
assert 1 <= system._windows_cores() <= os.cpu_count()
ctypes.windll.kernel32.SetProcessAffinityMask(ctypes.c_void_p(-1), ctypes.c_size_t(1))
assert system.usable_cores() == 1
"""


@pytest.fixture(scope="module")
def windows():
    return guest("windows-x86_64")


@pytest.fixture(scope="module")
def site(windows, tmp_path_factory):
    """The dependencies that pyproject.toml names for Windows."""
    markers = {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt"}
    listed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    wanted = [
        f"{each.name}{each.specifier}" for each in listed if not each.marker or each.marker.evaluate(markers)
    ]
    return windows.install(tmp_path_factory.mktemp("windows") / "site", *wanted, "tzdata")  # for pandas


@pytest.fixture(scope="module")
def slimrt(windows, site, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    python = windows.command[-1]

    def run(*arguments, cwd):
        variables = {"SLIMRT_CACHE": f"Z:{home}/cache", "WINEPATH": f"Z:{python.parent}", "CC": compiler}
        return windows.run("-m", "slimrt_builder", *arguments, cwd=cwd, path=[*SOURCES, site], env=variables)

    with serving(tmp_path_factory.mktemp("relay"), python) as compiler:
        yield run


def test_locks_files_in_use_and_cores(windows, tmp_path):
    windows.run("-c", SYSTEM, cwd=tmp_path, path=SOURCES)


def test_zig_comes_with_the_builder_and_is_found(windows, site):
    program = "from slimrt.providers.native.toolchain import host; print(*host.host_compiler()._command)"
    shown = windows.run("-c", program, path=[*SOURCES, site]).stdout
    assert shown.strip().endswith(r"site\ziglang\zig.exe cc -target x86_64-windows-gnu")


def test_demo(slimrt, tmp_path):
    shown = slimrt("demo", cwd=tmp_path).stdout
    assert "Verified" in shown
    assert r"pip install -c generated\demo\constraints.txt -f generated\demo slimrt" in shown
    assert len([*tmp_path.glob("generated/demo/*-py3-none-any.whl")]) == 1


def test_native_build_for_a_program(slimrt, windows, tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")  # Wine takes the encoding of file names from it
    feed = load_npz(DEMO_WORKLOAD / "zero_to_nine.npz")
    shutil.copy(DEMO_WORKLOAD / "model.onnx", tmp_path / "digits \u6570.onnx")
    (tmp_path / "feed.json").write_text(json.dumps({name: array.tolist() for name, array in feed.items()}))
    (tmp_path / "app.py").write_text(PROGRAM)
    shown = slimrt("build", "--no-numpy", "-o", "R&D dist", "--", "python", "app.py", cwd=tmp_path).stdout
    assert "Verified" in shown
    assert '-f "R&D dist"' in shown
    (wheel,) = tmp_path.glob("R&D dist/onnxruntime-*-win_amd64.whl")
    (expected,) = run_onnxruntime(DEMO_WORKLOAD / "model.onnx", feed)
    for _ in "unpacks the library", "finds it unpacked":
        done = windows.run("app.py", cwd=tmp_path, path=[wheel], env={"USERPROFILE": f"Z:{tmp_path}"})
        logits, providers = json.loads(done.stdout)
        assert "NativeExecutionProvider" in providers
        assert expected == pytest.approx(np.array(logits), abs=1e-4)
