"""Tells the files of an earlier bundle from those that a user has added to it, or changed."""

import csv
import email
import os
import re
import zipfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ... import console
from ..folder import not_ours
from ..ownership import UNREADABLE_ARCHIVE
from ..wheel import LOCAL_VERSION_PREFIX, record_digest

FOLDER, ARCHIVE = "bundle", "bundle.zip"
# AWS Lambda unpacks a layer into /opt, and has /opt/python on sys.path.
LAYER_PREFIX = "python/"
MARKER = "slimrt-bundle.txt"
_RECORD = re.compile(r"(?P<name>[^/-]+)-(?P<version>[^/]+)\.dist-info/RECORD")
_BYTECODE = re.compile(r"__pycache__/([^/.]+)\.[^/]+\.pyc$")


@dataclass(frozen=True)
class _Contents:
    """The paths within a bundle, by who wrote them. `name` is that of its slim wheel."""

    name: str | None
    ours: Collection[str] = ()
    changed: Collection[str] = ()
    added: Collection[str] = ()


def replaceable_bundle(folder: Path) -> list[Path]:
    """The files that a new bundle takes the place of. Those that the user added to bundle/ stay."""
    bundle, archive = folder / FOLDER, folder / ARCHIVE
    unpacked, packed = _in_folder(bundle), _in_archive(archive)
    if os.path.lexists(bundle) and not unpacked:
        raise not_ours(bundle)
    if unpacked and unpacked.changed:
        raise not_ours(bundle / min(unpacked.changed))
    if os.path.lexists(archive) and (not packed or packed.changed or packed.added):
        raise not_ours(archive)
    files = [bundle / path for path in (*unpacked.ours, MARKER)] if unpacked else []
    return [*files, archive] if packed else files


def outdated_bundle(folder: Path, name: str) -> list[Path]:
    """What a build with no bundle removes, as an earlier wheel of its name could be shipped by mistake."""
    bundle, archive = folder / FOLDER, folder / ARCHIVE
    outdated = []
    for path, contents in (bundle, _in_folder(bundle)), (archive, _in_archive(archive)):
        if not contents or contents.name != canonicalize_name(name):
            continue
        if contents.changed or (contents.added and path == archive):
            console.warn(f"{path} is of an earlier build, but stays because it was changed")
            continue
        console.note(f"Removing what an earlier build left as {path}; --bundle makes it again")
        if path == archive:
            outdated.append(archive)
        else:  # the marker stays with the user's files, so that a later bundle can join them
            outdated += [bundle / file for file in contents.ours]
            outdated += [] if contents.added else [bundle / MARKER]
    return outdated


def _in_folder(bundle: Path) -> _Contents | None:
    if bundle.is_symlink() or not (bundle / MARKER).is_file():
        return None
    entries = {path.relative_to(bundle).as_posix(): path for path in bundle.rglob("*")}
    links = {name for name, path in entries.items() if path.is_symlink()}
    files = {name for name, path in entries.items() if path.is_file()}
    return _sort_out(files | links, lambda name: b"" if name in links else entries[name].read_bytes())


def _in_archive(path: Path) -> _Contents | None:
    if path.is_symlink() or not path.is_file():
        return None
    try:
        with zipfile.ZipFile(path) as archive:
            members = {
                name.removeprefix(LAYER_PREFIX): name for name in archive.namelist() if not name.endswith("/")
            }
            return _sort_out(members, lambda name: archive.read(members[name])) if MARKER in members else None
    except UNREADABLE_ARCHIVE:
        return None


def _sort_out(paths: Collection[str], read: Callable[[str], bytes]) -> _Contents:
    """slimrt's files are those in the RECORD of the slim wheel, and of the packages that it requires."""
    records = [*filter(None, map(_RECORD.fullmatch, sorted(paths)))]
    # A package that an installer put here is the user's, whatever its name.
    records = [record for record in records if record[0].replace("/RECORD", "/INSTALLER") not in paths]
    wheel = next((record for record in records if LOCAL_VERSION_PREFIX in record["version"]), None)
    if not wheel or (metadata := wheel[0].replace("/RECORD", "/METADATA")) not in paths:
        return _Contents(None, added={*paths} - {MARKER})
    requires = email.message_from_bytes(read(metadata)).get_all("Requires-Dist", [])
    names = {
        canonicalize_name(name) for name in (wheel["name"], *(Requirement(line).name for line in requires))
    }
    digests = {
        row[0]: row[1]
        for record in records
        if canonicalize_name(record["name"]) in names
        for row in csv.reader(read(record[0]).decode(errors="replace").splitlines())
        if len(row) > 1
    }
    changed = {path for path in paths if digests.get(path) and digests[path] != record_digest(read(path))}
    ours = {path for path in paths if _BYTECODE.sub(r"\1.py", path) in digests} - changed
    return _Contents(canonicalize_name(wheel["name"]), ours, changed, {*paths} - ours - changed - {MARKER})
