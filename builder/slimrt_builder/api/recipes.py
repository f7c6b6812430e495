"""A bundle's options. They beat lock files, and lock files beat the project, as for any choice."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import BuildError
from ..lock import Lock
from ..recipe import Recipe, checked

_FLAGS = {
    "numpy": "bundle_numpy",
    "python": "bundle_python",
    "platform": "bundle_platform",
    "numpy-version": "numpy_version",
    "numpy-wheel": "numpy_wheel",
    "numpy-modules": "numpy_module",
}


def wanted_recipe(
    options: Mapping[str, Any], locks: Mapping[Path, Lock], project: Mapping[str, Any] | None
) -> Recipe | None:
    """`options` are `bundle`, `target` and those of the bundle, by the names of `build`'s keywords."""
    flags = checked({key: value for key, flag in _FLAGS.items() if (value := options.get(flag))})
    if options["bundle"] is False:
        if flags:
            raise BuildError(f"--no-bundle contradicts {_flag(min(flags))}")
        return None
    locked = _from_locks(locks, options["target"], flags)
    if not (options["bundle"] or flags or locked or (project is not None and not locks)):
        return None
    base = locked or dict(project or {})
    # A lock file has only the name of the wheel, which may be in the project's settings or beside the lock.
    if name := locked.get("numpy-wheel"):
        places = [Path((project or {}).get("numpy-wheel", "")), *(lock.with_name(name) for lock in locks)]
        base["numpy-wheel"] = str(
            next((place for place in places if place.name == name and place.is_file()), name)
        )
    if flags.keys() & {"numpy-version", "numpy-wheel"} or flags.get("numpy") == "no-blas":
        base.pop("numpy-wheel", None)
    if "numpy-wheel" in flags:
        base.pop("numpy-version", None)
    modules = [*base.get("numpy-modules", ()), *flags.get("numpy-modules", ())]
    return Recipe.from_table(base | flags | {"numpy-modules": modules})


def _from_locks(locks: Mapping[Path, Lock], target: str | None, flags: Mapping[str, Any]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for lock in locks.values():
        for key, value in _still_in_force(lock, target, flags).items():
            if isinstance(value, tuple):
                merged[key] = merged.get(key, ()) + value
            elif merged.setdefault(key, value) != value and key not in flags:
                raise BuildError(
                    f"the lock files disagree on the bundle's {key}, {merged[key]} or {value}; "
                    f"choose with {_flag(key)}"
                )
    return merged


def _still_in_force(lock: Lock, target: str | None, flags: Mapping[str, Any]) -> dict[str, Any]:
    """The versions that were chosen for one Python and platform may not exist for another."""
    table = lock.bundle.to_table() if lock.bundle else {}
    void = set()
    if target not in (None, lock.choices["target"]):
        void |= {"platform", "numpy-version", "others"}
    if any(flags[key] != table.get(key) for key in flags.keys() & {"python", "platform"}):
        void |= {"numpy-version", "others"}
    return {key: value for key, value in table.items() if key not in void}


def _flag(key: str) -> str:
    return f"--{_FLAGS[key].replace('_', '-')}"
