"""Turns models into .slim files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..processes import ONE_THREAD, call_runtime
from ..workers import full_runtime

# "extended" takes in the layout passes too, so that the file holds what a default session would run.
LEVELS = {"basic": 1, "extended": 99}
_SLIM_MARK = b'{"__metadata__":{"slimrt":'
_ORT_MARK = b"\0\0ORTM"


class ProviderChoice(NamedTuple):
    """`name` is a built-in provider's, or `module:attribute`."""

    name: str
    options: Mapping[str, str]


def is_converted(model: Path) -> bool:
    with model.open("rb") as file:
        return file.read(64).startswith(_SLIM_MARK, 8)


def is_ort(model: Path) -> bool:
    with model.open("rb") as file:
        return file.read(8).startswith(_ORT_MARK, 2)


def convert(
    targets: Mapping[Path, Path],
    level: str = "extended",
    providers: Sequence[ProviderChoice] = (),
    environment: Mapping[str, str] | None = None,
) -> None:
    """Write each model to its target."""
    if targets:
        paths = {str(model): target for model, target in targets.items()}
        environment = ONE_THREAD | dict(environment or {})
        call_runtime(
            "convert",
            full_runtime.convert,
            paths,
            LEVELS[level],
            providers,
            cwd=Path.cwd(),
            environment=environment,
        )
