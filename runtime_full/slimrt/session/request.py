"""All that a session asks of a load, and making that load again."""

from __future__ import annotations

from ..errors import NoSuchFile
from ..markers import component
from ..providers.selection import devices
from ..system import stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any

    from ..engine.executor import Loaded, Observer
    from ..engine.options import SessionOptions
    from ..formats.external_data import OpenData
    from ..graph import Model
    from ..providers.partition import Partition
    from ..providers.protocol import Fallback
    from ..providers.selection import Chosen, Devices
    from ..tuning.dispatch import Dispatcher


class LoadRequest:
    """`observer` wraps each node's kernel, as the profiler does. Tuning adds a `dispatcher`.

    Config entries may say where external data is, and ask to see how the nodes were shared out.
    """

    dispatcher: Dispatcher | None = None
    open_data: OpenData | None = None
    on_partition: Callable[[Model, Partition | None], None] | None = None

    def __init__(
        self,
        source: str | bytes,
        options: SessionOptions,
        providers: Chosen,
        fallback: Fallback,
        disabled_passes: Collection[str] = (),
        observer: Observer | None = None,
    ) -> None:
        self.source = source
        self.options = options
        self.providers = providers
        self.fallback = fallback
        self.disabled_passes = disabled_passes
        self.observer = observer

    def devices(self) -> Devices:
        return devices(self.providers, self.fallback.exists)


@component("session/reloader")
class Reloader:
    """Loads one request any number of times, as for another device, for other passes or for the tuner."""

    def __init__(self, request: LoadRequest, load: Callable[[LoadRequest], Loaded]) -> None:
        self.request = request
        self._load = load
        self._stamps: dict[str, tuple[int, ...]] | None = None
        self.options = request.options.__copy__()

    def is_current(self) -> bool:
        """Whether the model's files are still the same. One session must never answer from two models."""
        return all(stamp(path) == old for path, old in (self._stamps or {}).items())

    def load(self, **changes: Any) -> Loaded:
        """With some of the request's fields changed."""
        request = object.__new__(LoadRequest)
        vars(request).update(vars(self.request), **{"options": self.options} | changes)
        if self.is_current():
            loaded = self._load(request)
            self.options.optimized_model_filepath = ""  # it is written once
            if self._stamps in (None, loaded[0].stamps):
                self._stamps = loaded[0].stamps
                return loaded
        raise NoSuchFile("the model's file has changed or gone since the session was made")
