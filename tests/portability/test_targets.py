"""Native wheels on other CPUs, under qemu, and cross-compiled for other systems."""

import os
import pickle
import shutil
import subprocess
import sys
import zipfile
from collections import Counter

import pytest

from scripts.zoo import zoo
from slimrt import registry
from slimrt.loading import read_model
from slimrt_builder.catalogue import full_catalogue
from slimrt_builder.commands.demo import DEMO_WORKLOAD
from slimrt_builder.lock import Lock
from slimrt_builder.packing.machine_code import libraries
from slimrt_builder.packing.package import build_wheel, package_files
from slimrt_builder.targets import PLATFORMS, platform_of
from tests.support.environments import require, uv
from tests.support.node_cases import node_cases
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.wheels import build, slimrt
from tests.support.workloads import tolerance, zoo_model

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform_of("host") != PLATFORMS["linux-x86_64"], reason="set up for x86-64 Debian"),
]

EVERYTHING = frozenset(it.id for it in full_catalogue().values() if not it.requires)
CASES_FOR_AN_OP = 2
GUEST = """
import pickle, sys
sys.path.insert(0, sys.argv[1])
import numpy, slimrt
lanes = slimrt._runtime.load("provider/native")().library.lanes
def run(model, feed):
    session = slimrt.InferenceSession(model, providers=[("NativeExecutionProvider", {"min_work": 0})])
    session.disable_fallback()
    return session.run(None, feed)
pickle.dump((lanes, [run(*case) for case in pickle.load(sys.stdin.buffer)]), sys.stdout.buffer)
"""
# A foreign library's magic number, and where its header says which machine it is for.
HEADERS = {
    "musl-arm64": (b"\x7fELF", b"\x03\x00\xb7\x00"),
    "macos-x86_64": (b"\xcf\xfa\xed\xfe", b"\x07\x00\x00\x01"),
    "macos-arm64": (b"\xcf\xfa\xed\xfe", b"\x0c\x00\x00\x01"),
    "windows-x86_64": (b"MZ", b"PE\0\0\x64\x86"),
    "windows-arm64": (b"MZ", b"PE\0\0\x64\xaa"),
}


@pytest.fixture(scope="module")
def cases():
    """A model, a feed and a check: a few node tests for each op that runs natively, and a real model."""
    found, taken = [], Counter()
    for case in node_cases().values():
        is_plain = all(
            getattr(it, "dtype", None) in ("f4", "i8", "i4", "u1", "i1", "?") for it in case.feed.values()
        )
        nodes = read_model(case.model).graph.nodes if is_plain and "cast" not in case.name else []
        if len(nodes) == 1 and nodes[0].op in registry.NATIVE and taken[nodes[0].op] < CASES_FOR_AN_OP:
            taken[nodes[0].op] += 1
            found.append((case.model, case.feed, case.check))
    model, feed = zoo_model("ppocr-cls").read_bytes(), zoo.feeds("ppocr-cls", "other")[0]
    expected = run_onnxruntime(model, feed)
    return [*found, (model, feed, lambda outputs: assert_same(outputs, expected, **tolerance("ppocr-cls")))]


def lanes_after_checking(cases, target, python, folder):
    lock = Lock(EVERYTHING, target=target)
    with zipfile.ZipFile(build_wheel(lock, package_files(lock), folder / "build")) as wheel:
        wheel.extractall(folder / "site")
    given = pickle.dumps([(model, feed) for model, feed, _ in cases])
    environment = {name: it for name, it in os.environ.items() if not name.startswith("SLIMRT_")}
    command = [*python, "-I", "-c", GUEST, folder / "site"]
    done = subprocess.run(command, input=given, capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr.decode()
    lanes, results = pickle.loads(done.stdout)
    for (*_, check), outputs in zip(cases, results, strict=True):
        check(outputs)
    return lanes


def debian_for_arm64(folder):
    """Unpacks Debian's Python under `folder`, and leaves the system's own package state alone."""
    for part in "lists/partial", "archives/partial":
        (folder / part).mkdir(parents=True)
    (folder / "status").touch()
    settings = {"APT::Architecture": "arm64", "APT::Architectures": "arm64", "Dir::State": folder}
    settings |= {"Dir::State::status": folder / "status", "Dir::Cache": folder}
    apt = [require(shutil.which("apt-get"), "apt"), "-qq", *(f"-o{key}={it}" for key, it in settings.items())]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run(
        [*apt, "install", "--download-only", "--no-install-recommends", "python3", "libstdc++6"], check=True
    )
    for package in folder.glob("archives/*.deb"):
        subprocess.run(["dpkg-deb", "-x", package, folder / "root"], check=True)
    if not (folder / "root/lib").exists():
        (folder / "root/lib").symlink_to("usr/lib")
    return folder / "root"


def test_arm64_under_qemu(cases, tmp_path):
    qemu, root = require(shutil.which("qemu-aarch64"), "qemu-user"), debian_for_arm64(tmp_path / "debian")
    python = (root / "usr/bin/python3").resolve()
    platform = [
        "--python-platform",
        "aarch64-manylinux_2_28",
        "--python-version",
        python.name.removeprefix("python"),
    ]
    uv("pip", "install", "--python", sys.executable, *platform, "--target", tmp_path / "site", "numpy>=2")
    assert (
        lanes_after_checking(cases, "linux-arm64", [qemu, "-cpu", "cortex-a72", "-L", root, python], tmp_path)
        == 4
    )


def test_wheel_built_here_runs_on_a_cpu_without_avx(cases, tmp_path):
    qemu = require(shutil.which("qemu-x86_64"), "qemu-user")
    assert lanes_after_checking(cases, "host", [qemu, "-cpu", "Nehalem", sys.executable], tmp_path) == 4


def test_musl_library_asks_for_no_libc_and_so_runs_here_too(cases, tmp_path):
    assert lanes_after_checking(cases, "musl-x86_64", [sys.executable], tmp_path) >= 4
    for library in (tmp_path / "site/slimrt/lib").iterdir():
        assert "NEEDED" not in subprocess.check_output(["objdump", "-p", library], text=True)
        wanted = subprocess.check_output(["nm", "-Duj", library], text=True).split()
        assert set(wanted) <= {"sched_yield", "memcpy", "memmove", "memset"}


def test_a_foreign_build_says_what_was_not_run(tmp_path):
    result = slimrt("build", DEMO_WORKLOAD, "--target", "linux-arm64", "-o", tmp_path / "first")
    assert "the libraries for linux-arm64 were built but not run" in result.out, result.err
    (wheel,) = tmp_path.glob("first/*-py3-none-manylinux_2_17_aarch64.whl")
    assert build(tmp_path / "second", wheel.with_name("slimrt.lock")).read_bytes() == wheel.read_bytes()


@pytest.mark.parametrize("target", HEADERS)
def test_libraries_for_other_systems_are_the_same_from_any_cache(target, tmp_path, monkeypatch):
    if target.startswith("windows") and not os.environ.get("SLIMRT_TEST_WINDOWS"):
        pytest.skip("zig's first build for Windows takes minutes; set SLIMRT_TEST_WINDOWS=1")
    built = []
    for cache in "one", "another":
        monkeypatch.setenv("SLIMRT_CACHE", str(tmp_path / cache))
        built.append(libraries({"provider/native", "c/copy"}, target))
    assert built[0] == built[1]
    assert len(built[0]) == len(PLATFORMS[target].instruction_sets)
    magic, machine = HEADERS[target]
    for content in built[0].values():
        assert content.startswith(magic)
        assert machine in content[:256]
        assert b"slimrt_copy" in content
