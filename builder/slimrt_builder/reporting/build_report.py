"""A build's results, for the terminal, as sizes.csv and as report.html."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from slimrt_tracer.trace_file import Trace

from .. import console
from ..bundling.bundle import Bundle
from ..catalogue import full_catalogue
from ..lock import CHOICES, GRANULARITIES, Lock
from ..sizes import Size, format_bytes
from ..verify import Verification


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
    # With one, the closures in `sizes` are the bundle's.
    bundle: Bundle | None = None

    @property
    def slim(self) -> Size:
        return self.sizes["slim"]

    @property
    def full(self) -> Size:
        return self.sizes["full"]

    @property
    def levels(self) -> list[tuple[str, str, str, str]]:
        """A granularity, its number of components, its wheel, and how that compares with this one."""
        rows = []
        for level in GRANULARITIES:
            if size := self.sizes.get(level):
                change = f"{size.wheel_bytes / self.slim.wheel_bytes - 1:+.1%}"
                comparison = "this build" if level == self.lock.granularity else change
                rows.append((level, str(size.components), format_bytes(size.wheel_bytes), comparison))
            else:
                rows.append((level, "", "", "not traced"))
        return rows

    @property
    def dropped(self) -> list[str]:
        return sorted(full_catalogue().keys() - self.lock.components)

    @property
    def rows(self) -> list[tuple[str, str, str, str]]:
        """A measure, its value for the full and the slim runtime, and the factor between them."""
        full = Counter(component.kind for component in full_catalogue().values())
        slim = Counter(full_catalogue()[component].kind for component in self.lock.components)
        counts = [
            ("ops", self.full.ops, self.slim.ops),
            ("components", self.full.components, self.slim.components),
            *((f"  {kind}", count, slim[kind]) for kind, count in full.most_common()),
        ]
        machine_code = self.full.machine_code_bytes, self.slim.machine_code_bytes
        sizes = [
            ("wheel", self.full.wheel_bytes, self.slim.wheel_bytes),
            ("installed", self.full.installed_bytes, self.slim.installed_bytes),
            *[("  machine code", *machine_code)] * any(machine_code),
            ("closure", self.full.closure_bytes, self.slim.closure_bytes),
        ]
        return [
            (name, show(before), show(after), f"{before / after:.1f}x" if after else "")
            for measures, show in ((counts, str), (sizes, format_bytes))
            for name, before, after in measures
        ]

    @property
    def headline(self) -> str:
        peer = (
            f"; onnxruntime's is {format_bytes(self.onnxruntime_closure)}" if self.onnxruntime_closure else ""
        )
        return (
            f"Kept {self.slim.components} components and dropped {len(self.dropped)}. "
            f"The wheel is {format_bytes(self.slim.wheel_bytes)}, and its closure, "
            f"with its dependencies, is {format_bytes(self.slim.closure_bytes)}{peer}."
        )

    @property
    def embedded(self) -> list[str]:
        """Lines on the embedded models, if there are any."""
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

    def show(self) -> None:
        console.show_table(("", "full", "slim", "factor"), self.rows)
        console.show_table(("granularity", "components", "wheel", "change"), self.levels)
        verified = f"{self.verification.summary} {self.verification.coverage}"
        for line in (self.headline, *self.embedded, verified, *self.bundled, *self.against_onnxruntime):
            console.show(line)

    def to_csv(self) -> str:
        rows = self._size_rows()
        rows["slim"] |= {it: getattr(self.verification, it) for it in ("shipped_lines", "lines_run")}
        if self.model_bytes:
            rows["slim"]["model_bytes"] = sum(self.model_bytes.values())
        return pd.DataFrame(rows.values(), dtype=object).to_csv(index=False, lineterminator="\n")

    def to_json(self, folder: Path) -> dict[str, Any]:
        return {
            "wheel": str(folder / self.wheel_name),
            **{choice: getattr(self.lock, choice) for choice in CHOICES},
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
        return {name: asdict(it) | {"closure_bytes": it.closure_bytes} for name, it in self.sizes.items()}

    def to_html(self) -> str:
        environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
        environment.filters["bytes"] = format_bytes
        template = files("slimrt_builder").joinpath("data/report.html").read_text(encoding="utf-8")
        return environment.from_string(template).render(report=self)
