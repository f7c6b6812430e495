"""What is measured of each deployment, for the tables and the chart alike."""

from collections.abc import Callable
from typing import Any, NamedTuple

from slimrt_builder.console import format_bytes
from slimrt_builder.report.peers import Result
from slimrt_builder.report.tables import format_seconds


class Measure(NamedTuple):
    name: str
    meaning: str
    of: Callable[[Result], float]
    format: Callable[[Any], str]

    def shown(self, result: Result) -> str:
        return self.format(self.of(result)) if self.of(result) else "cannot run it"


MEASURES = (
    Measure("Installed size", "with all dependencies", lambda result: result.closure_bytes, format_bytes),
    Measure(
        "Cold start",
        "process start to first answer",
        lambda result: result.cold_start_seconds,
        format_seconds,
    ),
    Measure("Peak memory", "the whole process", lambda result: result.peak_memory_bytes, format_bytes),
    Measure("Latency", "one warm run", lambda result: result.latency_seconds, format_seconds),
)
