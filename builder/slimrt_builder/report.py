"""A build's results, for the terminal, as sizes.csv and as report.html."""

from collections import Counter
from dataclasses import asdict, dataclass
from importlib.resources import files

import jinja2
import pandas as pd
from rich import box
from rich.table import Table

from slimrt_tracer.trace_file import Trace

from . import console
from .catalogue import full_catalogue
from .lock import Lock
from .sizes import Size, format_bytes
from .verify import Verification


@dataclass(frozen=True)
class Report:
    wheel_name: str
    lock: Lock
    trace: Trace
    verification: Verification
    slim: Size
    full: Size
    onnxruntime_closure: int | None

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
        sizes = [
            ("wheel", self.full.wheel_bytes, self.slim.wheel_bytes),
            ("installed", self.full.installed_bytes, self.slim.installed_bytes),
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

    def show(self) -> None:
        table = Table("", box=box.SIMPLE_HEAD)
        for heading in ("full", "slim", "factor"):
            table.add_column(heading, justify="right")
        for row in self.rows:
            table.add_row(*row)
        console.show(table)
        for line in (self.headline, self.verification.summary, *self.verification.against_onnxruntime):
            console.show(line)

    def to_csv(self) -> str:
        rows = [asdict(size) | {"closure_bytes": size.closure_bytes} for size in (self.full, self.slim)]
        return pd.DataFrame(rows).to_csv(index=False, lineterminator="\n")

    def to_html(self) -> str:
        environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
        environment.filters["bytes"] = format_bytes
        template = files(__package__).joinpath("data/report.html").read_text(encoding="utf-8")
        return environment.from_string(template).render(report=self)
