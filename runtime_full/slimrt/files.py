"""Writing a file all at once, and taking turns with other processes."""

from __future__ import annotations

import os

from .errors import Fail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


def write_atomically(path: str, chunks: Iterable[Any]) -> None:
    """Readers see the old file or the new one, and a failure leaves the old one."""
    draft = f"{path}.{os.urandom(4).hex()}.partial"
    try:
        with open(draft, "wb") as file:
            file.writelines(chunks)
        os.replace(draft, path)
    except OSError as error:
        raise Fail(f"cannot write {path}: {error.strerror}") from error
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def wait_for_lock(descriptor: int) -> None:
    """It lasts until the descriptor is closed. Windows and some network drives have no such lock."""
    try:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX)
    except (ImportError, OSError):
        pass
