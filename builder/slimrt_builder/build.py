"""The whole job: trace, merge, select, package, verify, report."""

import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from slimrt_tracer.trace_file import Trace, Usage

from . import console
from .catalogue import full_catalogue
from .distributions import has_real_onnxruntime, installed_bytes
from .errors import BuildError
from .lock import Lock
from .merge import merge_traces
from .output import check_writable, publish, remove_earlier_wheels
from .package import build_wheel, package_files
from .registry import generate_registry
from .report import Report
from .selection import select
from .sizes import measure
from .source import runtime_version
from .sources import Sources
from .tracing import Reference, trace_workloads
from .verify import Verification, compare_with_onnxruntime, verify


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What is None is taken from the lock files among the sources, or else has its default."""

    name: str | None = None
    target: str | None = None
    shapes: Mapping[str, Sequence[int]] = field(default_factory=dict)


def build(sources: Sources, folder: Path, settings: Settings) -> Report:
    """Leave a verified wheel in `folder`, with its lock file, trace and reports, or change nothing."""
    check_writable(folder)
    lock = _lock_without_components(sources.locks, settings)
    with tempfile.TemporaryDirectory(prefix="slimrt-") as temporary, ThreadPoolExecutor() as background:
        scratch = Path(temporary)
        trace, references = _collect(sources, settings, scratch)
        comparison = background.submit(compare_with_onnxruntime, references, scratch)
        lock = replace(lock, components=select(trace.components))
        with console.step(f"Packaging {console.counted(len(lock.components), 'component')}"):
            slim_wheel = background.submit(build_wheel, lock, package_files(lock), scratch / "slim")
            # For comparison, the full runtime is stripped and packaged in just the same way.
            everything = replace(lock, components=frozenset(full_catalogue()))
            full_wheel = background.submit(
                build_wheel, everything, package_files(everything), scratch / "full"
            )
            wheel = slim_wheel.result()
        with console.step("Verifying the wheel in a clean interpreter"):
            verify(wheel, lock, references, scratch)
        with console.step("Measuring"):
            feeds = sum(len(reference.outputs) for reference in references)
            report = Report(
                wheel.name,
                lock,
                trace,
                Verification(len(references), feeds, comparison.result()),
                measure("slim", wheel, lock),
                measure("full", full_wheel.result(), everything),
                installed_bytes(["onnxruntime"]) if has_real_onnxruntime() else None,
            )
        texts = {
            "registry.py": generate_registry(full_catalogue(), lock.components),
            "trace.csv": trace.to_csv(),
            "slimrt.lock": lock.to_toml(),
            "sizes.csv": report.to_csv(),
            "report.html": report.to_html(),
        }
        files = {name: text.encode(errors="backslashreplace") for name, text in texts.items()}
        publish(folder, files | {wheel.name: wheel.read_bytes()})
    remove_earlier_wheels(folder / wheel.name)
    return report


def _collect(sources: Sources, settings: Settings, scratch: Path) -> tuple[Trace, list[Reference]]:
    """One trace of all the sources, and what there is to verify a wheel against."""
    traces = list(sources.traces)
    references: list[Reference] = []
    if sources.workloads:
        with console.step(f"Tracing {console.counted(len(sources.workloads), 'model')}"):
            traced, references = trace_workloads(sources.workloads, settings.shapes, scratch)
        traces.append(traced)
    with console.step(f"Merging {console.counted(len(traces), 'trace')}"):
        trace = merge_traces(traces)
    for lock in sources.locks:
        trace.facts.add(f"slimrt/{runtime_version()}")
        trace.components = {component: Usage() for component in lock.components} | trace.components
    return trace, references


def _lock_without_components(locks: Sequence[Lock], settings: Settings) -> Lock:
    chosen = {}
    for setting in ("name", "target"):
        given = getattr(settings, setting)
        values = {getattr(lock, setting) for lock in locks} if given is None else {given}
        if len(values) > 1:
            raise BuildError(
                f"the lock files disagree on the {setting}, {sorted(values)}; choose with --{setting}"
            )
        if values:
            chosen[setting] = values.pop()
    return Lock(frozenset(), **chosen)
