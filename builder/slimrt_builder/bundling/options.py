"""The flags of a bundle. They beat lock files, and lock files beat the project, as for any choice."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import BuildError
from ..lock import Lock
from .recipe import LEVELS, Recipe, checked

_FLAGS = {
    "numpy": "bundle_numpy",
    "python": "bundle_python",
    "platform": "bundle_platform",
    "numpy-version": "numpy_version",
    "numpy-wheel": "numpy_wheel",
    "numpy-modules": "numpy_module",
}


def add_bundle_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("bundles", "Each of these implies --bundle.")
    group.add_argument(
        "--bundle",
        action=argparse.BooleanOptionalAction,
        help="also write bundle/, to put on sys.path, and bundle.zip, an AWS Lambda layer: "
        "the wheel with its dependencies",
    )
    group.add_argument(
        "--bundle-numpy",
        choices=LEVELS,
        help="whole: all that a program can use (default); traced: only the modules in use; "
        "no-blas: those, compiled here without BLAS",
    )
    group.add_argument("--bundle-python", metavar="3.N", help="the Python to run on (default: this one)")
    group.add_argument(
        "--bundle-platform",
        metavar="TAG",
        help="such as manylinux2014_aarch64 (default: that of --target, or else this machine's)",
    )
    group.add_argument(
        "--numpy-version", metavar="VERSION", help="default: the installed one if it fits, or else the newest"
    )
    group.add_argument("--numpy-wheel", metavar="FILE", help="a numpy of your own")
    group.add_argument(
        "--numpy-module", action="append", metavar="NAME", help="keep numpy.NAME too; can be repeated"
    )


def wanted_recipe(
    arguments: argparse.Namespace, locks: Mapping[Path, Lock], project: Mapping[str, Any] | None
) -> Recipe | None:
    flags = checked({key: value for key, it in _FLAGS.items() if (value := getattr(arguments, it))})
    if arguments.bundle is False:
        if flags:
            raise BuildError(f"--no-bundle contradicts {_flag(min(flags))}")
        return None
    locked = _from_locks(locks, arguments.target, flags)
    if not (arguments.bundle or flags or locked or (project is not None and not locks)):
        return None
    base = locked or dict(project or {})
    # A lock file has only the name of the wheel, which may be in the project's settings or beside the lock.
    if name := locked.get("numpy-wheel"):
        places = [Path((project or {}).get("numpy-wheel", "")), *(it.with_name(name) for it in locks)]
        base["numpy-wheel"] = str(next((it for it in places if it.name == name and it.is_file()), name))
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
    if target not in (None, lock.target):
        void |= {"platform", "numpy-version", "others"}
    if any(flags[key] != table.get(key) for key in flags.keys() & {"python", "platform"}):
        void |= {"numpy-version", "others"}
    return {key: value for key, value in table.items() if key not in void}


def _flag(key: str) -> str:
    return f"--{_FLAGS[key].replace('_', '-')}"
