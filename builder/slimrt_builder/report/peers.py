"""Other runtimes, as `python -m scripts.peers` last measured them. Reports read this, and so stay offline."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from ..console import format_bytes
from .tables import Table, factor

MEASUREMENTS = files("slimrt_builder").joinpath("data/measurements.json")
THIS_BUILD = "this build"


@dataclass(frozen=True)
class Result:
    """One deployment of one model. With `error` it cannot run the model, and has only a size."""

    name: str
    version: str
    closure_bytes: int
    cold_start_seconds: float = 0
    peak_memory_bytes: int = 0
    latency_seconds: float = 0
    largest_difference: float = 0
    error: str | None = None
    is_general: bool = True  # or else it is this model's own code

    @property
    def is_ours(self) -> bool:
        return self.name.startswith("slimrt")


@dataclass(frozen=True)
class Race:
    model: str
    date: str
    machine: str
    python: str
    rounds: int
    results: Sequence[Result]

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> "Race":
        return cls(**{**content, "results": [Result(**result) for result in content["results"]]})


@cache
def stored_race() -> Race:
    return Race.from_json(json.loads(MEASUREMENTS.read_bytes())["race"])


def closures(own_bytes: int, onnxruntime_bytes: int | None = None) -> dict[str, int]:
    """Smallest first. An onnxruntime that was measured on this machine stands in for the stored one."""
    peers = [result for result in stored_race().results if result.is_general and not result.is_ours]
    sizes = {result.name: result.closure_bytes for result in peers}
    sizes |= {"onnxruntime": onnxruntime_bytes} if onnxruntime_bytes else {}
    return dict(sorted({THIS_BUILD: own_bytes, **sizes}.items(), key=lambda peer: peer[1]))


def closure_table(sizes: Mapping[str, int]) -> Table:
    rows = [(name, format_bytes(size), factor(size, sizes[THIS_BUILD])) for name, size in sizes.items()]
    return Table(("runtime", "closure", "against this build"), rows, [*sizes].index(THIS_BUILD))
