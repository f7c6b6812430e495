"""Measures deployments. The closure is all installed bytes for inference, weights and CPython aside."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

from ..catalogue.selection import ops_run_by
from ..link.package import Files, full_lock, full_package, package_files
from ..lock import GRANULARITIES, Lock
from ..outputs.bundle.writer import Bundle
from ..outputs.distributions import installed_bytes
from ..outputs.wheel import pack, wheel_members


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


def measure_levels(lock: Lock, package: Files) -> dict[str, Size]:
    """The sizes of the "full" runtime, of this "slim" one, and of each granularity that can be worked out."""
    slim = measure("slim", lock, package)
    sizes = {"full": _measure_full(lock.target, lock.name), "slim": slim}
    for level in GRANULARITIES:
        if level == lock.granularity:
            sizes[level] = slim.named(level)
        elif level != "block" or (lock.lines and not lock.outdated_blocks and not lock.no_numpy):
            other = replace(lock, granularity=level)
            sizes[level] = measure(level, other, package_files(other))
    return sizes


@cache
def _measure_full(target: str, name: str) -> Size:
    return measure("full", replace(full_lock(target), name=name), full_package(target))


def measure(build: str, lock: Lock, package: Files) -> Size:
    members = wheel_members(lock, package)
    return Size(
        build,
        len(ops_run_by(lock.components)),
        len(lock.components),
        len(pack(members)),
        sum(map(len, members.values())),
        _dependency_bytes(*lock.requirements),
        sum(len(content) for path, content in package.items() if path.startswith(("lib/", "kernels/"))),
    )


def as_bundled(sizes: Mapping[str, Size], bundle: Bundle) -> dict[str, Size]:
    """Every build as it would be beside the bundle's dependencies, to compare like with like."""
    saved = sizes["slim"].dependency_bytes - bundle.dependency_bytes
    return {
        name: replace(size, dependency_bytes=size.dependency_bytes - saved) for name, size in sizes.items()
    }


@cache
def _dependency_bytes(*needed: str) -> int:
    return installed_bytes(needed)
