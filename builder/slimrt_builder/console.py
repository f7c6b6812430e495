"""All that the builder prints. Results go to stdout; progress and warnings to stderr."""

import json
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


def show(content: RenderableType) -> None:
    _out.print(
        printable(content) if isinstance(content, str) else content, soft_wrap=isinstance(content, str)
    )


def note(message: str) -> None:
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
    if not _err.is_terminal:
        _err.print(f"{printable(activity)} ...", soft_wrap=True)
        yield
        return
    start = time.monotonic()
    with _err.status(Text(printable(activity))):
        yield
    _err.print(f"{printable(activity)} ({time.monotonic() - start:.1f} s)", style="dim", soft_wrap=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.{3 if seconds < 1e-3 else 2 if seconds < 0.1 else 0}f} ms"


def printable(text: str) -> str:
    """A name in a model must not be able to drive the terminal."""
    return "".join(it if it.isprintable() or it == "\n" else ascii(it)[1:-1] for it in text)
