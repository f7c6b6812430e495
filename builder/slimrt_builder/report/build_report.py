"""A build's results, for the terminal, and as JSON, Markdown, sizes.csv and report.html."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from slimrt_tracer.trace_file import Trace

from .. import console
from ..console import format_bytes
from ..lock import Lock
from ..outputs.bundle.writer import Bundle
from ..outputs.vendored.summary import Vendored
from ..verify.peer import Comparison
from ..verify.wheel import Verification
from . import markdown, page, peers, tables
from .breakdown import Breakdown
from .footprint import Footprint
from .placement import Placement
from .sizes import Size, as_bundled
from .usage import needs_by_model


@dataclass(frozen=True)
class Report:
    folder: Path
    # As they lie there. The first is the one that was verified and measured. A vendored runtime has none.
    wheels: Sequence[Path]
    lock: Lock
    trace: Trace
    verification: Verification
    # For each model that was run on onnxruntime too.
    against_onnxruntime: Sequence[Comparison]
    sizes: Mapping[str, Size]
    onnxruntime_closure: int | None
    # `sizes` leave embedded models out. These are the wheel as written, and each model by its name.
    file_bytes: int
    model_bytes: Mapping[str, int]
    breakdown: Breakdown
    placements: Sequence[Placement]
    install_command: str
    # Of the traced program's environment.
    footprint: Footprint | None = None
    # With one, the closures in `sizes` are the bundle's.
    bundle: Bundle | None = None
    # The files of the converted models that a build without numpy leaves beside the wheel.
    beside: Sequence[str] = ()
    # With one, `sizes` are those of a wheel that would hold it for one platform.
    vendored: Vendored | None = None

    def with_bundle(self, bundle: Bundle | None) -> "Report":
        if not bundle:
            return self
        return replace(
            self,
            bundle=bundle,
            lock=replace(self.lock, bundle=bundle.recipe),
            sizes=as_bundled(self.sizes, bundle),
            breakdown=self.breakdown.beside(bundle.files, bundle.own_paths),
        )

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
        kept = f"Kept {self.slim.components} components and dropped {dropped}."
        if self.vendored:
            return f"{kept} {self.vendored.summary}"
        return (
            f"{kept} The wheel is {format_bytes(self.slim.wheel_bytes)}, and its closure, "
            f"with its dependencies, is {format_bytes(self.slim.closure_bytes)}{peer}."
        )

    @property
    def embedded(self) -> list[str]:
        """Lines on the converted models, if there are any."""
        if self.beside:
            reader, place = ("runtime", f"in {self.folder}") if self.vendored else ("wheel", "beside it")
            return [f"The {reader} reads only converted models. These are {place}: {', '.join(self.beside)}."]
        if not self.model_bytes:
            return []
        listed = ", ".join(f"{name} ({format_bytes(size)})" for name, size in self.model_bytes.items())
        if self.vendored:
            return [f'It embeds {listed}. Load one by its name: InferenceSession("{min(self.model_bytes)}")']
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
        return [self.verification.coverage, *self._differences, *self.bundled, *self.embedded]

    @property
    def _differences(self) -> list[str]:
        return [comparison.line for comparison in self.against_onnxruntime]

    @property
    def latencies(self) -> tables.Table | None:
        """For the models that were timed on both runtimes, if any were."""
        rows = [
            (
                comparison.name,
                tables.format_seconds(ours),
                tables.format_seconds(theirs),
                f"{ours / theirs:.2f}",
            )
            for comparison in self.against_onnxruntime
            if (ours := comparison.latency_seconds) and (theirs := comparison.onnxruntime_latency_seconds)
        ]
        return tables.Table(("latency, about", "slimrt", "onnxruntime", "ratio"), rows) if rows else None

    def show(self) -> None:
        if self.vendored:
            self._show_vendored(self.vendored)
            return
        if self.footprint:
            console.show(f"\n{self.footprint.summary} To install:\n  {self.install_command}\n")
        tables.full_against_slim(self.lock, self.sizes).show()
        tables.granularities(self.lock, self.sizes).show()
        if self.latencies:
            self.latencies.show()
        coverage, *others = self.remarks
        for line in (self.headline, f"{self.verification.summary} {coverage}", *others):
            console.show(line)
        for wheel in self.wheels[1:]:
            console.show(f"Wrote {wheel}")
        console.show(f"Wrote {self.wheels[0]}, and report.html beside it")
        console.show(f"Next, install it:\n  {self.install_command}")

    def _show_vendored(self, vendored: Vendored) -> None:
        if self.latencies:
            self.latencies.show()
        verdict = self.verification.summary_of("vendored runtime")
        for line in (self.headline, verdict, *self._differences, *self.embedded):
            console.show(line)
        console.show(f"Wrote {vendored.folder}, and report.html in {self.folder}")
        console.show(f"Next, commit it, and use it:\n  {self.install_command}")
        for lines in vendored.advice:
            console.show(lines)

    def to_markdown(self) -> str:
        lines = [
            *self.remarks,
            *(f"Partition of {placement.model}: {placement.summary}" for placement in self.placements),
        ]
        return markdown.document(
            markdown.heading(
                self.vendored.summary
                if self.vendored
                else f"A {format_bytes(self.slim.wheel_bytes)} wheel, {self.claim}"
            ),
            markdown.text(self.footprint.summary) if self.footprint else "",
            markdown.code_block(self.install_command),
            *map(markdown.code_block, self.vendored.advice if self.vendored else ()),
            ", ".join(f"`{wheel.name}`" for wheel in self.wheels),
            f"**{markdown.text(self.verification.summary)}**",
            "\n".join(f"- {markdown.text(line)}" for line in lines),
            markdown.table(peers.closure_table(self._closures)),
            markdown.table(self.latencies) if self.latencies else "",
            markdown.folded("Full against slim", tables.full_against_slim(self.lock, self.sizes)),
            markdown.folded("Granularity", tables.granularities(self.lock, self.sizes)),
        )

    def to_csv(self) -> str:
        rows = self._size_rows()
        rows["slim"] |= {count: getattr(self.verification, count) for count in ("shipped_lines", "lines_run")}
        if self.model_bytes:
            rows["slim"]["model_bytes"] = sum(self.model_bytes.values())
        return tables.to_csv(rows.values())

    def to_json(self) -> dict[str, Any]:
        folder = self.folder
        return {
            "wheel": str(self.wheels[0]) if self.wheels else None,
            "wheels": [str(wheel) for wheel in self.wheels],
            **{key.replace("-", "_"): value for key, value in self.lock.choices.items()},
            "install": self.install_command,
            "environment": self.footprint and asdict(self.footprint),
            "no_numpy": self.lock.no_numpy,
            "models": [str(folder / name) for name in self.beside],
            "wheel_bytes": self.slim.wheel_bytes,
            "file_bytes": self.file_bytes,
            "model_bytes": self.model_bytes,
            "closure_bytes": self.slim.closure_bytes,
            "onnxruntime_closure_bytes": self.onnxruntime_closure,
            "bundle": self.bundle and self.bundle.to_json(folder),
            "vendored": self.vendored and self.vendored.to_json(),
            "components": sorted(self.lock.components),
            "verification": asdict(self.verification) | {"against_onnxruntime": self._differences},
            "comparisons": [asdict(comparison) for comparison in self.against_onnxruntime],
            "sizes": self._size_rows(),
        }

    def _size_rows(self) -> dict[str, dict[str, Any]]:
        return {name: size.to_row() for name, size in self.sizes.items()}

    def to_html(self) -> str:
        return page.render("build.html", self, self.onnxruntime_closure)
