"""What `--target` can name, and the compiler for each."""

import importlib.util
import os
import platform
import shutil
import sys
import sysconfig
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
    def instruction_sets(self) -> tuple[str, ...]:
        return ("baseline", "avx2", "avx512") if self.triple.startswith("x86_64") else ("baseline",)


PLATFORMS = {
    "linux-x86_64": Platform("linux", "manylinux_2_17_x86_64", "x86_64-linux-gnu.2.17"),
    "linux-arm64": Platform("linux", "manylinux_2_17_aarch64", "aarch64-linux-gnu.2.17"),
    "musl-x86_64": Platform("linux", "musllinux_1_1_x86_64", "x86_64-linux-musl"),
    "musl-arm64": Platform("linux", "musllinux_1_1_aarch64", "aarch64-linux-musl"),
    "macos-x86_64": Platform("darwin", "macosx_11_0_x86_64", "x86_64-macos.11.0"),
    "macos-arm64": Platform("darwin", "macosx_11_0_arm64", "aarch64-macos.11.0"),
    "windows-x86_64": Platform("win32", "win_amd64", "x86_64-windows-gnu"),
    "windows-arm64": Platform("win32", "win_arm64", "aarch64-windows-gnu"),
}
TARGETS = ("any", "host", *PLATFORMS)


def platform_of(target: str) -> Platform:
    """For any target but "any"."""
    if target != "host":
        return PLATFORMS[target]
    linux = "linux" if platform.libc_ver()[0] == "glibc" else "musl"
    system = {"linux": linux, "darwin": "macos", "win32": "windows"}.get(sys.platform)
    machine = platform.machine().lower().replace("amd64", "x86_64").replace("aarch64", "arm64")
    own_tag = sysconfig.get_platform().replace("-", "_").replace(".", "_")
    return PLATFORMS.get(f"{system}-{machine}", Platform(sys.platform, own_tag, "native"))


def local_stand_in(target: str) -> str:
    """The target itself, if this machine can run its code, and otherwise "host"."""
    return target if target == "any" or platform_of(target) == platform_of("host") else "host"


def zig_command(target: str) -> list[str] | None:
    """How to compile for a target. None leaves it to the runtime, which finds the system's compiler."""
    spec = importlib.util.find_spec("ziglang")
    has_own = os.environ.get("CC") or any(map(shutil.which, ("cc", "gcc", "clang")))
    if target == "host" and (has_own or not spec):
        return None
    if not spec or not spec.origin:
        raise BuildError(f"--target {target} needs the ziglang package: pip install ziglang")
    zig = Path(spec.origin).with_name("zig.exe" if sys.platform == "win32" else "zig")
    return [str(zig), "cc", "-target", platform_of(target).triple]


def runtime_environment(target: str) -> dict[str, str]:
    """What makes the full runtime compute as the target's wheel does here, down to the compiler."""
    if target == "any":
        return ON_NUMPY
    command = zig_command(local_stand_in(target))
    compiler = {"CC": " ".join(f'"{word}"' for word in command)} if command else {}
    return {PROVIDERS_VARIABLE: "native"} | compiler
