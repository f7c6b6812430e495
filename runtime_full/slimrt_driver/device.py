"""What all clients of a service share: the back end, and what is known about it."""

import hashlib
import json
import os
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from slimrt.build_info import VERSION
from slimrt.graph import Graph
from slimrt.providers.protocol import refusal

from .backend import Backend
from .graphs import obstacle, part_of
from .state import signing_key

_MAX_QUESTIONS_REMEMBERED, _MAX_NODES_REMEMBERED = 512, 50_000


class Device:
    """`name` and `options` are those with which the back end was loaded."""

    def __init__(self, backend: Backend, name: str, options: Mapping[str, str]) -> None:
        self.backend = backend
        self._facts = {
            "backend": name,
            "identity": asdict(backend.identity),
            "capabilities": asdict(backend.capabilities),
        }
        self.fingerprint = digest([VERSION, self._facts, sorted(options.items())]).hex()
        self._lock = threading.Lock()
        self._counts = Counter(clients=0, models=0, cache_loads=0)
        self.runs = 0  # only a statistic, and not worth a lock on every run
        self._answers: dict[bytes, list[str]] = {}
        self.key = signing_key() if backend.capabilities.model_cache else b""

    def describe(self) -> dict[str, Any]:
        changing = {
            "status": self.backend.status(),
            "process": os.getpid(),
            "runs": self.runs,
            **self._counts,
        }
        return self._facts | {"fingerprint": self.fingerprint} | changing

    def count(self, name: str, change: int = 1) -> None:
        with self._lock:
            self._counts[name] += change

    def refusals(self, question: bytes, decode: Callable[[], Graph]) -> list[str]:
        """For each node, why it cannot run here, or "". `question` is a digest of all that `decode` reads.

        A back end may take half as long to answer as to compile, and each new session asks the same.
        """
        if (reasons := self._answers.get(question)) is None:
            reasons = self._ask(decode())
            with self._lock:
                self._answers[question] = reasons
                while (
                    len(self._answers) > _MAX_QUESTIONS_REMEMBERED
                    or sum(map(len, self._answers.values())) > _MAX_NODES_REMEMBERED
                ):
                    del self._answers[next(iter(self._answers))]
        return reasons

    def _ask(self, graph: Graph) -> list[str]:
        reasons = {node: obstacle(node, self.backend.capabilities) for node in graph.nodes}
        if offered := [node for node, reason in reasons.items() if not reason]:
            answers = self.backend.supported_operations(part_of(graph, offered))
            if len(answers) != len(offered):
                raise ValueError(f"the back end gave {len(answers)} answers for {len(offered)} nodes")
            reasons |= {node: refusal(node, answer)[:200] for node, answer in zip(offered, answers)}
        return list(reasons.values())


def digest(data: Any, *buffers: memoryview) -> bytes:
    """Of plain data, and of buffers whose sizes it gives."""
    hasher = hashlib.sha256(json.dumps(data).encode())
    for buffer in buffers:
        hasher.update(buffer)
    return hasher.digest()
