"""Loads a session's model again, for other passes or for the tuner."""

from __future__ import annotations

import os

from ..errors import NoSuchFile
from ..options import SessionOptions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from ..arrays import NumpyArrays
    from ..executor import Kernel, Program
    from ..graph import Model, Node
    from .steering import Steering

    Observe: TypeAlias = Callable[[Node, Kernel], Kernel]
    Loaded: TypeAlias = tuple[Model, NumpyArrays, Program]
    Load: TypeAlias = Callable[[SessionOptions, Observe, Steering], Loaded]


class Loader:
    def __init__(self, source: str | bytes, load: Load, options: SessionOptions) -> None:
        self._source, self._load = source, load
        self._stamp = _stamp(source)
        # As they are now: the caller may change its own for another session.
        self.options = SessionOptions()
        vars(self.options).update(
            {name: it.copy() if isinstance(it, dict | list) else it for name, it in vars(options).items()}
        )
        self.options.optimized_model_filepath = ""

    def load(
        self, steering: Steering, observe: Observe | None = None, options: SessionOptions | None = None
    ) -> Loaded:
        """One session must never answer from two models, so a file that has changed counts as gone."""
        if _stamp(self._source) != self._stamp:
            raise NoSuchFile("the model's file has changed or gone since the session was made")

        def wrap(node: Node, kernel: Kernel) -> Kernel:
            kernel = steering.wrap(node, kernel)
            return observe(node, kernel) if observe else kernel

        return self._load(options or self.options, wrap, steering)


def _stamp(source: str | bytes) -> object:
    if isinstance(source, bytes) or not os.path.exists(source):
        return None
    status = os.stat(source)
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
