"""What ends a run from outside: RunOptions.terminate, and exceptions from signal handlers."""

from __future__ import annotations

from contextvars import ContextVar

from ..errors import Fail
from .options import RunOptions

TERMINATED = "the run was stopped, because RunOptions.terminate is set"

# Those of the run in progress on this thread. Kernels and providers are not passed them.
run_options = ContextVar("run_options", default=RunOptions())  # noqa: B039 (nothing changes it)


def check_terminate() -> None:
    if run_options.get().terminate:
        raise Fail(TERMINATED)


def is_interrupt(error: Exception) -> bool:
    """Whether the error came from outside, so that it must reach the caller as it is, with no fallback.

    A signal handler may raise anything, in the midst of any code. Its frame shows in the traceback: it was
    passed the frame before it, or, if it has deleted that argument, it is at least still installed.
    """
    import signal

    installed = [getattr(signal.getsignal(number), "__code__", None) for number in range(1, signal.NSIG)]
    entry = error.__traceback__
    while entry and entry.tb_next:
        caller, entry = entry.tb_frame, entry.tb_next
        if entry.tb_frame.f_code in installed:
            return True
        for value in entry.tb_frame.f_locals.values():
            if value is caller or (type(value) is tuple and value and value[-1] is caller):
                return True
    return str(error) == TERMINATED
