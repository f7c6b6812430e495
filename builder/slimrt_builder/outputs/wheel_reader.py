"""Reads what a slim wheel holds, without running it."""

import ast
import email
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from packaging.utils import canonicalize_name

from ..catalogue.ids import current_id
from ..catalogue.source import parse
from ..errors import BuildError
from ..link.linker import LINKED_MODULE
from ..lock import read_lock
from .ownership import is_wheel
from .wheel import LOCAL_VERSION_PREFIX, wheel_tag

_MAX_MEMBER_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Wheel:
    path: Path
    name: str
    version: str
    package: str
    requires: tuple[str, ...]
    # Ids that this slimrt does not know are among them, since all that is done with them is to name them.
    components: frozenset[str]


def slim_wheels(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.whl") if LOCAL_VERSION_PREFIX in path.name)


def earlier_wheels(folder: Path, name: str) -> list[Path]:
    """Those that a new wheel of this name takes the place of."""
    return [path for path in _named(slim_wheels(folder), name) if not path.is_symlink() and is_wheel(path)]


def latest_wheels(folder: Path) -> list[Path]:
    """Where several share the folder, its lock file says which name was the last, and which target leads."""
    wheels, lock_file = slim_wheels(folder), folder / "slimrt.lock"
    if len(wheels) < 2 or not lock_file.is_file():
        return wheels
    lock = read_lock(lock_file)
    named = _named(wheels, lock.name)
    return [path for path in named if path.name.endswith(f"-{wheel_tag(lock)}.whl")] or named


def _named(wheels: list[Path], name: str) -> list[Path]:
    wanted = canonicalize_name(name)
    return [path for path in wheels if canonicalize_name(path.name.partition("-")[0]) == wanted]


def find_wheel(path: Path) -> Wheel:
    """The wheel at `path`, or the one that a build left in that folder."""
    found = latest_wheels(path) if path.is_dir() else [path]
    if len(found) != 1:
        raise BuildError(f"{path} holds {len(found)} wheels that slimrt built; name one")
    return read_wheel(found[0])


def read_wheel(path: Path) -> Wheel:
    try:
        with zipfile.ZipFile(path) as archive:
            package, source = _member(archive, f"/{LINKED_MODULE}.py")
            metadata = email.message_from_bytes(_member(archive, ".dist-info/METADATA")[1])
        components = _loadable(parse(source))
    except OSError as error:
        raise BuildError(f"cannot read {path}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, ValueError) as error:
        raise BuildError(f"{path} is not a wheel that slimrt built, or is damaged: {error}") from None
    requires = tuple(metadata.get_all("Requires-Dist", []))
    return Wheel(path, metadata["Name"], metadata["Version"], package, requires, components)


def _member(archive: zipfile.ZipFile, ending: str) -> tuple[str, bytes]:
    """The start of the name, and the content, of the member that ends so."""
    for member in archive.infolist():
        if member.filename.endswith(ending) and member.file_size <= _MAX_MEMBER_BYTES:
            return member.filename.removesuffix(ending), archive.read(member)
    raise ValueError(f"it has no *{ending}")


def _loadable(module: ast.Module) -> frozenset[str]:
    """The ids that the registry's `load` compares its argument with, the guards of variants aside."""
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef) and statement.name == "load":
            names = (node.value for node in ast.walk(statement) if isinstance(node, ast.Constant))
            return frozenset(current_id(name) for name in names if isinstance(name, str) and name[-1:] != "?")
    raise ValueError("it has no registry")
