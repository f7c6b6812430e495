"""Brings sources of every kind together in one trace."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from slimrt_tracer.blocks import FACT_PREFIX
from slimrt_tracer.trace_file import Trace, Usage

from .. import console
from ..blocks.lines import Lines
from ..catalogue.source import runtime_version
from ..targets import runtime_environment
from .kinds import Sources
from .merge import merge_traces
from .references import Reference, trace_fallback, trace_workloads


def collect(
    sources: Sources,
    scratch: Path,
    shapes: Mapping[str, Sequence[int]] | None = None,
    *,
    for_blocks: bool = False,
    target: str | None = None,
    environment: Mapping[str, str] | None = None,
    with_fallback: bool = True,
    with_lines: bool = True,
) -> tuple[Trace, list[Reference]]:
    """The trace, and what there is to verify a wheel against. Models are loaded for the `target`, if any."""
    listed = {path: (lock.needed, lock.lines) for path, lock in sources.locks.items()}
    listed |= {path: (components, Lines()) for path, components in sources.configs.items()}
    if for_blocks:
        for path, (_, lines) in listed.items():
            lines.require_recorded(path)
    traces = list(sources.traces)
    references: list[Reference] = []
    if sources.workloads:
        with console.step(f"Tracing {console.counted(len(sources.workloads), 'model')}"):
            # Lines are recorded at every granularity, so that the report can say what cutting would save.
            blocks = with_lines or for_blocks
            environment = environment or (runtime_environment(target) if target else None)
            traced, references = trace_workloads(
                sources.workloads, shapes or {}, scratch, blocks=blocks, environment=environment
            )
            traces.append(traced)
            if target not in (None, "any") and references and with_fallback:
                on_numpy, references = trace_fallback(references, scratch, blocks=blocks)
                traces += on_numpy
    trace, all_lines = Trace(), [lines for _, lines in listed.values()]
    if traces:
        with console.step(f"Merging {console.counted(len(traces), 'trace')}"):
            trace = merge_traces(traces, for_blocks=for_blocks)
        all_lines.append(Lines.from_facts(trace.facts, "the merged trace"))
    for components, _ in listed.values():
        trace.facts.add(f"slimrt/{runtime_version()}")
        trace.components = {component: Usage() for component in components} | trace.components
    trace.facts = {fact for fact in trace.facts if not fact.startswith(FACT_PREFIX)}
    if all(all_lines):
        trace.facts.update(Lines().union(*all_lines).facts())
    return trace, references
