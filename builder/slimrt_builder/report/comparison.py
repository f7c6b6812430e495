"""Several workloads, each alone and all in one wheel, beside the full runtime."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from slimrt_tracer.trace_file import Trace

from .. import console
from ..console import format_bytes
from ..lock import Lock
from . import markdown, page, peers, tables
from .breakdown import Breakdown
from .placement import Placement
from .sizes import Size
from .tables import Table, factor


@dataclass(frozen=True)
class Comparison:
    """`alone` and `needs` are by workload. The others describe the wheel that serves them all."""

    alone: Sequence[Size]
    needs: Mapping[str, Set[str]]
    lock: Lock
    trace: Trace
    sizes: Mapping[str, Size]
    breakdown: Breakdown
    placements: Sequence[Placement]

    @property
    def rows(self) -> list[Size]:
        together = [self.sizes["slim"].named("together")] if len(self.alone) > 1 else []
        return [*self.alone, *together, self.sizes["full"].named("full runtime")]

    @property
    def table(self) -> Table:
        return tables.side_by_side(self.rows, self.sizes["full"], chosen=len(self.rows) - 2)

    @property
    def subject(self) -> str:
        return f"{len(self.alone)} workloads fit" if len(self.alone) > 1 else "The workload fits"

    @property
    def headline(self) -> str:
        full, slim = self.sizes["full"].wheel_bytes, self.sizes["slim"].wheel_bytes
        return (
            f"{self.subject} in one {format_bytes(slim)} wheel, "
            f"{factor(full, slim)} smaller than the full runtime"
        )

    @property
    def remark(self) -> str:
        apart = (
            f"A wheel for each would come to {format_bytes(sum(size.wheel_bytes for size in self.alone))}. "
        )
        flags = f"--target {self.lock.target}{' --no-numpy' if self.lock.no_numpy else ''}"
        return f"{apart if len(self.alone) > 1 else ''}Measured with {flags}; only a build verifies."

    def show(self) -> None:
        self.table.show()
        console.show(f"{self.headline}.\n{self.remark}")

    def to_json(self) -> dict[str, Any]:
        workloads = [
            self._row(size) | {"component_ids": sorted(self.needs[size.build])} for size in self.alone
        ]
        return {
            "target": self.lock.target,
            "no_numpy": self.lock.no_numpy,
            "granularity": self.lock.granularity,
            "workloads": workloads,
            "together": self._row(self.sizes["slim"].named("together")),
            "full": self._row(self.sizes["full"]),
        }

    def to_csv(self) -> str:
        return tables.to_csv(map(self._row, self.rows))

    def _row(self, size: Size) -> dict[str, Any]:
        return size.to_row() | {"factor": round(self.sizes["full"].wheel_bytes / size.wheel_bytes, 2)}

    def to_markdown(self) -> str:
        return markdown.document(
            markdown.heading(self.headline),
            markdown.table(self.table),
            markdown.text(self.remark),
            markdown.table(peers.closure_table(peers.closures(self.sizes["slim"].closure_bytes))),
        )

    def to_html(self) -> str:
        return page.render("comparison.html", self)
