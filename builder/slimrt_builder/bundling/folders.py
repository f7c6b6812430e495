"""Tells a bundle in the output folder from a user's own files of the same names."""

import shutil
import zipfile
from pathlib import Path

from .. import console
from ..errors import BuildError

FOLDER, ARCHIVE = "bundle", "bundle.zip"
# AWS Lambda unpacks a layer into /opt, and has /opt/python on sys.path.
LAYER_PREFIX = "python/"
MARKER = "slimrt-bundle.txt"


def check_replaceable(folder: Path) -> None:
    for path in folder / FOLDER, folder / ARCHIVE:
        if (path.exists() or path.is_symlink()) and not _is_ours(path):
            raise BuildError(
                f"{path} was not made by slimrt, which will not replace it; move it, or change -o"
            )


def remove_earlier_bundle(folder: Path) -> None:
    """After a build with no bundle, as one that holds an earlier wheel could be shipped by mistake."""
    for path in filter(_is_ours, (folder / FOLDER, folder / ARCHIVE)):
        console.note(f"Removing {path}, which is of an earlier build; --bundle makes it again")
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _is_ours(path: Path) -> bool:
    if path.is_symlink():
        return False
    if path.name == FOLDER:
        return (path / MARKER).is_file()
    try:
        with zipfile.ZipFile(path) as archive:
            return LAYER_PREFIX + MARKER in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False
