"""The libraries of a vendored runtime, which has one for each platform that it was built for."""

from __future__ import annotations

import os
import sys
from errno import ENOENT

from .bundled import loadable

_SYSTEMS = {"win32": "windows", "darwin": "macos"}
_MACHINES = {"aarch64": "arm64", "amd64": "x86_64"}
# A kernel of 64 bits may run a Python of 32, as in Raspberry Pi OS.
_NARROW_MACHINES = {"arm64": "armv7", "armv8l": "armv7", "armv7l": "armv7", "x86_64": "x86"}


def platform_name() -> str:
    """As `--target` has it. One library serves both glibc and musl."""
    if sys.platform == "emscripten":
        return "pyodide"
    if sys.platform == "win32":  # an emulated Python wants code of its own kind
        machine = "arm64" if "ARM64" in sys.version else "x86_64"
    else:
        machine = os.uname().machine
    machine = _MACHINES.get(machine, machine)
    if sys.maxsize < 2**32:
        machine = _NARROW_MACHINES.get(machine, machine)
    return f"{_SYSTEMS.get(sys.platform, sys.platform)}-{machine}"


def library_path() -> str:
    platform = platform_name()
    path = os.path.join(os.path.dirname(__file__), "kernels", f"{platform}.slimlib")
    try:
        return loadable(path)
    except OSError as error:
        if error.errno not in (0, ENOENT):  # zipimport gives 0
            raise
        raise OSError(f"{__package__} has none for {platform}, which would be {path}") from None
