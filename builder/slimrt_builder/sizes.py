"""Measures deployments. The closure is all installed bytes for inference, weights and CPython aside."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from .catalogue import Kernel, full_catalogue
from .distributions import installed_bytes
from .lock import Lock
from .selection import requirements


@dataclass(frozen=True)
class Size:
    build: str
    ops: int
    components: int
    wheel_bytes: int
    installed_bytes: int
    dependency_bytes: int

    @property
    def closure_bytes(self) -> int:
        return self.installed_bytes + self.dependency_bytes


def measure(build: str, wheel: Path, lock: Lock) -> Size:
    kept = [full_catalogue()[component] for component in lock.components]
    ops = {(kernel.domain, kernel.op) for kernel in kept if isinstance(kernel, Kernel)}
    with zipfile.ZipFile(wheel) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    dependencies = installed_bytes(requirements(lock.components))
    return Size(build, len(ops), len(kept), wheel.stat().st_size, unpacked, dependencies)


def format_bytes(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 999_950 else f"{count / 1e3:.1f} kB"
