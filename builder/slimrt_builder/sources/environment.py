"""The packages that are installed where a traced program ran, and what they ask of each other."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata
from pathlib import Path

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from slimrt_tracer.interpreter import PREFIX

from ..catalogue.source import ONNXRUNTIME_VERSION


@dataclass(frozen=True)
class Environment:
    """`packages` are by their canonical names, as are all names here."""

    python: Path
    python_version: str
    packages: Mapping[str, metadata.Distribution]
    # Whether the program does so itself, which no package's requirements need say.
    imports_numpy: bool = False

    @cached_property
    def _declared(self) -> dict[str, list[Requirement]]:
        return {name: [*_parsed(package.requires or ())] for name, package in self.packages.items()}

    def requirements(self, package: str, python_version: str = "") -> dict[str, list[Requirement]]:
        """Those that hold on the program's Python, or on another, by the names that they ask for."""
        version = Version(python_version or self.python_version)
        markers = {
            "python_version": f"{version.major}.{version.minor}",
            "python_full_version": str(version),
            "extra": "",
        }
        found: dict[str, list[Requirement]] = {}
        for requirement in self._declared.get(package, ()):
            if _holds(requirement, markers):
                found.setdefault(canonicalize_name(requirement.name), []).append(requirement)
        return found

    def closure(self, names: Iterable[str], leaves: Collection[str] = ()) -> set[str]:
        """The installed ones among these and all that they require, but for what the `leaves` do."""
        found, pending = set(), [*names]
        while pending:
            if (name := pending.pop()) in self.packages and name not in found:
                found.add(name)
                pending += () if name in leaves else self.requirements(name)
        return found

    def applications(self, name: str) -> list[str]:
        """The packages that bring `name` with them, and that nothing else requires.

        Only those from an index count: there, the name of a local project may be a stranger's package.
        """
        required = {needed for package in self.packages for needed in self.requirements(package)}
        roots = self.packages.keys() - required - {name}
        indexed = (root for root in roots if not self.packages[root].read_text("direct_url.json"))
        return sorted(root for root in indexed if name in self.closure([root]))

    def gets_numpy_only_with(self, name: str) -> bool:
        """Whether the program imports a numpy that it would lose if `name` stopped requiring it."""
        dependants = {package for package in self.packages if "numpy" in self.requirements(package)}
        return self.imports_numpy and dependants == {name}

    def rejecting(self, name: str, version: str, python_version: str = "") -> dict[str, str]:
        """The packages that would not take that version of `name`, each with what it asks for."""
        return {
            package: f"{name}{requirement.specifier}"
            for package in self.packages
            for requirement in self.requirements(package, python_version).get(name, ())
            if not requirement.specifier.contains(version, prereleases=True)
        }

    def suitable_version(self, name: str) -> str:
        """For a wheel that stands in for onnxruntime: the installed one's, or else one that all accept."""
        installed = [Version(self.packages[name].version)] if name in self.packages else []
        # A slim wheel's version was only chosen by an earlier build, and may have been forced in.
        if installed and not (installed[0].local or "").startswith("slimrt"):
            return installed[0].public
        ours = Version(ONNXRUNTIME_VERSION)
        nearby = {ours, *self._versions_at_bounds(name)}
        nearby |= {Version(f"{ours.major}.{minor}.0") for minor in range(ours.minor)}
        # An older version promises no API that the runtime lacks, so those come first.
        older = sorted((version for version in nearby if version <= ours), reverse=True)
        candidates = [version.public for version in (*installed, *older, *sorted(nearby))]
        return next((version for version in candidates if not self.rejecting(name, version)), candidates[0])

    def _versions_at_bounds(self, name: str) -> Iterator[Version]:
        """Each version that a requirement names, and the next."""
        for package in self.packages:
            for requirement in self.requirements(package).get(name, ()):
                for specifier in requirement.specifier:
                    with suppress(InvalidVersion):  # === takes any text
                        yield (bound := Version(specifier.version.removesuffix(".*")))
                        yield Version(f"{bound.major}.{bound.minor}.{bound.micro + 1}")


def traced_environment(traces: Iterable[Path]) -> Environment | None:
    """That of the first process that imported the runtime. Only a build's own traces have it beside them."""
    files = [file for folder in {trace.parent for trace in traces} for file in folder.glob(f"{PREFIX}*.json")]
    if not files:
        return None
    descriptions = [json.loads(file.read_bytes()) for file in sorted(files, key=_process_id)]
    first = descriptions[0]
    packages: dict[str, metadata.Distribution] = {}
    for package in metadata.distributions(path=first["path"]):
        if name := package.metadata.get("Name"):  # type: ignore[attr-defined, unused-ignore]
            packages.setdefault(canonicalize_name(name), package)
    imports_numpy = any(description["imports_numpy"] for description in descriptions)
    return Environment(Path(first["python"]), first["version"], packages, imports_numpy)


def _process_id(file: Path) -> int:
    return int(file.stem.removeprefix(PREFIX))


def _holds(requirement: Requirement, markers: dict[str, str]) -> bool:
    try:
        return not requirement.marker or requirement.marker.evaluate(markers)
    except (InvalidVersion, UndefinedComparison, UndefinedEnvironmentName):  # as for another system's release
        return False


def _parsed(lines: Iterable[str]) -> Iterator[Requirement]:
    for line in lines:
        with suppress(InvalidRequirement):  # old packages have some that pip, too, no longer reads
            yield Requirement(line)
