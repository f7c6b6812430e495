"""Reading the files that a client hands over, which it may still change or cut short."""

import fcntl
import mmap
import os
from typing import Any, BinaryIO

import numpy as np

from slimrt.providers.driver.memory import SEAL_SHRINK, SEAL_WRITE, shared_file

MAX_FILE_BYTES = 2**33  # of a graph's weights, and of a cache
_WORTH_MAPPING = 2**20  # a mapping holds a descriptor open


def is_sealed(file: BinaryIO, seals: int) -> bool:
    """Only ordinary shared memory counts: a fault on huge pages can fail, whatever their seals."""
    try:
        if fcntl.fcntl(file, fcntl.F_GET_SEALS) & seals != seals:
            return False
    except (AttributeError, OSError):
        return False
    with shared_file() as ordinary:
        return os.fstat(file.fileno()).st_dev == os.fstat(ordinary.fileno()).st_dev


def contents(file: BinaryIO) -> memoryview:
    """Read-only bytes that the client cannot change: the file itself if it is sealed, or else a copy."""
    is_frozen = is_sealed(file, SEAL_SHRINK | SEAL_WRITE)  # asked first, so that the size is final
    size = _within_limit(os.fstat(file.fileno()).st_size)
    if is_frozen and size >= _WORTH_MAPPING:
        return memoryview(mmap.mmap(file.fileno(), size, mmap.MAP_PRIVATE, mmap.PROT_READ))
    room = np.empty(size + 64, np.uint8)
    copy, done = room[-room.ctypes.data % 64 :][:size].data, 0
    while done < size:
        if not (count := os.preadv(file.fileno(), [copy[done:]], done)):
            raise ValueError("a file was cut short while it was read")
        done += count
    return copy.toreadonly()


def weights(rows: Any, file: BinaryIO, *, all_sent: bool) -> list[memoryview]:
    """A buffer for each `[start, size]`. One with no start was not sent, and reads as zeros."""
    for start, size in rows:
        numbers = [size] if start is None and not all_sent else [start, size]
        if not all(type(number) is int and number >= 0 for number in numbers) or (start or 0) % 64:
            raise ValueError(f"{[start, size]!r:.60} is not a weight's place")
    _within_limit(sum(size for _, size in rows))
    sent = contents(file)
    longest = max((size for start, size in rows if start is None), default=0)
    zeros = memoryview(mmap.mmap(-1, longest or 1, mmap.MAP_PRIVATE, mmap.PROT_READ))  # takes no memory
    # The decoder refuses any that is shorter than its shape.
    return [zeros[:size] if start is None else sent[start : start + size] for start, size in rows]


def _within_limit(size: int) -> int:
    if size > MAX_FILE_BYTES:
        raise ValueError(f"{size} bytes of weights or cache are beyond the limit of {MAX_FILE_BYTES}")
    return size
