"""What installed packages consist of."""

from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..errors import BuildError
from ..targets import REINSTALL

# A build asks for numpy's thousand files several times.
_listed: dict[object, dict[metadata.PackagePath, Path]] = {}


def with_dependencies(requirements: Iterable[str]) -> list[metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    pending = [Requirement(text) for text in requirements]
    while pending:
        requirement = pending.pop()
        name = canonicalize_name(requirement.name)
        if name in found or (requirement.marker and not requirement.marker.evaluate({"extra": ""})):
            continue
        try:
            found[name] = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            raise BuildError(
                f"the builder needs {name} to measure and verify this build: {REINSTALL.format('.')}"
            ) from None
        pending += map(Requirement, found[name].requires or ())
    return list(found.values())


def installed_files(distribution: metadata.Distribution) -> dict[metadata.PackagePath, Path]:
    """Its files within site-packages, compiled bytecode aside, and where each is."""
    key = str(distribution.locate_file("")), distribution.name, distribution.read_text("RECORD")
    if key not in _listed:
        paths = (path for path in distribution.files or () if path.suffix != ".pyc" and path.parts[0] != "..")
        _listed[key] = {path: Path(str(path.locate())) for path in paths}
    return _listed[key]


def installed_bytes(requirements: Iterable[str]) -> int:
    """The size of these packages and all that they depend on."""
    return sum(map(distribution_bytes, with_dependencies(requirements)))


def distribution_bytes(distribution: metadata.Distribution) -> int:
    return sum(file.stat().st_size for file in installed_files(distribution).values() if file.is_file())


def has_real_onnxruntime() -> bool:
    """Whether it is installed, and not just a slim wheel under its name."""
    try:
        return "+slimrt" not in metadata.version("onnxruntime")
    except metadata.PackageNotFoundError:
        return False
