"""Keeps a connection to the service: drops one that has failed, and makes another after a pause."""

from __future__ import annotations

import os
from _thread import RLock
from time import monotonic

from ...engine.interrupts import is_interrupt
from ...errors import InvalidArgument
from .connection import Connection, Refused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    T = TypeVar("T")

_SHORTEST_PAUSE, _LONGEST_PAUSE, _MAX_DOUBLINGS = 0.25, 300, 5


class Link:
    def __init__(self, path: str, timeout: float) -> None:
        self._path = path
        self._timeout = timeout
        self.connection: Connection | None = None
        # One for each process: a thread that held the parent's does not exist in a forked child.
        self._locks: dict[int, Any] = {}
        self._retry_at = 0.0
        self._fault = ""
        self.faults = 0  # since the last run of the whole model that had none

    def use(self, action: Callable[..., T], *arguments: Any) -> T:
        """`action(connection, *arguments)`. Raises ConnectionError for a fault, and during the pause."""
        process = os.getpid()
        with self._locks.get(process) or self._locks.setdefault(process, RLock()):
            if (started := monotonic()) >= self._retry_at:
                try:
                    if not self.connection or self.connection.process != process:
                        self.close()
                        self.connection = Connection(self._timeout)
                        if self.connection.open(self._path)["status"] == "offline":
                            raise OSError("its device is offline")
                    return action(self.connection, *arguments)
                except (Refused, InvalidArgument):
                    raise
                except Exception as error:
                    self.close()
                    if is_interrupt(error):
                        raise
                    self._fault = f"no usable answer from {self._path}: {error}"
                    self.faults += 1
                    # By what the fault cost, so an absent driver is soon found, and a hung one seldom tried.
                    pause = (monotonic() - started) * 2 ** min(self.faults, _MAX_DOUBLINGS)
                    self._retry_at = monotonic() + min(_SHORTEST_PAUSE + pause, _LONGEST_PAUSE)
                except BaseException:
                    self.close()  # the answer to an interrupted call would come to the next one
                    raise
            raise ConnectionError(self._fault)

    def close(self) -> None:
        connection, self.connection = self.connection, None
        if connection:
            connection.close()
