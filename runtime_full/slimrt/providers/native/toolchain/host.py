"""This machine's compiler, and the library that the full runtime makes with it at first use."""

from __future__ import annotations

import os
import sys
from ctypes import CDLL

from ..instruction_sets import usable_lineages
from .compiler import Compiler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

# A system's compiler may assume as much as that system does, which is too much for a wheel.
_PORTABLE = {
    "x86_64": ["-march=x86-64"],
    "aarch64": ["-mno-outline-atomics"],
    "arm": ["-march=armv7-a", "-mfpu=neon"],
}
# A 32-bit Python may run on a 64-bit kernel, as in Raspberry Pi OS.
_ARMV7_OR_LATER = ("armv7l", "armv8l", "aarch64")
_ZIG_SYSTEMS = {"win32": "windows-gnu", "darwin": "macos.11.0"}


def library_path(instruction_set: str = "", flags: Sequence[str] = ()) -> str:
    """The path of a library with every kernel, for one instruction set: by default, this CPU's best."""
    return host_compiler().library(None, [instruction_set or usable_instruction_sets()[-1]], flags)


def probe_path() -> str:
    return host_compiler().probe()


def usable_instruction_sets() -> tuple[str, ...]:
    """Those that this CPU has, the best last."""
    return tuple(lineage[0] for lineage in usable_lineages(CDLL(probe_path())))


def host_machine() -> str:
    if sys.platform == "win32":  # an emulated Python wants code of its own kind
        return "aarch64" if "ARM64" in sys.version else "x86_64"
    machine = os.uname().machine
    if sys.maxsize < 2**32 and machine in _ARMV7_OR_LATER:
        return "arm"
    return {"arm64": "aarch64", "amd64": "x86_64"}.get(machine, machine)


def host_compiler() -> Compiler:
    """CC, or else the system's compiler, or else zig."""
    machine = host_machine()
    if (sys.maxsize < 2**32 and machine != "arm") or sys.byteorder != "little":
        raise OSError("the C kernels need a little-endian machine that has 64 bits or is ARMv7")
    if given := os.environ.get("CC", "").strip():
        from shlex import split

        try:
            commands = [[word.strip('"') for word in split(given, posix=os.name == "posix")]]
        except ValueError as error:
            raise OSError(f"CC is not a command: {error}") from None
    else:
        zig = ["zig", "cc", "-target", f"{machine}-{_ZIG_SYSTEMS.get(sys.platform, 'native')}"]
        commands = [zig] if sys.platform == "win32" else [["cc"], ["gcc"], ["clang"], zig]
    # The package `ziglang` keeps zig beside its modules.
    folders = [*os.get_exec_path(), *(os.path.join(folder, "ziglang") for folder in sys.path)]
    for program, *arguments in commands:
        if path := _find_program(program, folders):
            if sys.platform != "win32" and "-target" not in arguments:
                arguments += _PORTABLE.get(machine, [])
                if sys.platform == "darwin":
                    arguments.append("-mmacosx-version-min=11.0")
            return Compiler([path, *arguments], sys.platform, machine)
    raise FileNotFoundError(f"no C compiler was found ({', '.join(command[0] for command in commands)})")


def _find_program(name: str, folders: Iterable[str]) -> str | None:
    """As shutil.which, which takes longer to import than a cached library takes to load."""
    folders = [""] if os.path.dirname(name) else filter(os.path.isabs, folders)
    paths = (os.path.join(folder, name + suffix) for folder in folders for suffix in ("", ".exe"))
    return next(
        (os.path.abspath(path) for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None
    )
