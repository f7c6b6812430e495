"""Measures deployments. The closure is all installed bytes for inference, weights and CPython aside."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from .catalogue import full_catalogue
from .lock import GRANULARITIES, Lock
from .packing.distributions import installed_bytes
from .packing.machine_code import libraries
from .packing.package import pack, package_files, unpack
from .selection import ops_run_by, requirements


@dataclass(frozen=True)
class Size:
    build: str
    ops: int
    components: int
    wheel_bytes: int
    installed_bytes: int
    dependency_bytes: int
    # The libraries for all instruction sets together. They are part of `installed_bytes`.
    machine_code_bytes: int = 0

    @property
    def closure_bytes(self) -> int:
        return self.installed_bytes + self.dependency_bytes

    def named(self, build: str) -> "Size":
        return replace(self, build=build)

    def to_row(self) -> dict[str, Any]:
        return asdict(self) | {"closure_bytes": self.closure_bytes}


def measure_levels(wheel: Path, lock: Lock) -> dict[str, Size]:
    """The sizes of the "full" runtime, of this "slim" wheel, and of each granularity that can be worked out.

    The others are this wheel with their code in place of its own, which is right to a few bytes
    of metadata and spares a run of setuptools for each.
    """
    slim = measure_wheel(wheel, lock)
    full = _measure(wheel, lock, full_lock(lock.target).components, full_files(lock.target))
    sizes = {"full": full.named("full"), "slim": slim}
    for level in GRANULARITIES:
        if level == lock.granularity:
            sizes[level] = slim.named(level)
        elif level != "block" or (lock.lines and not lock.lines.stale_modules() and not lock.no_numpy):
            other = replace(lock, granularity=level)
            sizes[level] = _measure(wheel, lock, other.components, package_files(other)).named(level)
    return sizes


def measure_wheel(wheel: Path, lock: Lock) -> Size:
    return _measure(wheel, lock, lock.components, {})


def _measure(wheel: Path, lock: Lock, components: Collection[str], files: Mapping[str, str]) -> Size:
    """The wheel with these files, and the machine code of these components, in place of its own."""
    members = {name: it for name, it in unpack(wheel).items() if not name.startswith(f"{lock.package}/lib/")}
    machine_code = libraries(components, lock.target)
    swapped = {path: text.encode() for path, text in files.items()} | machine_code
    members |= {f"{lock.package}/{path}": content for path, content in swapped.items()}
    return Size(
        "slim",
        len(ops_run_by(components)),
        len(components),
        len(pack(members)),
        sum(map(len, members.values())),
        _dependency_bytes(*requirements(components)),
        sum(map(len, machine_code.values())),
    )


def full_lock(target: str) -> Lock:
    return Lock(frozenset(full_catalogue()), target=target)


@cache
def full_files(target: str = "any") -> Mapping[str, str]:
    """For comparison, the full runtime is stripped in just the same way as a slim one."""
    return package_files(full_lock(target))


def format_bytes(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 999_950 else f"{count / 1e3:.1f} kB"


@cache
def _dependency_bytes(*needed: str) -> int:
    return installed_bytes(needed)
