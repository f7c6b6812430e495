"""Loads a session's model again, for other passes or for the tuner."""

from __future__ import annotations

from ..errors import NoSuchFile
from ..reloading import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from ..arrays import NumpyArrays
    from ..executor import Kernel, Program
    from ..graph import Model, Node
    from ..options import SessionOptions
    from .steering import Steering

    Observe: TypeAlias = Callable[[Node, Kernel], Kernel]
    Loaded: TypeAlias = tuple[Model, NumpyArrays, Program]
    Load: TypeAlias = Callable[[SessionOptions, Observe, Steering], Loaded]


class Loader:
    def __init__(self, source: str | bytes, load: Load, options: SessionOptions) -> None:
        self._load, self._snapshot = load, Snapshot(source, options)
        self.options = self._snapshot.options
        self.options.optimized_model_filepath = ""

    def load(
        self, steering: Steering, observe: Observe | None = None, options: SessionOptions | None = None
    ) -> Loaded:
        """The first load passes the session's own `options`, which may ask to save the model."""
        if not self._snapshot.is_current():
            raise NoSuchFile("the model's file has changed or gone since the session was made")

        def wrap(node: Node, kernel: Kernel) -> Kernel:
            kernel = steering.wrap(node, kernel)
            return observe(node, kernel) if observe else kernel

        return self._load(options or self.options, wrap, steering)
