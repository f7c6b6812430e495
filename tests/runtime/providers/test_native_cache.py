"""Compiling at first use. Most cases compile only the probe for the CPU, which takes a moment."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from slimrt.providers.native.toolchain import cache
from slimrt.providers.native.toolchain.compiler import configuration_header
from slimrt.providers.native.toolchain.host import probe_path, usable_instruction_sets
from slimrt_builder.cli.demo import DEMO_WORKLOAD
from tests.support.native import needs_native
from tests.support.oracle import run_onnxruntime
from tests.support.workloads import load_npz

pytestmark = needs_native

PROBE = "from slimrt.providers.native.toolchain.host import *; print(usable_instruction_sets()[0])"
SESSION = f"""
import numpy, slimrt
session = slimrt.InferenceSession({str(DEMO_WORKLOAD / "model.onnx")!r})
(scores,) = session.run(None, dict(numpy.load({str(DEMO_WORKLOAD / "zero_to_nine.npz")!r})))
print(*scores.argmax(1), "NativeExecutionProvider" in slimrt.get_available_providers())
"""
WITHOUT_ZIG = """
import numpy, os, slimrt, sys
sys.path = [folder for folder in sys.path if not os.path.isdir(f"{folder}/ziglang")]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SLIMRT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SLIMRT_PROVIDERS", "native")
    return tmp_path / "cache"


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    """Makes CC a script that does something first, and returns a function that counts its runs."""

    def install(first=""):
        script, log = tmp_path / "compiler", tmp_path / "log"
        script.write_text(f'#!/bin/sh\necho >> "{log}"\n{first}\nexec "{shutil.which("cc")}" "$@"\n')
        script.chmod(0o755)
        log.write_text("")
        monkeypatch.setenv("CC", str(script))
        return lambda: len(log.read_text())

    return install


@pytest.fixture(scope="module")
def on_numpy():
    """What SESSION prints without the native provider."""
    (scores,) = run_onnxruntime(DEMO_WORKLOAD / "model.onnx", load_npz(DEMO_WORKLOAD / "zero_to_nine.npz"))
    return " ".join(map(str, [*scores.argmax(1), False]))


def start(program):
    return subprocess.Popen([sys.executable, "-W", "error", "-c", program], stdout=subprocess.PIPE, text=True)


def output(process):
    return process.communicate()[0].strip()


def warned(program):
    """What the program prints, and the warnings that it gives."""
    done = subprocess.run([sys.executable, "-W", "always", "-c", program], capture_output=True, text=True)
    return done.stdout.strip(), re.findall(r"RuntimeWarning: (.*)", done.stderr)


def test_importing_probes_nothing_and_writes_nothing(folder, compiler):
    runs = compiler()
    assert output(start("import slimrt, sys; print('ctypes' in sys.modules)")) == "False"
    assert not runs()
    assert not folder.exists()


def test_racing_processes_compile_once(compiler):
    runs = compiler("sleep 0.2")
    assert [*map(output, [start(PROBE) for _ in range(3)])] == ["baseline"] * 3
    assert runs() == 3  # two objects, and linking them


def test_a_process_killed_while_compiling_leaves_no_harm(tmp_path, compiler):
    compiler(f'mkdir "{tmp_path}/once" 2>/dev/null && echo junk > cpu.o && kill -9 $PPID && exit')
    assert output(start(PROBE)) == ""
    assert output(start(PROBE)) == "baseline"


@pytest.mark.parametrize("kept", [0, 1000], ids=["emptied", "cut off"])
def test_damaged_files_are_made_again(folder, kept):
    whole = Path(probe_path()).read_bytes()
    for path in [*folder.glob("*/*.o"), *folder.glob("*/*.so")]:
        os.truncate(path, kept)
    assert Path(probe_path()).read_bytes() == whole


def test_another_compiler_gets_its_own_entry(compiler):
    usual = probe_path()
    compiler()
    assert probe_path() != usual


def test_a_failing_compiler_is_tried_once_a_day(folder, compiler, on_numpy):
    runs = compiler("echo no room >&2; exit 1")
    printed, (warning,) = warned(SESSION)
    assert printed == on_numpy and "no room" in warning
    with pytest.raises(OSError, match="no room"):
        probe_path()
    assert runs() == 1
    for failure in folder.glob("*/failure.txt"):
        os.utime(failure, (0, 0))
    with pytest.raises(OSError, match="no room"):
        probe_path()
    assert runs() == 2


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("CC", "no-such-compiler", "no C compiler was found (no-such-compiler)"),
        ("CC", "true", "true failed"),
        ("CC", "'", "CC is not a command"),
        ("PATH", "", "no C compiler was found"),
        ("SLIMRT_CACHE", f"{__file__}/x", "cannot make the cache folder"),
    ],
)
def test_without_a_compiler_or_a_cache_all_runs_on_numpy_and_one_warning_says_why(
    variable, value, cause, monkeypatch, on_numpy
):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv(variable, value)
    printed, (warning,) = warned(WITHOUT_ZIG + SESSION * 2)
    assert printed.splitlines() == [on_numpy] * 2
    assert "several times slower" in warning and cause in warning


def test_a_machine_with_no_compiler_uses_zig(monkeypatch):
    pytest.importorskip("ziglang")
    monkeypatch.delenv("CC", raising=False)
    usable = usable_instruction_sets()
    monkeypatch.setenv("PATH", "")
    assert usable_instruction_sets() == usable


def test_whoever_asks_for_numpy_gets_no_warning(monkeypatch, on_numpy):
    monkeypatch.setenv("CC", "no-such-compiler")
    model = str(DEMO_WORKLOAD / "model.onnx")
    program = f"import slimrt; slimrt.InferenceSession({model!r}, None, ['NumpyExecutionProvider']); print(1)"
    assert warned(program) == ("1", [])
    monkeypatch.setenv("SLIMRT_PROVIDERS", "numpy")
    assert warned(SESSION) == (on_numpy, [])


@pytest.mark.parametrize(
    ("own_mode", "parent_mode", "is_used"),
    [
        (0o755, 0o755, True),
        (0o700, 0o1777, True),
        (0o777, 0o700, False),
        (0o1777, 0o700, False),
        (0o700, 0o777, False),
    ],
)
def test_a_folder_that_others_can_write_is_refused(folder, own_mode, parent_mode, is_used):
    path = probe_path()
    folder.chmod(own_mode)
    folder.parent.chmod(parent_mode)
    if is_used:
        assert probe_path() == path
    else:
        with pytest.raises(PermissionError, match="another user can write"):
            probe_path()


def test_a_folder_of_another_user_is_refused(folder, monkeypatch):
    folder.mkdir()
    if os.geteuid():
        monkeypatch.setattr(os, "geteuid", lambda: folder.stat().st_uid + 1)
    else:
        os.chown(folder, 12345, -1)
    with pytest.raises(PermissionError, match="another user can write"):
        cache.cache_folder()


def test_the_variable_only_lowers_the_instruction_set(monkeypatch):
    monkeypatch.delenv("SLIMRT_INSTRUCTION_SET", raising=False)
    usable = usable_instruction_sets()
    for limit, expected in ("baseline", usable[:1]), ("avx2", usable[:2]), ("amx", usable):
        monkeypatch.setenv("SLIMRT_INSTRUCTION_SET", limit)
        assert usable_instruction_sets() == expected
    monkeypatch.setenv("SLIMRT_INSTRUCTION_SET", "sse")
    with pytest.warns(UserWarning, match="'sse' is not one of"):
        assert usable_instruction_sets() == usable


def test_the_header_switches_on_just_the_kernels_given():
    assert configuration_header({"gemm", "copy"}) == "#define KERNEL_COPY 1\n#define KERNEL_GEMM 1\n"
