"""Where builds were written, for `slimrt build --again KEY`.

A wheel knows only its key. If it named its folder, the same sources would give other bytes in another one,
and a shipped wheel would hold a path of the machine that built it.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..errors import BuildError
from ..lock import LOCK_FILE, Lock, read_lock
from ..processes import cache_folder

# How many folders down a build is looked for. A vendored one lies within the source, and so deeper.
_NEARBY, _DEEPER = range(3), range(3, 5)


def remember(lock: Lock, folder: Path) -> None:
    """With no usable cache, a build can still be found from the folders just above it."""
    with suppress(OSError):
        for key in _keys(lock):
            folders = {*map(str, _remembered(key)), str(folder.resolve())}
            _record(key).parent.mkdir(parents=True, exist_ok=True)
            _record(key).write_text(json.dumps({"name": lock.name, "folders": sorted(folders)}))


def find_build(key: str) -> Path:
    """The folder of the build with this key: the newest below the working folder, or else of all."""
    here = Path.cwd()
    if not re.fullmatch("[0-9a-f]{8}", key):
        raise BuildError(f"--again takes the key that a wheel's error gives, such as 1f3a5c7e, not {key!r}")
    if not (folders := {*_remembered(key), *_nearby(key, here, _NEARBY)} or {*_nearby(key, here, _DEEPER)}):
        raise BuildError(
            f"the build {key} is in no folder that this machine wrote, nor in one near here; "
            f"in place of --again {key}, give FOLDER/{LOCK_FILE} -o FOLDER"
        )
    folder = max(folders, key=lambda path: (path.is_relative_to(here), (path / LOCK_FILE).stat().st_mtime_ns))
    return folder.relative_to(here) if folder.is_relative_to(here) else folder


def _keys(lock: Lock) -> set[str]:
    return {lock.for_target(target).key for target in lock.targets}


def _record(key: str) -> Path:
    return cache_folder() / "builds" / f"{key}.json"


def _remembered(key: str) -> list[Path]:
    """Those that still hold a build of that name. It may have grown since, by an earlier repair."""
    try:
        record = json.loads(_record(key).read_bytes())
        return [folder for folder in map(Path, record["folders"]) if _name_in(folder) == record["name"]]
    except (OSError, ValueError, TypeError, KeyError):
        return []


def _name_in(folder: Path) -> str | None:
    try:
        return read_lock(folder / LOCK_FILE).name
    except (BuildError, OSError):
        return None


def _nearby(key: str, here: Path, depths: range) -> Iterator[Path]:
    """As in a fresh clone, whose lock file was committed."""
    for depth in depths:
        for path in here.glob("*/" * depth + LOCK_FILE):
            with suppress(BuildError, OSError):
                if key in _keys(read_lock(path)):
                    yield path.parent
