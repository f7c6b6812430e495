"""What installed packages consist of."""

from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..errors import BuildError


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
                f"{name} is needed to measure and verify this build: pip install {name}"
            ) from None
        pending += map(Requirement, found[name].requires or ())
    return list(found.values())


def installed_files(distribution: metadata.Distribution) -> dict[metadata.PackagePath, Path]:
    """Its files within site-packages, compiled bytecode aside, and where each is."""
    paths = (path for path in distribution.files or () if path.suffix != ".pyc" and path.parts[0] != "..")
    return {path: Path(str(path.locate())) for path in paths}


def installed_bytes(requirements: Iterable[str]) -> int:
    """The size of these packages and all that they depend on."""
    files = (file for it in with_dependencies(requirements) for file in installed_files(it).values())
    return sum(file.stat().st_size for file in files if file.is_file())


def has_real_onnxruntime() -> bool:
    """Whether it is installed, and not just a slim wheel under its name."""
    try:
        return "+slimrt" not in metadata.version("onnxruntime")
    except metadata.PackageNotFoundError:
        return False
