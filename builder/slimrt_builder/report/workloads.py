"""Traces and packages workloads as a build would, only to measure them."""

import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from slimrt_tracer.trace_file import Trace

from .. import console
from ..blocks.lines import Lines
from ..cleanup import scratch_folder
from ..link.machine_code import with_toolchain
from ..link.package import package_files, warn_of_outdated_blocks
from ..lock import Lock, read_lock
from ..outputs.models import drop_optimiser, prepare_models
from ..settings import Settings, choose
from ..sources.collection import collect
from ..sources.kinds import Sources, gather_sources
from ..sources.merge import merge_traces
from ..verify.obstacles import refuse_obstacles
from .breakdown import break_down
from .comparison import Comparison
from .placement import place
from .sizes import Size, measure, measure_levels


def compare(paths: Sequence[Path], settings: Settings, *, in_detail: bool) -> Comparison:
    """Only report.html needs it `in_detail`: with the partition, and with what cutting blocks would save."""
    named = {name: path for path, name in _names(paths).items()}
    workloads = {name: _sources_at(path) for name, path in named.items()}
    earlier = {name: _earlier_locks(path, workloads[name]) for name, path in named.items()}
    choices = choose({path: lock for found in earlier.values() for path, lock in found.items()}, settings)
    common = with_toolchain(Lock(frozenset()).with_choices(choices), choices)
    no_numpy = settings.no_numpy or all(_is_without_numpy(found) for found in earlier.values())
    common = replace(common, no_numpy=no_numpy)
    for_blocks = common.granularity == "block"
    locks, traces, references, alone = {}, [], [], []
    with scratch_folder() as scratch, ThreadPoolExecutor(2) as background:
        for name, sources in workloads.items():
            folder = Path(tempfile.mkdtemp(dir=scratch))
            if no_numpy and not _is_without_numpy(earlier[name]):
                prepare_models(sources, common, folder / "models", embed=False)
                refuse_obstacles(sources, common)
            trace, loaded = collect(
                sources,
                folder,
                for_blocks=for_blocks,
                target=common.target,
                with_fallback=not no_numpy,
                with_lines=in_detail,
            )
            if no_numpy and "optimiser/native" not in trace.components:  # as a program's wheel has
                drop_optimiser(trace)
            locks[name] = _lock_for(trace, common, [*earlier[name].values()])
            alone.append(background.submit(_measure, name, locks[name]))
            trace.save(folder / "trace.csv")
            traces.append(folder / "trace.csv")
            references += loaded
        with console.step(f"Measuring {console.counted(len(locks), 'workload')}"):
            placing = background.submit(place, references if in_detail else [], common.target)
            trace = merge_traces(traces, for_blocks=for_blocks)
            lock = _lock_for(trace, common, [*locks.values()])
            warn_of_outdated_blocks(lock)
            package = package_files(lock)
            return Comparison(
                sizes=measure_levels(lock, package),
                breakdown=break_down(lock, package),
                alone=[future.result() for future in alone],
                needs={name: lock.components for name, lock in locks.items()},
                lock=lock,
                trace=trace,
                placements=placing.result(),
            )


def _names(paths: Sequence[Path]) -> dict[Path, str]:
    """The last part of each path, unless another's is the same."""
    endings = {path: path.resolve().name for path in paths}
    uses = Counter(endings.values())
    return {path: ending if uses[ending] == 1 else str(path) for path, ending in endings.items()}


def _sources_at(path: Path) -> Sources:
    """A build's folder stands for its trace, even if converted models lie in it."""
    trace = path / "trace.csv"
    return gather_sources([trace if (path / "slimrt.lock").is_file() and trace.is_file() else path])


def _earlier_locks(path: Path, sources: Sources) -> dict[Path, Lock]:
    """Only a lock file says what was chosen."""
    in_folder = path / "slimrt.lock"
    return {in_folder: read_lock(in_folder)} if in_folder.is_file() else sources.locks


def _is_without_numpy(earlier: Mapping[Path, Lock]) -> bool:
    return any(lock.no_numpy for lock in earlier.values())


def _lock_for(trace: Trace, common: Lock, earlier: Sequence[Lock]) -> Lock:
    all_embed = all(lock.models for lock in earlier)
    return replace(
        common,
        needed=frozenset(trace.components),
        keep=frozenset(name for lock in earlier for name in lock.keep),
        lines=Lines.from_facts(trace.facts, "the merged trace"),
        models={name: digest for lock in earlier if all_embed for name, digest in lock.models.items()},
    )


def _measure(name: str, lock: Lock) -> Size:
    return measure(name, lock, package_files(lock))
