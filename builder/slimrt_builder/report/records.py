"""What a build folder, a wheel or a source says about a build, in one form, for `why` and `diff`."""

from dataclasses import dataclass, replace
from pathlib import Path

from slimrt_tracer.trace_file import Trace

from ..catalogue.components import NATIVE_PROVIDER
from ..cleanup import scratch_folder
from ..lock import Lock, read_lock
from ..outputs.wheel_reader import Wheel, latest_wheels, read_wheel
from ..sources.collection import collect
from ..sources.kinds import gather_sources
from ..sources.merge import merge_traces


@dataclass(frozen=True)
class Record:
    lock: Lock
    trace: Trace
    # Whether the lock was read, and so says which name, target and granularity were chosen.
    is_locked: bool = False
    wheel: Wheel | None = None

    @property
    def components(self) -> frozenset[str]:
        return self.wheel.components if self.wheel else self.lock.components

    def models(self, component: str) -> list[str]:
        """The names of the models that need a component."""
        usage = self.trace.components.get(component)
        return sorted({name for key, name in self.trace.models if usage and key in usage.models})


def read_record(path: Path, target: str | None = None) -> Record:
    """Models are loaded for the `target`, if one is given."""
    if path.suffix.lower() == ".whl":
        wheel = read_wheel(path)
        return Record(_holding(wheel.components), Trace(), wheel=wheel)
    if (path / "slimrt.lock").is_file():
        record, wheels = _locked(path / "slimrt.lock"), latest_wheels(path)
        return replace(record, wheel=read_wheel(wheels[0])) if len(wheels) == 1 else record
    sources = gather_sources([path])
    if sources.locks:
        return _locked(path)
    with scratch_folder() as scratch:
        trace, _ = collect(sources, scratch, target=target)
    needed = frozenset(trace.components)
    return Record(Lock(needed, target=target) if target else _holding(needed), trace)


def read_pair(first: Path, second: Path) -> tuple[Record, Record]:
    """A source that is compared with a build is taken for that build's target."""
    builds = {path: read_record(path) for path in (first, second) if _is_built(path)}
    target = next((build.lock.target for build in builds.values()), None)
    return builds.get(first) or read_record(first, target), builds.get(second) or read_record(second, target)


def _is_built(path: Path) -> bool:
    return path.suffix.lower() in (".whl", ".lock") or (path / "slimrt.lock").is_file()


def _holding(components: frozenset[str]) -> Lock:
    return Lock(components, target="host" if NATIVE_PROVIDER in components else "any")


def _locked(path: Path) -> Record:
    """Only the trace that a build leaves beside its lock file knows the workloads."""
    lock, beside = read_lock(path), path.with_name("trace.csv")
    trace = merge_traces([beside]) if beside.is_file() else Trace()
    return Record(lock, trace if trace.components.keys() == lock.needed else Trace(), is_locked=True)
