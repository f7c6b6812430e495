"""What each library says of itself, and asks of its system. For some targets, that is all that is known."""

import hashlib
import json
import shutil
import struct
import subprocess
from pathlib import Path

import lief
import pytest

from slimrt.providers.native.toolchain.header import abi_header
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.cli.demo import DEMO_WORKLOAD
from slimrt_builder.link.machine_code import libraries
from slimrt_builder.targets import PLATFORMS, zig_command
from tests.support.environments import require
from tests.support.guests import debian_root
from tests.support.wheels import build, slimrt

pytestmark = pytest.mark.slow

EXPORTS = {"slimrt_run", "slimrt_help", "slimrt_team_size", "slimrt_usable_sets", "slimrt_gather_baseline"}
WASM_IMPORTS = """
const library = new WebAssembly.Module(require("fs").readFileSync(0));
const sections = WebAssembly.Module.customSections(library, "dylink.0");
console.log(JSON.stringify([sections.length, WebAssembly.Module.imports(library)]));
"""


def library_of(target, components=None):
    """By default, with every kernel."""
    (content,) = libraries(components or set(full_catalogue()), target).values()
    return content


def assert_exports_only_ours(names):
    assert {*names} >= EXPORTS
    assert [name for name in names if not name.startswith("slimrt_")] == []


@pytest.mark.parametrize(
    ("target", "machine"), [("linux-x86_64", "X86_64"), ("linux-arm64", "AARCH64"), ("linux-armv7", "ARM")]
)
def test_linux_library_needs_no_libc(target, machine):
    library = lief.parse(library_of(target))
    assert library.header.machine_type.name == machine
    assert not library.libraries
    # It tells arm64's dot products, and any libc has it.
    wanted = {(symbol.name, symbol.binding.name) for symbol in library.imported_symbols}
    assert wanted <= {("getauxval", "WEAK")}
    assert_exports_only_ours([symbol.name for symbol in library.exported_symbols])
    assert library.has_nx


def test_the_system_compiler_needs_no_libc_either():
    library = lief.parse(library_of("host"))
    assert not library.libraries and {symbol.name for symbol in library.imported_symbols} <= {"getauxval"}


@pytest.mark.parametrize(
    ("machine", "architecture", "emulator"), [("x86_64", "amd64", "x86_64"), ("arm64", "arm64", "aarch64")]
)
def test_musl_loads_and_runs_the_library(machine, architecture, emulator, tmp_path):
    """Debian has no Python for musl, so a C program takes its place."""
    qemu, root = require(shutil.which(f"qemu-{emulator}"), "qemu-user"), debian_root(architecture, "musl-dev")
    (tmp_path / "libslimrt.so").write_bytes(content := library_of(f"musl-{machine}"))
    assert content == library_of(f"linux-{machine}")  # so what glibc's Python runs is this too
    (tmp_path / "abi.h").write_text(abi_header())
    (headers,) = root.glob("usr/include/*-linux-musl")
    (start,), (libc, *_) = root.glob("usr/lib/*-linux-musl/Scrt1.o"), root.glob("**/*-linux-musl/libc.so")
    options = "-O1", "-nostdinc", f"-I{headers}", "-I.", "-nostdlib", "-fno-stack-protector", "-pie"
    compiler = *zig_command(f"musl-{machine}"), *options, Path(__file__).with_name("musl_host.c")
    subprocess.run([*compiler, start, libc, "-o", "host"], cwd=tmp_path, check=True)
    command = qemu, libc, "./host", "./libslimrt.so", "slimrt_gather_baseline"  # musl's libc is its loader
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "musl\n"


@pytest.mark.parametrize(("target", "machine"), [("windows-x86_64", "AMD64"), ("windows-arm64", "ARM64")])
def test_windows_library_needs_only_kernel32(target, machine):
    library = lief.parse(library_of(target))
    assert library.header.machine.name == machine
    assert [dependency.name.lower() for dependency in library.imports] == ["kernel32.dll"]
    assert {it.name for it in library.imported_functions} <= {"SwitchToThread", "IsProcessorFeaturePresent"}
    assert_exports_only_ours([entry.name for entry in library.get_export().entries])
    # Windows on Arm loads no DLL that cannot move.
    assert {"DYNAMIC_BASE", "NX_COMPAT"} <= {
        it.name for it in library.optional_header.dll_characteristics_lists
    }
    assert library.optional_header.major_subsystem_version <= 10


@pytest.mark.parametrize(("target", "machine"), [("macos-x86_64", "X86_64"), ("macos-arm64", "ARM64")])
def test_macos_library_suits_its_tag(target, machine):
    library = lief.parse(library_of(target))
    assert library.header.cpu_type.name == machine
    major, minor, _ = library.build_version.minos
    assert PLATFORMS[target].tag == f"macosx_{major}_{minor}_{machine.lower()}"
    assert {it.name for it in library.libraries} - {"kernels.dylib"} == {"/usr/lib/libSystem.B.dylib"}
    of_the_system = {"_sched_yield", "_sysctlbyname", "dyld_stub_binder", "___chkstk_darwin"}
    assert {symbol.name for symbol in library.imported_symbols} <= of_the_system
    linkers_own = {"__mh_dylib_header", "___dso_handle"}
    assert_exports_only_ours([it.name[1:] for it in library.exported_symbols if it.name not in linkers_own])


def test_apple_silicon_library_has_a_valid_signature():
    """It is ad hoc: a digest of each page before it. Without that, macOS kills the process."""
    content = library_of("macos-arm64")
    signature = lief.parse(content).code_signature
    directory = signature.data_offset + struct.unpack_from(">I", content, signature.data_offset + 16)[0]
    magic, _, _, flags, digests, _, _, pages, signed, size, kind, _, page_bits = struct.unpack_from(
        ">9I4B", content, directory
    )
    assert (magic, flags & 2, size, kind, signed) == (0xFADE0C02, 2, 32, 2, signature.data_offset)
    starts = range(0, signed, page := 2**page_bits)
    expected = b"".join(
        hashlib.sha256(content[start : min(start + page, signed)]).digest() for start in starts
    )
    assert content[directory + digests :][: pages * size] == expected


def test_pyodide_library_is_a_side_module_that_calls_nothing():
    node = require(shutil.which("node"), "Node.js")
    sections, imports = json.loads(
        subprocess.check_output([node, "-e", WASM_IMPORTS], input=library_of("pyodide"))
    )
    assert sections == 1
    assert [it for it in imports if it["kind"] == "function" or it["module"] != "env"] == []


@pytest.mark.parametrize("target", ["linux-armv7", "musl-arm64", "macos-arm64", "windows-arm64", "pyodide"])
def test_library_is_the_same_from_any_cache(target, tmp_path, monkeypatch):
    built = []
    for cache in "one", "another":
        monkeypatch.setenv("SLIMRT_CACHE", str(tmp_path / cache))
        built.append(library_of(target, {"provider/native", "c/copy"}))
    assert built[0] == built[1]


def test_a_foreign_build_says_what_was_not_run(tmp_path):
    result = slimrt("build", DEMO_WORKLOAD, "--target", "linux-armv7", "-o", tmp_path / "first")
    assert "the libraries for linux-armv7 were built but not run" in result.out, result.err
    (wheel,) = tmp_path.glob("first/*-py3-none-manylinux2014_armv7l.manylinux_2_17_armv7l.whl")
    assert build(tmp_path / "second", wheel.with_name("slimrt.lock")).read_bytes() == wheel.read_bytes()
