"""A dispatch table on disk: the number of records, then `OP HASH KERNEL CONFIG...` on each line."""

from __future__ import annotations

import os

from ..errors import InvalidArgument
from ..markers import component
from ..system import wait_for_lock, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import TypeAlias

    from .table import Choice, Key, Table

    # The words after each key. They are kept as they are, so that a merge loses nothing of another writer's.
    Records: TypeAlias = dict[Key, list[str]]

VERSION = "v1"  # a record's last word; one without it is of this version too
_MAX_BYTES = 1 << 24


@component("format/dispatch_table", needs=["tuning/dispatch"])
def read_table(path: str) -> Table:
    return choices_in(read_records(path))


def choices_in(records: Mapping[Key, Sequence[str]]) -> Table:
    """A record of a later version is left out, and so gives the default."""
    table = {}
    for key, (kernel, *config) in records.items():
        if _version(config) == VERSION:
            pairs = [word.split("=") for word in config if "=" in word]
            table[key] = kernel, tuple(sorted((name, int(value)) for name, value in pairs))
    return table


def read_records(path: str) -> Records:
    """A table that is not there is empty."""
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise InvalidArgument(f"cannot read the dispatch table {path}: {error.strerror}") from error
    if len(data) > _MAX_BYTES:
        raise InvalidArgument(f"the dispatch table {path} is larger than the limit of {_MAX_BYTES} bytes")
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"  # as Windows may save it
    return _parse(data.decode(encoding, "replace"), path)


def _parse(text: str, path: str) -> Records:
    def damaged(number: int, problem: str) -> InvalidArgument:
        advice = "Mend that line, or delete the file and tune again."
        return InvalidArgument(f"the dispatch table {path} is damaged at line {number}: {problem}. {advice}")

    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    filled = [(number, words) for number, line in enumerate(lines, 1) if (words := line.split())]
    if not filled:
        return {}
    (first, count), *rows = filled
    if len(count) > 1 or not _is_number(count[0]):
        raise damaged(first, "it must hold just the number of records")
    records: Records = {}
    for number, words in rows:
        if problem := _fault_of(words):
            raise damaged(number, problem)
        if records.setdefault((words[0], int(words[1])), words[2:]) != words[2:]:
            raise damaged(number, "an earlier line has another choice for this op and hash")
    if len(rows) != int(count[0]):
        last = filled[-1][0]
        raise damaged(first, f"it counts {count[0]} records, but there are {len(rows)}, up to line {last}")
    if rows and lines[-1].strip() and rows[0][1][-1] == VERSION and not _is_version(rows[-1][1][-1]):
        raise damaged(len(lines), "it is cut off")
    return records


def _fault_of(words: list[str]) -> str:
    if not all(word.isascii() and word.isprintable() for word in words):
        return "it is not plain text"
    if len(words) < 3:
        return "a record is OP HASH KERNEL CONFIG..."
    if not _is_number(words[1]):
        return f"the hash {words[1][:40]!r} is not a number"
    for word in words[3:] if _version(words[3:]) == VERSION else ():
        name, equals, value = word.partition("=")
        if equals and not (name and _is_number(value)):
            return f"the setting {word[:40]!r} is not a name and a whole number"
    return ""


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdecimal() and len(word) < 4000  # int() refuses much more


def _is_version(word: str) -> bool:
    return word.startswith("v") and word[1:].isdecimal()


def _version(config: Sequence[str]) -> str:
    return config[-1] if config and _is_version(config[-1]) else VERSION


def record_of(choice: Choice, notes: Iterable[str]) -> list[str]:
    """`notes` are for people and for the builder: the runtime does not read them."""
    kernel, settings = choice
    return [kernel, *(f"{name}={value}" for name, value in settings), *notes, VERSION]


def add_records(path: str, records: Records) -> None:
    """Merge them into what the file holds by now."""
    path = os.path.realpath(path)
    lock = _lock(path)
    try:
        merged = sorted((read_records(path) | records).items())
        lines = [str(len(merged)), *(" ".join([op, str(code), *words]) for (op, code), words in merged)]
        write_atomically(path, [f"{line}\n".encode() for line in lines])
    finally:
        if lock is not None:
            os.close(lock)


def _lock(table: str) -> int | None:
    """The file itself is replaced by each write, and only Windows removes a killed process's lock file."""
    try:
        if hasattr(os, "O_TEMPORARY"):
            descriptor = os.open(f"{table}.lock", os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
        else:
            descriptor = os.open(os.path.dirname(table), os.O_RDONLY)
    except OSError:
        return None  # only writes at the very same moment can then miss each other
    wait_for_lock(descriptor)
    return descriptor
