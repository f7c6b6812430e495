"""The command that installs a build so that it stays, for the kind of project in the working folder."""

import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name, parse_wheel_filename

from .. import console
from ..errors import BuildError
from ..lock import read_toml
from ..settings import find_pyproject
from ..sources.environment import Environment
from .pins import CONSTRAINTS, INDEX, pin

_MARKER_FLAGS = {"uv": "--marker", "poetry": "--markers"}
_OLDEST_MINOR = 10
# The minor versions of Python 3 that a project's lock file may have to serve.
_MINORS = range(7, 21)


def install_command(
    wheels: Sequence[Path], environment: Environment | None, others: Sequence[str] = ()
) -> str:
    """The first of `wheels` is for this machine, if any is. `others` are packages to install with it."""
    pyproject = find_pyproject(Path())
    content = _read(pyproject)
    manager = _manager(pyproject, content) if pyproject else None
    if not manager:
        return console.command_line([*_with_pip(wheels[0], environment), *others])
    bounds = _python_bounds(wheels[0], content, environment)
    if manager == "uv" and len(wheels) > 1:
        if bounds:  # uv takes a package from one index only, so other Pythons could not have the real one
            limits = ",".join(operator + version for operator, version in bounds)
            console.warn(f"before uv can add these wheels, requires-python must be narrowed to {limits}")
        return console.command_line(
            ["uv", "add", "--index", f"slimrt={_as_path(wheels[0].parent / INDEX)}", pin(wheels[0]), *others]
        )
    marker = " and ".join(f'python_version {operator} "{version}"' for operator, version in bounds)
    options = [_MARKER_FLAGS[manager], marker] if marker else []
    return console.command_line([manager, "add", _as_path(wheels[0]), *others, *options])


def _read(pyproject: Path | None) -> dict[str, Any]:
    with suppress(BuildError):  # one that is not TOML is no reason to lose a build
        return read_toml(pyproject, "TOML") if pyproject else {}
    return {}


def _manager(pyproject: Path, content: Mapping[str, Any]) -> str | None:
    """A lock file says most. That of a uv workspace lies above its members."""
    folder, managers = pyproject.absolute().parent, ("uv", "poetry")
    signs = [manager for manager in managers if (folder / f"{manager}.lock").is_file()]
    signs += [manager for manager in managers if manager in content.get("tool", {})]
    signs += ["poetry"] if "poetry" in str(content.get("build-system")) else []
    signs += ["uv" for parent in folder.parents if (parent / "uv.lock").is_file()]
    return next(iter(signs), None)


def _python_bounds(
    wheel: Path, pyproject: Mapping[str, Any], environment: Environment | None
) -> list[tuple[str, str]]:
    """A project locks for all its Pythons at once, and on some the wheel or its version may not do."""
    name, version, *_ = parse_wheel_filename(wheel.name)
    project = pyproject.get("project", {})
    try:
        supported = SpecifierSet(project.get("requires-python", ""))
        declared = [Requirement(line) for line in project.get("dependencies", ())]
    except (InvalidSpecifier, InvalidRequirement):
        return []
    markers = [requirement.marker for requirement in declared if canonicalize_name(requirement.name) == name]

    def serves(python: str) -> bool:
        if environment:
            return not environment.rejecting(name, version.public, python)
        # With no program to learn from, as in a repair, what an earlier build's command wrote still holds.
        versions = {"python_version": python, "python_full_version": f"{python}.0"}
        return not markers or any(not marker or marker.evaluate(versions) for marker in markers)

    minors = [minor for minor in _MINORS if any(supported.filter([f"3.{minor}.0", f"3.{minor}.99"]))]
    served = [minor for minor in minors if minor >= _OLDEST_MINOR and serves(f"3.{minor}")]
    if not served or not supported:
        return []
    bounds = [(">=", f"3.{served[0]}")] if served[0] > minors[0] else []
    bounds += [("<", f"3.{served[-1] + 1}")] if served[-1] < minors[-1] else []
    return bounds


def _with_pip(wheel: Path, environment: Environment | None) -> list[str]:
    """It serves both the traced environment and a fresh one."""
    name, folder = parse_wheel_filename(wheel.name)[0], wheel.parent
    applications = environment.applications(name) if environment else []
    wanted = (
        ["-r", "requirements.txt", name] if Path("requirements.txt").is_file() else applications or [name]
    )
    return [*_pip_install(environment), "-c", str(folder / CONSTRAINTS), "-f", str(folder), *wanted]


def _pip_install(environment: Environment | None) -> list[str]:
    """Into the program's environment, which need not be the active one, nor have pip."""
    if not environment:
        return ["pip", "install"]
    python = environment.python
    shown = _as_path(python.relative_to(Path.cwd())) if python.is_relative_to(Path.cwd()) else str(python)
    if "pip" not in environment.packages:
        return (
            ["uv", "pip", "install", "--python", shown]
            if shutil.which("uv")
            else ["pip", "--python", shown, "install"]
        )
    is_active = Path(shutil.which("pip") or "").parent == python.parent
    return ["pip", "install"] if is_active else [shown, "-m", "pip", "install"]


def _as_path(path: Path) -> str:
    """In a form that nothing takes for the name of a package or a command."""
    return os.path.join(os.curdir, path)
