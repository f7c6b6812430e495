"""What `--target` can name, and the compiler for each."""

import importlib.util
import os
import platform
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .errors import BuildError

PROVIDERS_VARIABLE = "SLIMRT_PROVIDERS"
ON_NUMPY = {PROVIDERS_VARIABLE: "numpy"}


class Platform(NamedTuple):
    """`system` is its `sys.platform`, `tag` ends a wheel's name, and `triple` is its name to zig."""

    system: str
    tag: str
    triple: str

    @property
    def machine(self) -> str:
        return self.triple.partition("-")[0]


# A library for Linux names no libc, so glibc and musl share one.
PLATFORMS = {
    "linux-x86_64": Platform("linux", "manylinux_2_17_x86_64", "x86_64-linux-gnu"),
    "linux-arm64": Platform("linux", "manylinux_2_17_aarch64", "aarch64-linux-gnu"),
    "linux-armv7": Platform("linux", "manylinux_2_17_armv7l", "arm-linux-gnueabihf"),
    "musl-x86_64": Platform("linux", "musllinux_1_1_x86_64", "x86_64-linux-gnu"),
    "musl-arm64": Platform("linux", "musllinux_1_1_aarch64", "aarch64-linux-gnu"),
    "macos-x86_64": Platform("darwin", "macosx_11_0_x86_64", "x86_64-macos.11.0"),
    "macos-arm64": Platform("darwin", "macosx_11_0_arm64", "aarch64-macos.11.0"),
    "windows-x86_64": Platform("win32", "win_amd64", "x86_64-windows-gnu"),
    "windows-arm64": Platform("win32", "win_arm64", "aarch64-windows-gnu"),
    "pyodide": Platform("emscripten", "pyemscripten_2026_0_wasm32", "wasm32-emscripten"),
}
TARGETS = ("any", "host", *PLATFORMS)
# The builder is a tool in an environment of its own, which a plain `pip install` would miss.
REINSTALL = "in slimrt's folder, run pipx install --force {0} (or: uv tool install --force {0})"


def parse_targets(text: str) -> tuple[str, ...]:
    """Those of a list such as "linux-x86_64,any", in a fixed order, and one for each kind of wheel."""
    names = {name.strip() for name in text.split(",")}
    if unknown := names - {*TARGETS, "all"}:
        raise BuildError(f"{min(unknown)!r} is no target; choose from {', '.join(TARGETS)}, all")
    if "all" in names:
        names |= PLATFORMS.keys()
    if any(PLATFORMS.get(name) == platform_of("host") for name in names):
        names.discard("host")
    return tuple(target for target in TARGETS if target in names)


def leading_target(targets: Sequence[str]) -> str:
    """The one to trace and verify for: a native one, whose trace serves the rest, and if possible ours."""
    return min(targets, key=lambda target: (target == "any", local_stand_in(target) != target))


def platform_of(target: str) -> Platform:
    """For any target but "any"."""
    if target != "host":
        return PLATFORMS[target]
    linux = "linux" if platform.libc_ver()[0] == "glibc" else "musl"
    system = {"linux": linux, "darwin": "macos", "win32": "windows"}.get(sys.platform)
    machine = platform.machine().lower().replace("amd64", "x86_64").replace("aarch64", "arm64")
    if sys.maxsize < 2**32:  # the kernel may have 64 bits all the same, as in Raspberry Pi OS
        machine = "armv7" if machine in ("armv7l", "armv8l", "arm64") else ""
    own_tag = sysconfig.get_platform().replace("-", "_").replace(".", "_")
    return PLATFORMS.get(f"{system}-{machine}", Platform(sys.platform, own_tag, "native"))


def local_stand_in(target: str) -> str:
    """The target itself, if this machine can run its code, and otherwise "host"."""
    return target if target == "any" or platform_of(target) == platform_of("host") else "host"


def zig_command(target: str) -> list[str] | None:
    """How to compile for a target. None leaves it to the runtime, which finds the system's compiler."""
    spec = importlib.util.find_spec("ziglang")
    usual = () if sys.platform == "win32" else ("cc", "gcc", "clang")  # MinGW's gcc cannot compile for AVX
    has_own = os.environ.get("CC") or any(map(shutil.which, usual))
    if target == "host" and (has_own or not spec):
        return None
    if not spec or not spec.origin:
        raise BuildError(
            f"--target {target} needs zig, from the extra `cross`: " + REINSTALL.format("'.[cross]'")
        )
    zig = Path(spec.origin).with_name("zig.exe" if sys.platform == "win32" else "zig")
    return [str(zig), "cc", "-target", platform_of(target).triple]


def runtime_environment(target: str) -> dict[str, str]:
    """What makes the full runtime compute as the target's wheel does here, down to the compiler."""
    if target == "any":
        return ON_NUMPY
    command = zig_command(local_stand_in(target))
    compiler = {"CC": " ".join(f'"{word}"' for word in command)} if command else {}
    return {PROVIDERS_VARIABLE: "native"} | compiler
