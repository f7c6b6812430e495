"""All that the builder prints. Results go to stdout; progress and warnings to stderr."""

import json
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

# Names from users' files are text, never markup.
_out = Console(markup=False, highlight=False, emoji=False)
_err = Console(markup=False, highlight=False, emoji=False, stderr=True)
_quiet = False


def set_quiet(quiet: bool) -> bool:
    """Whether to leave out notes and steps, which it returns as it was. All else always shows."""
    global _quiet
    previous, _quiet = _quiet, quiet
    return previous


def show(content: RenderableType) -> None:
    _out.print(
        printable(content) if isinstance(content, str) else content, soft_wrap=isinstance(content, str)
    )


def note(message: str) -> None:
    if not _quiet:
        _err.print(printable(message), soft_wrap=True)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Labels, then columns of figures."""
    table = Table(headings[0], box=box.SIMPLE_HEAD, show_edge=False)
    for heading in headings[1:]:
        table.add_column(heading, justify="right")
    for row in rows:
        table.add_row(*row)
    show(table)
    show("")


def show_json(content: object) -> None:
    print(json.dumps(content, indent=2))


def warn(message: str) -> None:
    _err.print(Text.assemble(("warning: ", "yellow"), printable(message)), soft_wrap=True)


def fail(message: str) -> None:
    _err.print(Text.assemble(("error: ", "bold red"), printable(message)), soft_wrap=True)


@contextmanager
def step(activity: str) -> Iterator[None]:
    """Show a long step: with a spinner on a terminal, and as a plain line in a log."""
    if _quiet or not _err.is_terminal:
        note(f"{activity} ...")
        yield
        return
    start = time.monotonic()
    with _err.status(Text(printable(activity))):
        yield
    _err.print(f"{printable(activity)} ({time.monotonic() - start:.1f} s)", style="dim", soft_wrap=True)


def command_line(words: Iterable[str]) -> str:
    """As it is typed into this system's shell. cmd.exe knows no single quotes."""
    return " ".join(map(_quoted_for_windows, words)) if sys.platform == "win32" else shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """The quotes that a space would get also keep a shell's operators from being read as such."""
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    return '"' + subprocess.list2cmdline([f" {word}"])[2:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.{3 if seconds < 1e-3 else 2 if seconds < 0.1 else 0}f} ms"


def printable(text: str) -> str:
    """A name in a model must not be able to drive the terminal."""
    return "".join(
        character if character.isprintable() or character == "\n" else ascii(character)[1:-1]
        for character in text
    )


def format_bytes(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 999_950 else f"{count / 1e3:.1f} kB"
