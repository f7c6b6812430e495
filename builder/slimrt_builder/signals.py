"""Turns the signals that end a command into an exception, so that it cleans up on its way out."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")

_received: list[int] = []
_callbacks: set[Callable[[], object]] = set()
_deferring = threading.local()


class Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def stop_on_signals() -> Iterator[None]:
    """Raise `Stopped` in the main thread at the first signal. One that is ignored, as by nohup, stays so."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in _STOP_SIGNALS if is_main and hasattr(signal, name)]
    previous = {
        number: signal.signal(number, _handle)
        for number in numbers
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
        try:
            _raise_if_stopped()  # in place of any error that it caused, such as writing to a closed terminal
        finally:
            _received.clear()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For a short step that must not be left half done. A signal takes effect after it."""
    was_deferring, _deferring.active = getattr(_deferring, "active", False), True
    try:
        yield
    finally:
        _deferring.active = was_deferring
    if not was_deferring:
        _raise_if_stopped()


@contextmanager
def on_stop(callback: Callable[[], object]) -> Iterator[None]:
    """How work in other threads, which the exception does not reach, is told to end."""
    _callbacks.add(callback)
    try:
        _raise_if_stopped()
        yield
    finally:
        _callbacks.discard(callback)


def _handle(number: int, frame: object) -> None:
    if _received:  # a second signal must not cut the cleaning up short
        return
    _received.append(number)
    for callback in _callbacks.copy():
        callback()
    if not getattr(_deferring, "active", False):
        raise Stopped(number)


def _raise_if_stopped() -> None:
    if _received:
        raise Stopped(_received[0])
