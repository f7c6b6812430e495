"""Whether a vendored folder is still what its lock file, its models and this slimrt would make."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..catalogue.components import NATIVE_PROVIDER
from ..errors import BuildError
from ..instruction_sets import ALL
from ..link.package import Files, python_files
from ..lock import LOCK_FILE, Lock, read_lock
from ..outputs.vendored.contents import vendored_files
from ..outputs.vendored.manifest import MANIFEST, digest, is_code, kernel_sources, listed_files, read_manifest
from ..outputs.vendored.origins import model_digest, project_root

# What Python or the runtime would load, if it were added.
_LOADED = (".py", ".pyi", ".pyd", ".so", ".slim", ".slimlib")


def read_vendored(folder: Path) -> tuple[Lock, Files]:
    """Its lock, and those of the files in its manifest that are there."""
    for name, is_there in (MANIFEST, read_manifest(folder)), (LOCK_FILE, (folder / LOCK_FILE).is_file()):
        if not is_there:
            raise BuildError(
                f"{folder} has no {name} of slimrt's; make the folder with slimrt build --vendor"
            )
    files = {name: (folder / name).read_bytes() for name in listed_files(folder) if (folder / name).is_file()}
    return read_lock(folder / LOCK_FILE), files


def faults(folder: Path, models: Collection[Path], project: Mapping[str, Any]) -> list[str]:
    """`models` are what it should have been built from, and `project` the settings, where any are known."""
    lock, files = read_vendored(folder)
    edits = [*_edits(folder, files)]
    return [
        *(edits or _stale_files(folder, lock, files)),
        *_stale_models(folder, lock, models),
        *_stale_settings(lock, project),
    ]


def changed_models(folder: Path, lock: Lock) -> list[Path]:
    """One that is absent is no fault: a project need not commit its models."""
    paths = {project_root(folder) / path: built_from for path, built_from in lock.origins.items()}
    return [path for path, built_from in paths.items() if path.is_file() and model_digest(path) != built_from]


def _edits(folder: Path, files: Files) -> Iterator[str]:
    listed = listed_files(folder)
    for name, written in listed.items():
        if name not in files:
            yield f"{name} is missing"
        elif digest(name, files[name]) != written:
            yield f"{name} was edited"
    for path in sorted(folder.rglob("*")):
        if path.suffix in _LOADED and (name := path.relative_to(folder).as_posix()) not in listed:
            yield f"{name} was added"


def _stale_files(folder: Path, lock: Lock, files: Files) -> Iterator[str]:
    data = {name: content for name, content in files.items() if "/" in name and not is_code(name)}
    expected = vendored_files(lock, [python_files(lock), data])
    for name in sorted({*expected, *files} - {MANIFEST}):
        if digest(name, files.get(name, b"")) != digest(name, expected.get(name, b"")):
            yield f"{name} is not what this slimrt makes of the lock file"
    if NATIVE_PROVIDER in lock.components and kernel_sources() not in read_manifest(folder):
        yield "its kernels were compiled from other source than this slimrt's"


def _stale_models(folder: Path, lock: Lock, models: Collection[Path]) -> Iterator[str]:
    changed = changed_models(folder, lock)
    for path in changed:
        yield f"{path.relative_to(project_root(folder))} has changed since the build"
    for model in models:
        if model_digest(model) not in lock.origins.values() and not any(map(model.samefile, changed)):
            yield f"it was not built from {model}, as that is now"


def _stale_settings(lock: Lock, project: Mapping[str, Any]) -> Iterator[str]:
    built = {"instruction-sets": ALL} | lock.choices | {"no-numpy": lock.no_numpy, "embed": bool(lock.models)}
    for key in sorted(built.keys() & project.keys() - {"name"}):
        if built[key] != project[key]:
            yield f"its {key} is {built[key]}, where pyproject.toml has {project[key]}"
    for component in sorted({*project.get("keep", ())} - lock.keep):
        yield f"it lacks {component}, which pyproject.toml keeps"
