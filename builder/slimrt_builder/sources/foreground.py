"""Runs a user's command as if the shell had: the same streams, the same signals, the same way of ending."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from ..errors import BuildError

_FORWARDED = ("SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGBREAK")
_FROM_KEYBOARD = ("SIGINT", "SIGQUIT", "SIGBREAK")
_STANDARD_STREAMS = _STDIN, _STDOUT, _STDERR = range(3)
_PR_SET_PDEATHSIG = 1


def run_in_foreground(
    command: Sequence[str], environment: Mapping[str, str], *, stdout_to_stderr: bool = False
) -> int:
    """The command's exit status, or minus the signal that killed it."""
    try:
        child = subprocess.Popen(
            _as_a_shell_finds(command),
            env=environment,
            stdout=_STDERR if stdout_to_stderr else None,
            close_fds=False,  # such as those of a shell's <(...)
            preexec_fn=_dying_with_parent(),
        )
    except OSError as error:
        raise BuildError(f"cannot run {command[0]}: {error.strerror}") from None
    with _forwarding_signals(child):
        return child.wait()


def _as_a_shell_finds(command: Sequence[str]) -> Sequence[str]:
    """Windows would look beside our own python.exe before PATH, and would miss a .cmd file."""
    if sys.platform != "win32":
        return command
    return [shutil.which(command[0]) or command[0], *command[1:]]


def end_like(status: int) -> int:
    """Die of the signal that killed the command, if one did. Otherwise, return the status to exit with."""
    if sys.platform == "win32":  # whose statuses are unsigned, where Python exits with a signed one
        return 128 - status if status < 0 else (status + 2**31) % 2**32 - 2**31
    if status >= 0:
        return status
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # ours would replace the command's
    with suppress(OSError):  # SIGKILL has no handler to reset
        signal.signal(-status, signal.SIG_DFL)
    signal.raise_signal(-status)
    return 128 - status  # as a shell reports it, for a container's first process, which is immune


@contextmanager
def _forwarding_signals(child: subprocess.Popen[bytes]) -> Iterator[None]:
    def forward(number: int, frame: object) -> None:
        # A terminal signals the child too, and a second Ctrl-C would break into its clean-up.
        if not (signal.Signals(number).name in _FROM_KEYBOARD and _has_keyboard()):
            child.send_signal(number)

    can_handle = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in _FORWARDED if can_handle and hasattr(signal, name)]
    previous = {number: signal.signal(number, forward) for number in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _has_keyboard() -> bool:
    if sys.platform == "win32":
        return True
    for stream in _STANDARD_STREAMS:
        with suppress(OSError):
            return os.tcgetpgrp(stream) == os.getpgrp()
    return False


def _dying_with_parent() -> Callable[[], object] | None:
    """SIGKILL cannot be forwarded, but Linux can send it to a child whose parent is gone."""
    if sys.platform != "linux":
        return None
    import ctypes

    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
