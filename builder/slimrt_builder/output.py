"""Puts results in their folder, all or nothing."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from . import console
from .errors import BuildError
from .packing.package import LOCAL_VERSION_PREFIX


def check_writable(folder: Path) -> None:
    """Fail before the long steps, and without creating anything."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise BuildError(f"cannot write to {folder}: {nearest} is a file")
    if not os.access(nearest, os.W_OK):
        raise BuildError(f"cannot write to {folder}: permission denied")


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write everything beside its place first, so that a full disk leaves the folder as it was.

    A subfolder that `files` name replaces the one that is there, whole.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if taken := [name for name in files if "/" not in name and (folder / name).is_dir()]:
            raise BuildError(f"cannot write {folder / taken[0]}: it is a folder")
        with tempfile.TemporaryDirectory(prefix=".slimrt-", dir=folder) as staging, ExitStack() as undo:
            write_tree(Path(staging, "new"), files)
            for new in sorted(Path(staging, "new").iterdir()):
                place, old = folder / new.name, Path(staging, f"old-{new.name}")
                for source, target in [(place, old), (new, place)] if place.exists() else [(new, place)]:
                    source.replace(target)
                    undo.callback(target.replace, source)
            undo.pop_all()
    except OSError as error:
        raise BuildError(f"cannot write to {folder}: {error.strerror}") from None


def write_tree(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def remove_earlier_wheels(wheel: Path) -> None:
    """Leave one wheel in the folder, but never at the cost of one that slimrt did not build."""
    for other in wheel.parent.glob("*.whl"):
        if LOCAL_VERSION_PREFIX not in other.name:
            console.warn(f"{other} was not built by slimrt, and stays beside the new wheel")
        elif other != wheel:
            other.unlink()
