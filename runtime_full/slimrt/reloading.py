"""For a session that may load its model again later, as for another device or for the tuner."""

from __future__ import annotations

import os

from .options import SessionOptions


class Snapshot:
    """The options as they were at first: the caller may go on to change its own, for another session."""

    def __init__(self, source: str | bytes, options: SessionOptions) -> None:
        self._source = source
        self._stamp = self._current_stamp()
        self.options = SessionOptions()
        vars(self.options).update(
            {name: it.copy() if hasattr(it, "copy") else it for name, it in vars(options).items()}
        )

    def is_current(self) -> bool:
        """Whether the model's file is still the same. One session must never answer from two models."""
        return self._current_stamp() == self._stamp

    def _current_stamp(self) -> object:
        try:
            found = isinstance(self._source, str) and os.stat(self._source)
        except OSError:
            return None  # as for an embedded model
        return found and (found.st_ino, found.st_size, found.st_mtime_ns)
