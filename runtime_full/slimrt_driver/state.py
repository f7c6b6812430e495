"""What a user's services keep on disk: the key that signs caches, and a record of each that is running."""

import fcntl
import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_KEY_BYTES = 32
_log = logging.getLogger(__package__)


def state_folder() -> Path:
    parent = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    folder = os.environ.get("SLIMRT_DRIVER_STATE") or os.path.join(parent, "slimrt", "drivers")
    if folder.startswith("~"):
        raise OSError("this user has no home folder; set SLIMRT_DRIVER_STATE")
    return Path(folder)


def signing_key() -> bytes:
    """The stored key, which is made on first use; or else one for this process alone."""
    try:
        path = _made_folder() / "cache.key"
        if not path.exists():
            with tempfile.NamedTemporaryFile(dir=path.parent) as draft, suppress(FileExistsError):
                draft.write(os.urandom(_KEY_BYTES))
                draft.flush()
                os.link(draft.name, path)  # of two services that start at once, one wins
        found, key = path.stat(), path.read_bytes()
        if found.st_uid != os.geteuid() or found.st_mode & 0o077 or len(key) != _KEY_BYTES:
            raise OSError(f"{path} is not {_KEY_BYTES} bytes that only this user can read")
    except OSError as error:
        _log.warning("compiled models will not outlast this service: %s", error)
        return os.urandom(_KEY_BYTES)
    return key


@contextmanager
def recorded(socket_path: str) -> Iterator[None]:
    """Let `list` find this service. The record is locked, so one that a crash leaves is known to be stale."""
    with ExitStack() as stack:
        try:
            folder = _made_folder()
            record = stack.enter_context(
                tempfile.NamedTemporaryFile(suffix=".service", dir=folder, buffering=0)
            )
            fcntl.flock(record, fcntl.LOCK_EX)
            record.write(os.fsencode(os.path.abspath(socket_path)))
            running_services()  # clears stale records away
        except OSError as error:
            _log.warning("`slimrt driver list` will need --socket to find this service: %s", error)
        yield


def running_services() -> list[str]:
    """The sockets of this user's services."""
    sockets = []
    with suppress(OSError):
        for path in state_folder().glob("*.service"):
            with suppress(OSError), path.open("rb") as record:
                if socket_path := os.fsdecode(record.read()):  # an empty one is not locked yet
                    try:
                        fcntl.flock(record, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    except BlockingIOError:
                        sockets.append(socket_path)
                    else:
                        path.unlink()
    return sorted(sockets)


def _made_folder() -> Path:
    folder = state_folder()
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder
