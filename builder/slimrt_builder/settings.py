"""A build's settings, and the `[tool.slimrt]` table of pyproject.toml that can hold them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from . import console
from .errors import BuildError
from .instruction_sets import ALL
from .lock import CHOICES, KEEP_ALL, Lock, choice_text, read_toml, resolve_keep
from .recipe import Recipe, project_table

DEFAULT_OUTPUT = "generated"
DEFAULT_TRACES = f"{DEFAULT_OUTPUT}/traces"
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


@dataclass(frozen=True, kw_only=True)
class Settings:
    # Values for a lock's CHOICES. Flags beat lock files, and lock files beat the project: a lock file
    # promises the same wheel wherever it is built.
    flags: Mapping[str, Any] = field(default_factory=dict)
    project: Mapping[str, Any] = field(default_factory=dict)
    keep: Sequence[str] = ()
    embed: bool = False
    no_numpy: bool = False
    bundle: Recipe | None = None
    vendor: Path | None = None
    allow_difference: bool = False
    max_size: int | None = None
    table: Path | None = None
    shapes: Mapping[str, Sequence[int]] = field(default_factory=dict)
    # Whether a traced program's output goes to stderr, to leave stdout to the report.
    reserve_stdout: bool = False


def parse_size(text: str) -> int:
    """Bytes, from "40kB", "1.5MB", "64KiB" or a plain number."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmg]i?|)b?", text.strip().lower().replace("_", ""))
    if not match:
        raise BuildError(f"{text!r} is not a size such as 40kB, 1.5MB, 64KiB or 40000")
    return int(Decimal(match[1]) * _UNITS[match[2]])


def find_pyproject(folder: Path) -> Path | None:
    """The nearest, at or above the folder."""
    paths = (parent / "pyproject.toml" for parent in (folder, *folder.absolute().parents))
    return next((path for path in paths if path.is_file()), None)


def project_settings(folder: Path) -> dict[str, Any]:
    """The table in the nearest pyproject.toml, by the names of its keys, with values ready to use."""
    path = find_pyproject(folder)
    if path is None:
        return {}
    match read_toml(path, "TOML", if_it_has="slimrt"):
        case {"tool": {"slimrt": dict(table)}}:
            try:
                return {key: _checked(key, value, path.parent) for key, value in table.items()}
            except BuildError as error:
                raise BuildError(f"{path}, [tool.slimrt]: {error}") from None
        case {"tool": {"slimrt": _}}:
            raise BuildError(f"{path}: tool.slimrt must be a table")
    return {}


def _checked(key: str, value: object, folder: Path) -> Any:
    readers: dict[str, Callable[[], Any]] = {
        "sources": lambda: [folder / item for item in _list_of(str, key, value)],
        "inputs": lambda: [folder / item for item in _list_of(str, key, value)],
        "output": lambda: folder / choice_text(key, value),
        "vendor": lambda: folder / choice_text(key, value),
        "table": lambda: folder / choice_text(key, value),
        "keep": lambda: [
            resolve_keep(item, key) for item in _list_of(str, key, [value] if value == KEEP_ALL else value)
        ],
        "max-size": lambda: parse_size(str(value)),
        "embed": lambda: _flag(key, value),
        "no-numpy": lambda: _flag(key, value),
        "allow-difference": lambda: _flag(key, value),
        "quiet": lambda: _flag(key, value),
        "bundle": lambda: project_table(value, folder),
        "shape": lambda: _shapes(value),
    }
    if key in CHOICES:
        return Lock(frozenset()).with_choices({key: choice_text(key, value)}).choices.get(key, ALL)
    if key not in readers:
        known = sorted([*CHOICES, *readers])
        similar = "".join(f" Did you mean {close!r}?" for close in get_close_matches(key, known, 1))
        raise BuildError(f"there is no setting {key!r}.{similar} The settings are {', '.join(known)}.")
    return readers[key]()


def _flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise BuildError(f"{key} must be true or false, not {value!r}")
    return value


def _list_of(kind: type, key: str, value: object) -> list[Any]:
    if not isinstance(value, list) or any(type(item) is not kind for item in value):
        raise BuildError(f"{key} must be a list of {'strings' if kind is str else 'integers'}, not {value!r}")
    return value


def _shapes(value: object) -> dict[str, list[int]]:
    if not isinstance(value, dict):
        raise BuildError(f"shape must be a table such as {{ x = [1, 3, 224, 224] }}, not {value!r}")
    return {name: _list_of(int, f"shape.{name}", sizes) for name, sizes in value.items()}


def choose(locks: Mapping[Path, Lock], settings: Settings) -> dict[str, Any]:
    chosen = {**settings.project, **settings.flags}
    for choice in CHOICES:
        stored = [{"instruction-sets": ALL} | lock.choices for lock in locks.values()]
        values = sorted({choices[choice] for choices in stored if choice in choices})
        if choice in settings.flags or not values:
            continue
        if len(values) > 1:
            raise BuildError(f"the lock files disagree on the {choice}, {values}; choose with --{choice}")
        if chosen.get(choice, values[0]) != values[0]:
            console.warn(
                f"the lock file's {choice}, {values[0]}, is used and not pyproject.toml's; "
                f"to change it, give --{choice} {chosen[choice]}"
            )
        chosen[choice] = values[0]
    return chosen
