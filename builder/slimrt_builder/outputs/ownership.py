"""Tells the files that slimrt wrote from a user's own of the same names, by what they hold.

Nothing beside a file vouches for it, so folders can be copied, and committed in part. What is recognised
here is a stored format: the files of every release must stay recognised.
"""

import email
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from ..errors import BuildError
from ..lock import read_lock
from ..sources.trace_reader import read_trace

# Says whether a regular file is one that slimrt wrote, and of the kind that is about to take its place.
Kind = Callable[[Path], bool]
_START_BYTES = 1024
UNREADABLE_ARCHIVE = (OSError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


def is_registry(path: Path) -> bool:
    return _starts(path, rb'"""The components of this build(\. G|, g)enerated from their markers')


def is_report(path: Path) -> bool:
    return _starts(path, rb"\s*<!doctype html>.*<title>slimrt (build|report): ")


def is_size_table(path: Path) -> bool:
    return _starts(path, rb"build,ops,components,wheel_bytes,installed_bytes,dependency_bytes,")


def is_config(path: Path) -> bool:
    return _starts(path, rb"# The ops that a reduced build of onnxruntime needs\. Written by slimrt\.")


def is_constraints(path: Path) -> bool:
    """Only while it holds the pin and nothing else: lines that were added are the user's."""
    pattern = rb"(\xef\xbb\xbf)?# Written by slimrt\. [^\n]*\n[\w-]+==[\w.!]+\+slimrt\.\w+\s*\Z"
    return path.stat().st_size <= _START_BYTES and _starts(path, pattern)


def is_index_page(path: Path) -> bool:
    return _starts(path, rb"<!doctype html>\s*<title>slimrt index: ")


def is_lock(path: Path) -> bool:
    return _starts(path, rb"# To build the same \w+ again: slimrt build") or _parses(path, read_lock)


def is_trace(path: Path) -> bool:
    return _starts(path, rb"domain,name,[\w,]+\s+trace,format/") or _parses(path, read_trace)


def is_trace_of_a_build(path: Path) -> bool:
    """A trace that lies anywhere else may be the only record of a program's run."""
    lock, registry = path.with_name("slimrt.lock"), path.with_name("registry.py")
    in_build = (lock.is_file() and is_lock(lock)) or (registry.is_file() and is_registry(registry))
    return in_build and is_trace(path)


def is_wheel(path: Path) -> bool:
    """Under the name that slimrt gave it: a renamed one is a copy that somebody means to keep."""
    release = re.match(r"[^-]+-[^-]+\+slimrt\.\w+", path.name)
    if not release:
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            description = email.message_from_bytes(archive.read(f"{release[0]}.dist-info/WHEEL"))
    except UNREADABLE_ARCHIVE:
        return False
    platforms = (tag.removeprefix("py3-none-") for tag in description.get_all("Tag", []))
    return path.name == f"{release[0]}-py3-none-{'.'.join(platforms)}.whl"


def _starts(path: Path, pattern: bytes) -> bool:
    with path.open("rb") as file:
        return bool(re.match(pattern, file.read(_START_BYTES), re.DOTALL))


def _parses(path: Path, read: Callable[[Path], object]) -> bool:
    """For the files that users may edit, and so save in another encoding or layout."""
    try:
        return bool(read(path))
    except BuildError:
        return False
