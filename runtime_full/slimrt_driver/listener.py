"""The socket's file: private from the start, never another service's, and gone at the end."""

import fcntl
import os
import socket
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .errors import ServiceError


@contextmanager
def listen(path: str, mode: int = 0o600) -> Iterator[socket.socket]:
    if not os.path.basename(path):
        raise ServiceError(f"cannot listen on {path!r}: name a file")
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            with _locked(os.path.dirname(path) or "."):
                _clear_stale(path)
                _bind(listener, path, mode)
                listener.listen(socket.SOMAXCONN)
                ours, path = os.lstat(path), os.path.abspath(path)
        except OSError as error:
            raise ServiceError(f"cannot listen on {path}: {error.strerror or error}") from error
        try:
            yield listener
        finally:
            with suppress(OSError):
                if os.path.samestat(ours, os.lstat(path)):
                    os.unlink(path)


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    """Of two services that start at once, the second must not take the first one's socket for stale."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _clear_stale(path: str) -> None:
    if not os.path.lexists(path):
        return
    if not stat.S_ISSOCK(os.lstat(path).st_mode):
        raise OSError("it exists, and is not a socket")
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        try:
            probe.connect(path)
        except ConnectionRefusedError:
            os.unlink(path)
            return
        except BlockingIOError:
            pass  # its queue is full
    raise OSError("a service is running there")


def _bind(listener: socket.socket, path: str, mode: int) -> None:
    """The file has its mode from the start: a chmod afterwards would leave a moment without it."""
    usual = os.umask(0o777 & ~mode)
    try:
        listener.bind(path)
    finally:
        os.umask(usual)
