"""A session's program, where a driver is among its providers.

Nodes are shared out at load, by the answers of the device of that moment. If there was none, or another
has taken its place, the model is loaded anew, and the session becomes what it would be if made now.
"""

from __future__ import annotations

from ..errors import Fail
from ..markers import component
from ..providers.driver.provider import DriverProvider
from ..providers.group import GROUP
from ..providers.protocol import Fallback
from ..providers.selection import DRIVER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..arrays import NumpyArrays
    from ..engine.executor import Loaded
    from ..engine.options import RunOptions
    from ..graph import Model
    from ..providers.driver.connection import Connection
    from .request import Reloader

_STRICT = "session.disable_cpu_ep_fallback"


@component("provider/driver", needs=["provider/partition", "session/reloader", "api/config"])
def load_supervised(reloader: Reloader) -> Loaded:
    supervisor = Supervisor(reloader)
    return *supervisor.load(), supervisor


class Supervisor:
    """Only its session holds it, so the device's memory is freed as soon as that is dropped."""

    def __init__(self, reloader: Reloader) -> None:
        request = reloader.request
        self._reloader = reloader
        self._is_strict = reloader.options._entries.get(_STRICT) == "1"
        self._fallback = Fallback(request.fallback.exists, False) if self._is_strict else request.fallback
        self._provider = DriverProvider(request.providers[DRIVER], self._fallback)
        self._providers = request.providers | {
            DRIVER: request.providers[DRIVER] | {"provider": self._provider}
        }
        self._checked: Connection | None = None

    def __del__(self) -> None:
        if hasattr(self, "_provider"):  # its options may have been refused
            self._provider.link.close()

    def load(self) -> tuple[Model, NumpyArrays]:
        self._provider.answered_by = set()
        model, arrays, program = self._reloader.load(providers=self._providers, fallback=self._fallback)
        for node in model.graph.walk() if self._is_strict else ():
            if node.op != GROUP or node.attributes["group"].provider is not self._provider:
                raise Fail(f"{_STRICT} is set, but {DRIVER} leaves nodes to the CPU")
        self._program, self._planned_by = program, self._provider.answered_by
        return model, arrays

    def run(self, inputs: Sequence[Any], options: RunOptions) -> list[Any]:
        link = self._provider.link
        if not self._checked or self._checked is not link.connection:
            try:
                link.use(self._check)
            except ConnectionError as error:
                self._provider.report(error)
        outputs = self._program.run(inputs, options)
        if link.connection:
            link.faults = 0
        return outputs

    def _check(self, connection: Connection) -> None:
        if connection is not self._checked and self._planned_by - {connection.fingerprint}:
            if self._reloader.is_current():
                self.load()
            elif None in self._planned_by:
                raise OSError("the model's file has changed since the session was made")
        self._checked = connection
