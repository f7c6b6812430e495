"""`--table`: a dispatch table's winners go into the build, and the wheel is then proved with them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from slimrt_tracer.blocks import FACT_PREFIX
from slimrt_tracer.trace_file import Trace, Usage

from .. import console
from ..blocks.lines import Lines
from ..catalogue.components import NATIVE_PROVIDER, ONNX_READER
from ..errors import BuildError
from ..link.machine_code import reference_environment
from ..lock import Lock
from ..sources.merge import merge_traces
from ..sources.references import Reference, trace_fallback
from ..sources.replay import replay
from ..table import Record, read_table, usable, usual_threads, with_choices, write_table


def wanted_table(path: Path | None, locks: Iterable[Lock]) -> frozenset[Record] | None:
    """A table that is named takes the place of those in lock files."""
    if path:
        return read_table(path)
    tables = [lock.table for lock in locks if lock.table is not None]
    by_key = {(record.op, record.hash): record for table in tables for record in sorted(table)}
    return frozenset(by_key.values()) if tables else None


def apply_table(
    table: frozenset[Record], lock: Lock, trace: Trace, references: Sequence[Reference], scratch: Path
) -> tuple[frozenset[Record], list[Reference]]:
    """The records that fit the build, and the references as they are with those. It changes `trace`."""
    selected = replace(lock, needed=frozenset(trace.components)).components
    records = usable(table, selected)
    if lock.models or (lock.no_numpy and ONNX_READER not in trace.components):
        records = frozenset(record for record in records if record.op != "Pattern")
        if any(record.op == "Pattern" for record in table):
            console.warn(
                "the table turns fusions on or off, which a converted model does not follow; "
                "for the rest of its choices to hold, tune the file that `slimrt convert` writes"
            )
    elif table and not records:
        advice = " For --target any, tune with --provider numpy." if lock.target == "any" else ""
        console.warn(f"none of the table's choices is for this build's ops and providers.{advice}")
    if records and references:
        with console.step("Tracing with the table"):
            references = _retrace(records, lock, trace, references, scratch)
    needed = with_choices(trace.components, records, is_native=NATIVE_PROVIDER in selected)
    trace.components = {name: trace.components.get(name) or Usage() for name in sorted(needed)}
    return records, list(references)


def _retrace(
    records: frozenset[Record], lock: Lock, trace: Trace, references: Sequence[Reference], scratch: Path
) -> list[Reference]:
    """The first trace has the defaults, and this one adds what follows from the choices."""
    table, folder = write_table(records, scratch / "table.txt"), scratch / "tuned"
    folder.mkdir()
    tasks = [replace(reference.task, table=table, threads=usual_threads(records)) for reference in references]
    environment = reference_environment(lock)
    outcomes = replay("slimrt", tasks, folder, trace_into=folder, blocks=True, environment=environment)
    tuned = []
    for reference, task, outcome in zip(references, tasks, outcomes):
        if error := outcome.error or next((run.error for run in outcome.runs if run.error), None):
            raise BuildError(f"{reference.name} fails with the table: {error}")
        tuned.append(replace(reference, task=task, outputs=tuple(run.outputs for run in outcome.runs)))
    files = [*folder.glob("*.csv")]
    if any(reference.fallback for reference in references):
        on_numpy, tuned = trace_fallback(tuned, folder, blocks=True)
        files += on_numpy
    more = merge_traces(files)
    trace.components = more.components | trace.components
    if lines := Lines.from_facts(trace.facts, "the merged trace"):
        trace.facts = {fact for fact in trace.facts if not fact.startswith(FACT_PREFIX)}
        trace.facts.update(lines.union(Lines.from_facts(more.facts, "the table's trace")).facts())
    return tuned
