"""What the functions have in common."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .. import console
from ..errors import BuildError

StrPath = str | os.PathLike[str]
# One, or several.
Paths = StrPath | Iterable[StrPath]


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [*map(Path, paths)]


def as_words(words: str | Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else [*words]


def as_command(command: Sequence[StrPath]) -> list[str]:
    if isinstance(command, str):
        raise BuildError(f'a command is a list of words, such as ["python", "app.py"], not {command!r}')
    return [os.fspath(word) for word in command]


def one_of(choices: Iterable[str], noun: str, value: str) -> str:
    if value not in choices:
        raise BuildError(f"{value!r} is no {noun}; choose from {', '.join(choices)}")
    return value


@contextmanager
def calling(quiet: bool) -> Iterator[None]:
    """The extent of one call, from which the system's errors come as BuildError too."""
    was_quiet = console.set_quiet(quiet)
    try:
        yield
    except OSError as error:
        raise BuildError(str(error)) from error
    finally:
        console.set_quiet(was_quiet)
