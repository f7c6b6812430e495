"""A session's program, where a driver is among its providers.

Nodes are shared out at load, by the answers of the device of that moment. If there was none, or another
has taken its place, the model is loaded anew, and the session becomes what it would be if made now.
"""

from __future__ import annotations

from ...errors import Fail
from ...markers import component
from ...pipeline import load_program
from ...reloading import Snapshot
from ..choosing import DRIVER
from ..groups import GROUP
from .provider import DriverProvider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence
    from typing import Any

    from ...arrays import NumpyArrays
    from ...executor import Kernel
    from ...graph import Model, Node
    from ...options import RunOptions, SessionOptions
    from ..choosing import Chosen
    from .connection import Connection

_STRICT = "session.disable_cpu_ep_fallback"


@component("provider/driver")
def load_supervised(
    source: str | bytes,
    options: SessionOptions,
    providers: Chosen,
    disabled_optimizers: Collection[str],
    observe: Callable[[Node, Kernel], Kernel] | None,
    may_fall_back: Callable[[], bool],
) -> tuple[Model, NumpyArrays, Supervisor]:
    """Stands in for `load_program`."""
    is_strict = options._entries.get(_STRICT) == "1"
    is_allowed = (lambda: False) if is_strict else may_fall_back
    provider = DriverProvider(providers[DRIVER], is_allowed)
    providers = providers | {DRIVER: providers[DRIVER] | {"provider": provider}}
    snapshot = Snapshot(source, options)

    def load() -> tuple[Model, NumpyArrays, Any]:
        loaded = load_program(source, snapshot.options, providers, disabled_optimizers, observe, is_allowed)
        for node in loaded[0].graph.walk() if is_strict else ():
            if node.op != GROUP or node.attributes["group"].provider is not provider:
                raise Fail(f"{_STRICT} is set, but {DRIVER} leaves nodes to the CPU")
        return loaded

    supervisor = Supervisor(provider, load, snapshot)
    return *supervisor.load(), supervisor


class Supervisor:
    """Only its session holds it, so the device's memory is freed as soon as that is dropped."""

    def __init__(self, provider: DriverProvider, load: Callable[[], Any], snapshot: Snapshot) -> None:
        self._provider = provider
        self._load = load
        self._snapshot = snapshot
        self._checked: Connection | None = None

    def __del__(self) -> None:
        self._provider.link.close()

    def load(self) -> tuple[Model, NumpyArrays]:
        self._provider.answered_by = set()
        model, arrays, self._program = self._load()
        self._planned_by = self._provider.answered_by
        return model, arrays

    def run(self, inputs: Sequence[Any], options: RunOptions) -> Any:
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
            if self._snapshot.is_current():
                self.load()
            elif None in self._planned_by:
                raise OSError("the model's file has changed since the session was made")
        self._checked = connection
