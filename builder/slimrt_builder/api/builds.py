"""`build`, and how its options, lock files and pyproject.toml add up to its settings."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from .. import build as pipeline
from ..errors import BuildError
from ..lock import CHOICES, LOCK_FILE, Lock, resolve_keep
from ..outputs.folder import relative_path
from ..outputs.history import find_build
from ..report.build_report import Report
from ..settings import DEFAULT_OUTPUT, Settings, parse_size, project_settings
from ..sources.kinds import gather_sources
from ..targets import parse_targets
from .arguments import Paths, StrPath, as_command, as_paths, as_words, calling
from .recipes import wanted_recipe


def build(
    sources: Paths = (),
    *,
    command: Sequence[StrPath] = (),
    again: str | None = None,
    inputs: Paths = (),
    shape: Mapping[str, Sequence[int]] | None = None,
    output: StrPath | None = None,
    vendor: StrPath | Literal[False] | None = None,
    name: str | None = None,
    wheel_version: str | None = None,
    target: str | Iterable[str] | None = None,
    instruction_sets: str | Iterable[str] | None = None,
    granularity: str | None = None,
    keep: str | Iterable[str] = (),
    embed: bool | None = None,
    no_numpy: bool | None = None,
    table: StrPath | None = None,
    max_size: int | str | None = None,
    allow_difference: bool | None = None,
    bundle: bool | None = None,
    bundle_numpy: str | None = None,
    bundle_python: str | None = None,
    bundle_platform: str | None = None,
    numpy_version: str | None = None,
    numpy_wheel: StrPath | None = None,
    numpy_module: str | Iterable[str] = (),
    reserve_stdout: bool = False,
    quiet: bool = True,
) -> Report:
    """Write verified wheels, or a vendored runtime, that hold what the sources and the `command` use.

    An option that is None comes from a lock file among the sources, or else from [tool.slimrt].
    With `reserve_stdout`, the command prints to stderr.
    """
    with calling(quiet):
        project = project_settings(Path())
        paths, feeds = as_paths(sources), as_paths(inputs)
        shapes = shape or ({} if paths else project.get("shape", {}))
        earlier = find_build(again) if again else None
        if earlier:
            paths = [earlier / LOCK_FILE, *paths]
        if not paths and not command:
            paths, feeds = project.get("sources", []), feeds or project.get("inputs", [])
            if not paths:
                raise BuildError("name a SOURCE or a program after --, or set sources in [tool.slimrt]")
        gathered = gather_sources(paths, feeds)
        locks = gathered.locks.values()
        targets = None if target is None else ",".join(parse_targets(",".join(as_words(target))))
        flags = {"name": name, "target": targets, "granularity": granularity, "wheel-version": wheel_version}
        flags["instruction-sets"] = None if instruction_sets is None else ",".join(as_words(instruction_sets))
        bundle_flags = {
            "bundle_numpy": bundle_numpy,
            "bundle_python": bundle_python,
            "bundle_platform": bundle_platform,
            "numpy_version": numpy_version,
            "numpy_wheel": numpy_wheel and os.fspath(numpy_wheel),
            "numpy_module": as_words(numpy_module),
        }
        vendored = _vendored_folder(vendor, gathered.locks, project)
        if vendored:
            if name or bundle or any(bundle_flags.values()):
                raise BuildError(
                    "--vendor writes a subpackage of yours, so it takes no --name and no --bundle"
                )
            flags["name"], bundle = "slimrt", False
        settings = Settings(
            flags={choice: value for choice, value in flags.items() if value is not None},
            project={choice: project[choice] for choice in CHOICES if choice in project},
            keep=[resolve_keep(each, "--keep", is_stored=False) for each in as_words(keep)]
            or project.get("keep", ()),
            embed=_switch(embed, [bool(lock.models) for lock in locks], project.get("embed")),
            no_numpy=_switch(no_numpy, [lock.no_numpy for lock in locks], project.get("no-numpy")),
            bundle=wanted_recipe(
                bundle_flags | {"bundle": bundle, "target": targets}, gathered.locks, project.get("bundle")
            ),
            vendor=vendored,
            allow_difference=_switch(allow_difference, [], project.get("allow-difference")),
            max_size=project.get("max-size") if max_size is None else parse_size(str(max_size)),
            table=Path(table) if table else None if locks else project.get("table"),
            shapes=shapes,
            reserve_stdout=reserve_stdout,
        )
        if not output and earlier and not (vendored and vendored.resolve() == earlier.resolve()):
            output = earlier
        folder = (
            Path(output) if output else relative_path(Path(project.get("output", DEFAULT_OUTPUT)), Path())
        )
        return pipeline.build(gathered, folder, settings, as_command(command))


def _vendored_folder(
    option: StrPath | Literal[False] | None, locks: Mapping[Path, Lock], project: Mapping[str, Any]
) -> Path | None:
    if option is not None:
        return None if option is False else Path(option)
    if not locks:
        return relative_path(project["vendor"], Path()) if "vendor" in project else None
    folders = sorted(
        {
            relative_path(path.parent.resolve() / lock.vendor, Path())
            for path, lock in locks.items()
            if lock.vendor
        }
    )
    if len(folders) > 1:
        raise BuildError(f"the lock files are for {folders[0]} and {folders[1]}; choose with --vendor")
    return folders[0] if folders else None


def _switch(flag: bool | None, in_locks: list[bool], in_project: bool | None) -> bool:
    """As for the other choices, the flag beats lock files, and lock files beat the project."""
    if flag is not None:
        return flag
    return any(in_locks) if in_locks else bool(in_project)
