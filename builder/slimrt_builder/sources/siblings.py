"""Finds the models that ship beside those that a program loaded. It may load them on another day."""

import filecmp
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from .. import console
from .workloads import Workload

_SUFFIXES = (".onnx", ".ort", ".slim")
_LOWER_LEVELS = (0, 1, 2)


def find_siblings(workloads: Sequence[Workload]) -> list[Workload]:
    """The other models in each recorded model's Python package, at each level that those were loaded at."""
    siblings = []
    for package in dict.fromkeys(workload.package for workload in workloads if workload.package):
        loaded = [workload for workload in workloads if workload.package == package]
        if not (package / "__init__.py").is_file():
            console.warn(f"the package {package.name} is not at {package}, so its other models are left out")
            continue
        for model in _models_in(package):
            if not any(_is_copy(model, workload.model) for workload in workloads):
                name = model.relative_to(package.parent).as_posix()
                sibling = Workload(model, recorded_as=name, no_numpy=loaded[0].no_numpy, is_sibling=True)
                levels = dict.fromkeys(workload.level for workload in loaded)
                siblings += [replace(sibling, level=level) for level in levels]
    return siblings


def at_other_levels(workloads: Sequence[Workload]) -> list[Workload]:
    """Loads of each named model, as a program may make them: at its recorded levels, or else at any."""
    levels = dict.fromkeys(workload.level for workload in workloads if workload.recorded_as) or _LOWER_LEVELS
    return [
        replace(workload, feeds=(), level=level, recorded_as=workload.name, is_sibling=True)
        for workload in workloads
        if not workload.recorded_as
        for level in levels
    ]


def _models_in(package: Path) -> Iterator[Path]:
    """Links to folders are not followed. Nor are hidden folders and virtual environments part of it."""
    for parent, subfolders, names in os.walk(package):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not name.startswith(".") and not os.path.exists(Path(parent, name, "pyvenv.cfg"))
        )
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if path.suffix.lower() in _SUFFIXES and path.is_file():
                yield path


def _is_copy(first: Path, second: Path) -> bool:
    try:
        return filecmp.cmp(first, second, shallow=False)
    except OSError:  # loading it will say so
        return False
