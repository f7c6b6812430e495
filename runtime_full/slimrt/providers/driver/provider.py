"""The provider that stands for a device in another process."""

from __future__ import annotations

from ...errors import EPFail, InvalidArgument
from ..protocol import Failed, Provider
from ..selection import DRIVER
from ..settings import provider_settings
from .connection import Refused
from .link import Link
from .remote_model import RemoteModel
from .uploader import Uploader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from ...arrays import NumpyArrays
    from ...engine.options import SessionOptions
    from ...graph import Graph, Node
    from ..protocol import Fallback
    from .connection import Connection

_TIMEOUTS = {"timeout": 10, "prepare_timeout": 300}
_NOT_FOR_THE_DEVICE = {
    "socket",
    "cache_dir",
    "config_file",
    "report_file",
    "max_groups",
    "min_work",
    *_TIMEOUTS,
}


class DriverProvider(Provider):
    """One session's use of a service. It does not connect before it is first asked something."""

    name = DRIVER
    is_built_in = True

    def __init__(self, options: Mapping[str, Any], fallback: Fallback) -> None:
        settings = provider_settings(_TIMEOUTS, options)
        if not settings.get("socket"):
            raise InvalidArgument(f"{DRIVER} needs the option socket, the path of its service")
        timeout, prepare_timeout = (_seconds(name, settings[name]) for name in _TIMEOUTS)
        passed_on = {name: str(settings[name]) for name in sorted(settings.keys() - _NOT_FOR_THE_DEVICE)}
        self.link = Link(settings["socket"], timeout)
        self._uploader = Uploader(prepare_timeout, passed_on, settings.get("cache_dir"))
        self._fallback = fallback
        # Who answered the questions about nodes: a device's fingerprint, or None where nobody did.
        self.answered_by: set[str | None] = set()

    def attach(self, arrays: NumpyArrays, options: SessionOptions) -> None:
        self._arrays = arrays

    def supports(self, node: Node) -> bool | str:
        return self.supports_all([node])[0]

    def supports_all(self, nodes: Sequence[Node]) -> list[bool | str]:
        try:
            return self.link.use(self._ask, nodes)
        except (ConnectionError, Refused, InvalidArgument) as error:
            if isinstance(error, ConnectionError):
                self.answered_by.add(None)
            self.report(error)
            return [str(error)] * len(nodes)

    def prepare(self, group: Graph) -> RemoteModel:
        model = RemoteModel(group, self._uploader, self._arrays)
        try:
            self.link.use(model.prepare)
        except (ConnectionError, Refused, InvalidArgument) as error:
            self.report(error)
        return model

    def run(self, model: RemoteModel, inputs: Sequence[Any]) -> list[Any]:
        try:
            return self.link.use(model.run, inputs)
        except (ConnectionError, Refused, InvalidArgument) as error:
            blame = InvalidArgument if isinstance(error, InvalidArgument) else EPFail
            raise Failed(f"{DRIVER} failed: {error}", error=blame) from error

    def report(self, error: Exception) -> None:
        """For a fault outside a group's run."""
        failure = Failed(f"{DRIVER} failed: {error}", error=EPFail)
        self._fallback.check(failure)
        self.warn_of(failure)

    def _ask(self, connection: Connection, nodes: Sequence[Node]) -> list[bool | str]:
        self.answered_by.add(connection.fingerprint)
        return self._uploader.ask(connection, nodes)


def _seconds(name: str, given: Any) -> float:
    try:
        if 0 < float(given) < 1e9:
            return float(given)
    except (TypeError, ValueError):
        pass
    raise InvalidArgument(f"the provider option {name} is {given!r}, but must be a number of seconds")
