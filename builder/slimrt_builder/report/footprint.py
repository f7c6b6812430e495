"""What a traced program's environment weighs, as it is and with the wheel."""

import zipfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..console import format_bytes
from ..lock import Lock
from ..outputs.distributions import distribution_bytes
from ..sources.environment import Environment

# They come with an environment, and are not deployed with a program.
_INSTALLERS = {"pip", "setuptools", "uv", "wheel"}


@dataclass(frozen=True)
class Footprint:
    """All installed packages, with the models in them and without bytecode. `unneeded` are those that go."""

    before_bytes: int
    after_bytes: int
    unneeded: list[str]

    @property
    def summary(self) -> str:
        sizes = f"from {format_bytes(self.before_bytes)} to {format_bytes(self.after_bytes)}"
        return f"The program's environment goes {sizes}. {self.remark}".rstrip()

    @property
    def remark(self) -> str:
        return f"A fresh one no longer needs {', '.join(self.unneeded)}." if self.unneeded else ""


def measure_footprint(environment: Environment, lock: Lock, wheel: Path) -> Footprint:
    name = canonicalize_name(lock.name)
    before = environment.closure(environment.packages.keys() - _INSTALLERS)
    dependencies = {canonicalize_name(Requirement(text).name) for text in lock.requirements}
    wanted = dependencies | (before - environment.closure([name]))
    wanted |= {"numpy"} if environment.imports_numpy else set()
    after = environment.closure(wanted, leaves=[name]) - {name}
    sizes = {package: distribution_bytes(environment.packages[package]) for package in before | after}
    with zipfile.ZipFile(wheel) as archive:
        added = sum(member.file_size for member in archive.infolist())
    added += sum(distribution_bytes(metadata.distribution(package)) for package in dependencies - after)
    return Footprint(
        sum(sizes[package] for package in before),
        sum(sizes[package] for package in after) + added,
        sorted(before - after - {name}),
    )
