"""report.html: one file that needs no script and no network."""

from collections.abc import Mapping, Set
from functools import cache
from typing import Protocol

import jinja2

from slimrt_tracer.trace_file import Trace

from ..console import counted, format_bytes, printable
from ..link.package import full_lock
from ..lock import Lock
from . import peers, tables, treemap, usage
from .sizes import Size


class Subject(Protocol):
    """What every page describes: one wheel. `needs` has the components of each workload."""

    @property
    def lock(self) -> Lock: ...
    @property
    def trace(self) -> Trace: ...
    @property
    def sizes(self) -> Mapping[str, Size]: ...
    @property
    def needs(self) -> Mapping[str, Set[str]]: ...


def render(template: str, report: Subject, onnxruntime_closure: int | None = None) -> str:
    lock, sizes = report.lock, report.sizes
    return (
        _environment()
        .get_template(template)
        .render(
            report=report,
            slim=sizes["slim"],
            full=sizes["full"],
            closures=peers.closures(sizes["slim"].closure_bytes, onnxruntime_closure),
            onnxruntime_closure=onnxruntime_closure,
            race=peers.stored_race(),
            hottest=usage.hottest(report.trace),
            by_workload=usage.by_workload(lock.components, report.needs),
            dropped=full_lock(lock.target).components - lock.components,
            granularities=tables.granularities(lock, sizes),
            full_against_slim=tables.full_against_slim(lock, sizes),
        )
    )


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("slimrt_builder", "data/report"),
        autoescape=True,
        # Escaping leaves control characters be, and one that reverses text would reach its neighbours.
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "bytes": format_bytes,
        "seconds": tables.format_seconds,
        "factor": tables.factor,
        "counted": counted,
        "by_kind": usage.by_kind,
        "tiles": treemap.tiles,
        "totals": treemap.totals,
    }
    return environment
