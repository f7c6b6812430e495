"""The calls that carry a graph: asking about its nodes, and preparing it, perhaps from a cache."""

from __future__ import annotations

import os
from operator import index

from ...errors import Fail
from ...formats.plain_encoding import Encoder, digest_of
from ...graph import Graph
from ...system import write_atomically
from ..group import port_of
from .connection import Refused
from .memory import SEAL_SHRINK, SEAL_WRITE, seal, shared_file
from .wire import EXPORT_CACHE, LOAD_CACHE, PREPARE, SMALL_WEIGHT_BYTES, SUPPORTED, aligned

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, BinaryIO

    from ...graph import Constant, Node
    from .connection import Connection


class Uploader:
    """`options` are for the back end. With a `cache_dir`, compiled models are kept there."""

    def __init__(self, timeout: float, options: dict[str, str], cache_dir: str | None) -> None:
        self._timeout = timeout
        self._options = options
        self._cache_dir = cache_dir

    def ask(self, connection: Connection, nodes: Sequence[Node]) -> list[bool | str]:
        """For each node, True or the reason why not. The graph that is sent leaves the nodes untouched."""
        made = {output for node in nodes for output in node.outputs}
        read = dict.fromkeys(value for node in nodes for value in node.inputs)
        inputs = [value for value in read if value and not value.constant and value not in made]
        encoder = Encoder(id)  # hashing would read every weight
        request = {"graph": encoder.whole(Graph([*nodes], inputs, [], [*map(port_of, inputs)], []))}
        reasons = self._send(connection, SUPPORTED, request, encoder.weights)
        return [str.strip(reason) or True for _, reason in zip(nodes, reasons, strict=True)]

    def prepare(self, connection: Connection, graph: Graph) -> int:
        encoder = Encoder()
        request: dict[str, Any] = {"graph": encoder.whole(graph), "options": self._options}
        if not (self._cache_dir and connection.has_cache):
            return index(self._send(connection, PREPARE, request, encoder.weights))
        request["digests"] = encoder.digests
        key = digest_of(ascii([connection.fingerprint, request]).encode())
        path = os.path.join(self._cache_dir, f"{key}.compiled")
        try:
            if os.path.isfile(path) and os.access(path, os.R_OK):
                with open(path, "rb") as file:
                    return index(self._send(connection, LOAD_CACHE, request, encoder.weights, file))
        except Refused:
            pass  # it is damaged or stale, and about to be replaced
        model = index(self._send(connection, PREPARE, request, encoder.weights))
        with shared_file() as file:
            try:
                connection.call(EXPORT_CACHE, {"model": model}, file, timeout=self._timeout)
                _store(file, path)
            except (Refused, Fail) as error:
                from warnings import warn

                warn(f"the compiled model is not cached: {error}", RuntimeWarning, stacklevel=2)
        return model

    def _send(
        self, connection: Connection, verb: int, request: Any, weights: Sequence[Constant], *more: BinaryIO
    ) -> Any:
        with shared_file() as file:
            rows = []
            for weight in weights:
                start, size = None, len(weight.data)
                if verb == PREPARE or size <= SMALL_WEIGHT_BYTES:
                    start = file.seek(aligned(file.tell()))
                    file.write(weight.data)
                rows.append((start, size))
            seal(file, SEAL_SHRINK | SEAL_WRITE)
            return connection.call(verb, request | {"weights": rows}, file, *more, timeout=self._timeout)


def _store(file: BinaryIO, path: str) -> None:
    try:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    except OSError:
        pass  # writing will say why
    file.seek(0)
    write_atomically(path, iter(lambda: file.read(2**20), b""))
