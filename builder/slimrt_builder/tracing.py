"""A build's first half: from its sources to a finished lock, and what the wheel must reproduce."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from slimrt_tracer.trace_file import UNIMPORTED_NUMPY_FACT, Trace

from . import console
from .blocks.lines import Lines
from .catalogue.components import NATIVE_PROVIDER
from .link.machine_code import reference_environment
from .link.package import warn_of_outdated_blocks
from .lock import Lock
from .outputs.built_in_table import apply_table
from .outputs.folder import Output
from .outputs.models import Models, drop_optimiser, prepare_models
from .settings import Settings
from .sources.collection import collect
from .sources.conversion import is_converted
from .sources.kinds import Sources, add_folder
from .sources.launcher import imported_name, traced_command
from .sources.references import Reference
from .targets import ON_NUMPY
from .verify.obstacles import advice_on_numpy, keep_other_levels, keep_siblings, refuse_obstacles


def add_program(
    sources: Sources, command: Sequence[str], lock: Lock, settings: Settings, stack: ExitStack
) -> None:
    """Its traces and recordings last as long as `stack`."""
    if command:
        traced = traced_command(
            command,
            blocks=lock.granularity == "block",
            stdout_to_stderr=settings.reserve_stdout,
            overrides=ON_NUMPY if lock.target == "any" else None,
        )
        add_folder(sources, stack.enter_context(traced))


def convert_models(sources: Sources, lock: Lock, settings: Settings, output: Output, scratch: Path) -> Models:
    models = prepare_models(sources, lock, scratch / "models", embed=settings.embed)
    refuse_obstacles(sources, lock)
    if not models:  # a wheel that holds converted ones could not read the others
        keep_siblings(sources, lock)
        keep_other_levels(sources, lock)
    output.claim({file.name: is_converted for file in models.beside.values()})
    return models


def trace_sources(
    sources: Sources, lock: Lock, models: Models, settings: Settings, scratch: Path
) -> tuple[Lock, Trace, list[Reference]]:
    """The finished lock, the trace that it comes from, and what the wheel must reproduce."""
    with _advising_on_numpy(sources, lock):
        trace, references = collect(
            sources,
            scratch,
            settings.shapes,
            for_blocks=lock.granularity == "block",
            target=lock.target,
            environment=reference_environment(lock),
            with_fallback=not lock.no_numpy,
        )
    lock = replace(lock, models=models.digests())
    if models:
        drop_optimiser(trace)
    if lock.table is not None:
        table, references = apply_table(lock.table, lock, trace, references, scratch)
        lock = replace(lock, table=table)
    is_named = sources.locks or "name" in {*settings.flags, *settings.project}
    lock = replace(
        lock,
        needed=frozenset(trace.components),
        name=lock.name if is_named else imported_name(trace.facts),
        lines=Lines.from_facts(trace.facts, "the merged trace"),
    )
    if lock.no_numpy and UNIMPORTED_NUMPY_FACT in trace.facts:
        console.note(
            "Unless the program imports numpy itself, its outputs will be memoryviews: "
            "they have .shape and .tolist(), but none of numpy's arithmetic or methods."
        )
    _warn_of_gaps(lock, sources)
    _warn_of_another_provider(lock, sources)
    return lock, trace, references


@contextmanager
def _advising_on_numpy(sources: Sources, lock: Lock) -> Iterator[None]:
    """Finds out during the block whether --no-numpy would work. A pure wheel has no C to run on."""
    is_recorded = any(workload.recorded_as for workload in sources.workloads)
    knows_every_model = is_recorded if sources.traces else bool(sources.workloads)
    is_open = knows_every_model and not (
        sources.locks or sources.configs or lock.no_numpy or lock.target == "any"
    )
    with ThreadPoolExecutor() as background:
        advice = background.submit(advice_on_numpy, sources.workloads, lock.target) if is_open else None
        yield
    if advice:
        console.note(advice.result())


def _warn_of_gaps(lock: Lock, sources: Sources) -> None:
    """Of what verification would not show, since it replays only the runs that it was given."""
    warn_of_outdated_blocks(lock)
    unfed = [workload.name for workload in sources.workloads if not (workload.feeds or workload.recorded_as)]
    unfed += [workload.name for workload in sources.workloads if workload.is_sibling]
    if unfed and lock.granularity == "block":
        console.warn(f"{unfed[0]} has no inputs, so real ones may reach a cut block; give --inputs")


def _warn_of_another_provider(lock: Lock, sources: Sources) -> None:
    """Models are loaded for the target, but traces and lock files come as they are."""
    advice = "name the models too, or trace with --record"
    was_native, is_native = NATIVE_PROVIDER in lock.needed, NATIVE_PROVIDER in lock.components
    if not sources.workloads and was_native and lock.target == "any":
        console.warn(
            f"the traces came from the native provider, so numpy may lack its faster kernels; {advice}"
        )
    elif not was_native and lock.target != "any":
        result = "has native code for every op that they name" if is_native else "is pure Python"
        console.warn(f"the sources did not come from the native provider, so the wheel {result}; {advice}")
    elif lock.target != "any" and not is_native:
        console.note("The native provider takes none of these nodes, so the wheel is pure Python.")
