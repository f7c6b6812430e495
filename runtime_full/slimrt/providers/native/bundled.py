"""The libraries that the builder put in this package, one for each instruction set."""

from __future__ import annotations

import os
import sys


def library_path(instruction_set: str) -> str:
    suffix = {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so")
    return os.path.join(os.path.dirname(__file__), "lib", f"libslimrt_{instruction_set}.{suffix}")


def probe_path() -> str:
    return library_path("baseline")
