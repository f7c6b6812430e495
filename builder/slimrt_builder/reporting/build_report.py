"""A build's results, for the terminal, and as JSON, Markdown, sizes.csv and report.html."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from slimrt_tracer.trace_file import Trace

from .. import console
from ..bundling.bundle import Bundle
from ..lock import CHOICES, Lock
from ..sizes import Size, format_bytes
from ..verify import Verification
from . import markdown, page, peers, tables
from .breakdown import Breakdown
from .placement import Placement
from .usage import needs_by_model


@dataclass(frozen=True)
class Report:
    wheel_name: str
    lock: Lock
    trace: Trace
    verification: Verification
    # One line for each model that was run on onnxruntime too.
    against_onnxruntime: Sequence[str]
    sizes: Mapping[str, Size]
    onnxruntime_closure: int | None
    # `sizes` leave embedded models out. These are the wheel as written, and each model by its name.
    file_bytes: int
    model_bytes: Mapping[str, int]
    breakdown: Breakdown
    placements: Sequence[Placement]
    # With one, the closures in `sizes` are the bundle's.
    bundle: Bundle | None = None
    # The files of the converted models that a build without numpy leaves beside the wheel.
    beside: Sequence[str] = ()

    @property
    def slim(self) -> Size:
        return self.sizes["slim"]

    @property
    def full(self) -> Size:
        return self.sizes["full"]

    @property
    def needs(self) -> dict[str, set[str]]:
        return needs_by_model(self.trace)

    @property
    def claim(self) -> str:
        """Beside numpy the closure hardly changes, so the news is in the wheel."""
        if self.slim.dependency_bytes:
            saving = tables.factor(self.full.wheel_bytes, self.slim.wheel_bytes)
            return f"{saving} smaller than the full runtime"
        saving = tables.factor(self._closures["onnxruntime"], self.slim.closure_bytes)
        return f"{saving} smaller than onnxruntime once installed"

    @property
    def _closures(self) -> dict[str, int]:
        return peers.closures(self.slim.closure_bytes, self.onnxruntime_closure)

    @property
    def headline(self) -> str:
        peer = (
            f"; onnxruntime's is {format_bytes(self.onnxruntime_closure)}" if self.onnxruntime_closure else ""
        )
        dropped = self.full.components - self.slim.components
        return (
            f"Kept {self.slim.components} components and dropped {dropped}. "
            f"The wheel is {format_bytes(self.slim.wheel_bytes)}, and its closure, "
            f"with its dependencies, is {format_bytes(self.slim.closure_bytes)}{peer}."
        )

    @property
    def embedded(self) -> list[str]:
        """Lines on the converted models, if there are any."""
        if self.beside:
            return [f"The wheel reads only converted models. These are beside it: {', '.join(self.beside)}."]
        if not self.model_bytes:
            return []
        listed = ", ".join(f"{name} ({format_bytes(size)})" for name, size in self.model_bytes.items())
        return [
            f"These sizes leave out the embedded models: {listed}. "
            f"With them the wheel's file is {format_bytes(self.file_bytes)}.",
            f'Load one by its name: {self.lock.package}.InferenceSession("{min(self.model_bytes)}")',
        ]

    @property
    def bundled(self) -> list[str]:
        return self.bundle.summary if self.bundle else []

    @property
    def remarks(self) -> list[str]:
        """All that there is to say after the verdict."""
        return [self.verification.coverage, *self.against_onnxruntime, *self.bundled, *self.embedded]

    def show(self) -> None:
        tables.full_against_slim(self.lock, self.sizes).show()
        tables.granularities(self.lock, self.sizes).show()
        coverage, *others = self.remarks
        for line in (self.headline, f"{self.verification.summary} {coverage}", *others):
            console.show(line)

    def to_markdown(self) -> str:
        lines = [*self.remarks, *(f"Partition of {it.model}: {it.summary}" for it in self.placements)]
        return markdown.document(
            markdown.heading(f"A {format_bytes(self.slim.wheel_bytes)} wheel, {self.claim}"),
            f"`{self.wheel_name}`",
            f"**{markdown.text(self.verification.summary)}**",
            "\n".join(f"- {markdown.text(line)}" for line in lines),
            markdown.table(peers.closure_table(self._closures)),
            markdown.folded("Full against slim", tables.full_against_slim(self.lock, self.sizes)),
            markdown.folded("Granularity", tables.granularities(self.lock, self.sizes)),
        )

    def to_csv(self) -> str:
        rows = self._size_rows()
        rows["slim"] |= {it: getattr(self.verification, it) for it in ("shipped_lines", "lines_run")}
        if self.model_bytes:
            rows["slim"]["model_bytes"] = sum(self.model_bytes.values())
        return tables.to_csv(rows.values())

    def to_json(self, folder: Path) -> dict[str, Any]:
        return {
            "wheel": str(folder / self.wheel_name),
            **{choice: getattr(self.lock, choice) for choice in CHOICES},
            "no_numpy": self.lock.no_numpy,
            "models": [str(folder / name) for name in self.beside],
            "wheel_bytes": self.slim.wheel_bytes,
            "file_bytes": self.file_bytes,
            "model_bytes": self.model_bytes,
            "closure_bytes": self.slim.closure_bytes,
            "onnxruntime_closure_bytes": self.onnxruntime_closure,
            "bundle": self.bundle and self.bundle.to_json(folder),
            "components": sorted(self.lock.components),
            "verification": asdict(self.verification) | {"against_onnxruntime": self.against_onnxruntime},
            "sizes": self._size_rows(),
        }

    def _size_rows(self) -> dict[str, dict[str, Any]]:
        return {name: it.to_row() for name, it in self.sizes.items()}

    def to_html(self) -> str:
        return page.render("build.html", self, self.onnxruntime_closure)
