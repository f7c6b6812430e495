"""The library that the builder put in this package."""

from __future__ import annotations

import os
import sys

from ...errors import Fail
from ...system import read_file, write_atomically


def library_path() -> str:
    suffix = {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so")
    return loadable(os.path.join(os.path.dirname(__file__), "lib", f"libslimrt.{suffix}"))


def loadable(path: str) -> str:
    """The path of a file of this package, or, since no system loads from a zip, of a copy."""
    if os.path.isfile(path):
        return path
    content = __spec__.loader.get_data(path)  # type: ignore[union-attr]
    return _copy_in_memory(content) or _copy_in_cache(content)


def _copy_in_memory(content: bytes) -> str:
    """Linux needs no writable disk. The descriptor stays open, as the loader tells libraries by path."""
    try:
        descriptor = os.memfd_create("slimrt")
        with open(descriptor, "wb", closefd=False) as file:
            file.write(content)
    except (AttributeError, OSError):
        return ""
    path = f"/proc/self/fd/{descriptor}"
    return path if os.path.exists(path) else ""


def _copy_in_cache(content: bytes) -> str:
    """Never among temporary files, which others can write, and where Windows would keep one for each run."""
    from hashlib import sha256

    folder = os.path.join(os.path.expanduser("~"), ".cache", "slimrt")
    if not os.path.isabs(folder):
        raise OSError("they are in a zip, and this user has no home folder to unpack them in")
    os.makedirs(folder, 0o700, exist_ok=True)
    path = os.path.join(folder, f"{sha256(content).hexdigest()[:24]}.kernels")
    try:
        if read_file(path) != content:
            write_atomically(path, [content])
    except Fail as error:
        if read_file(path) != content:  # or else another process was first, and has it in use
            raise OSError(error) from None
    return path
