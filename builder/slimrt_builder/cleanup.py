"""Temporary folders and process groups that do not outlast the builder, even if it is killed."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .signals import on_stop, uninterrupted
from .workers import watchdog


@contextmanager
def scratch_folder(within: Path | None = None) -> Iterator[Path]:
    """A private folder: among the system's temporary files, or hidden `within` another."""
    stack = ExitStack()
    try:
        with uninterrupted():
            # On Windows, a virus scanner or a process that has just been killed may still hold a file.
            folder = tempfile.TemporaryDirectory(
                prefix=".slimrt-" if within else "slimrt-", dir=within, ignore_cleanup_errors=True
            )
            path = Path(folder.name).absolute()
            stack.enter_context(_watchdog(path))
            stack.enter_context(folder)
            if within and sys.platform == "win32":  # or files would stay private after moving out of it
                path.rmdir()
                path.mkdir()
        yield path
    finally:
        with uninterrupted():
            stack.close()


@contextmanager
def process_group() -> Iterator[int | None]:
    """A group for a worker to join, which its own children inherit. Windows has no such thing."""
    if sys.platform == "win32":
        yield None
        return
    with _watchdog() as leader:
        assert leader.stdin
        try:
            with on_stop(leader.stdin.close):
                yield leader.pid
        finally:
            with suppress(OSError):  # macOS refuses if all of them have ended
                os.killpg(leader.pid, signal.SIGKILL)


@contextmanager
def _watchdog(*arguments: Path) -> Iterator[subprocess.Popen[bytes]]:
    """It has a process group of its own, so it survives a signal to ours."""
    with subprocess.Popen(
        [sys.executable, "-I", "-S", watchdog.__file__, *arguments],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as process:
        try:
            yield process
        finally:
            process.kill()
            process.wait()
