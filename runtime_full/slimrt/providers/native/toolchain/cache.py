"""The user's cache of machine code: a folder for each recipe, and in it a file named after its own digest.

A file appears by one rename, and is checked against its name before each use. So a process that is killed
or loses a race leaves nothing that another would trust, and a damaged file is simply made again.
"""

from __future__ import annotations

import os
import stat
import sys
import time
from hashlib import sha256

from ....system import wait_for_lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_FAILURE = "failure.txt"
_RETRY_SECONDS = 24 * 3600  # a failure may have been the machine's, such as a lack of memory


class CompileError(OSError):
    """The compiler ran and refused, so it would do the same again."""


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:24]


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def cached(recipe: object, name: str, make: Callable[[str], None]) -> str:
    """The path of the file that `make(folder)` leaves there as `name`. `recipe` is all that decides it."""
    folder = os.path.join(cache_folder(), digest(repr(recipe).encode()))
    _make_folder(folder)
    if path := _intact(folder, name):
        return path
    with open(os.path.join(folder, "lock"), "wb") as lock:
        wait_for_lock(lock.fileno())  # only spares racing processes the same work
        return _intact(folder, name) or _make_once(folder, name, make)


def cache_folder() -> str:
    """SLIMRT_CACHE, or the system's usual place. Whoever can write there can run code as this user."""
    usual = {"win32": os.environ.get("LOCALAPPDATA"), "darwin": "~/Library/Caches"}.get(sys.platform)
    parent = os.environ.get("XDG_CACHE_HOME") or usual or "~/.cache"
    folder = os.path.expanduser(os.environ.get("SLIMRT_CACHE") or os.path.join(parent, "slimrt"))
    if folder.startswith("~"):
        raise OSError("this user has no home folder; set SLIMRT_CACHE")
    folder = os.path.realpath(folder)
    _make_folder(folder)
    _require_private(folder)
    return folder


def _make_folder(folder: str) -> None:
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
    except OSError as error:
        raise OSError(
            f"cannot make the cache folder {folder}: {error.strerror}; set SLIMRT_CACHE to a private folder"
        ) from error


def _require_private(folder: str) -> None:
    if sys.platform == "win32":  # which has no modes; a profile's folders are private by their ACL
        return
    user, path, below = os.geteuid(), folder, ""
    while path != below:
        status = os.stat(path)
        # Many systems give each user a group of their own, with the same number, and a umask to match.
        others_write = status.st_mode & (stat.S_IWOTH | stat.S_IWGRP * (status.st_gid != user))
        # In a sticky folder, such as /tmp, others can add names but cannot replace ours.
        if status.st_uid not in (0, user) or (others_write and not (below and status.st_mode & stat.S_ISVTX)):
            raise PermissionError(f"another user can write to {path}; set SLIMRT_CACHE to a private folder")
        path, below = os.path.dirname(path), path


def _intact(folder: str, name: str) -> str | None:
    for entry in os.listdir(folder):
        path = os.path.join(folder, entry)
        if entry.endswith(f"-{name}") and entry == f"{digest(read(path))}-{name}":
            return path
    return None


def _make_once(folder: str, name: str, make: Callable[[str], None]) -> str:
    from tempfile import TemporaryDirectory

    failure = os.path.join(folder, _FAILURE)
    if os.path.exists(failure) and time.time() - os.path.getmtime(failure) < _RETRY_SECONDS:
        raise CompileError(f"{read(failure).decode(errors='replace')}\nTo try again, delete {cache_folder()}")
    with TemporaryDirectory(dir=folder) as scratch:
        try:
            make(scratch)
        except CompileError as error:
            with open(failure, "w", encoding="utf-8") as file:
                file.write(str(error))
            raise
        draft = os.path.join(scratch, name)
        path = os.path.join(folder, f"{digest(read(draft))}-{name}")
        os.replace(draft, path)
    return path
