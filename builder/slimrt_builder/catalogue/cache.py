"""Keeps what was worked out from the runtime's source beside the builder's own bytecode.

Reading or splitting all of it takes seconds, and gives the same result until that source or ours changes.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import TypeVar

from .source import runtime_modules

T = TypeVar("T")


def remembered(name: str, work: Callable[[], T]) -> T:
    """The result of `work` on the full runtime, stored under a name. A cache that fails only costs time."""
    path = Path(cache_from_source(__file__)).with_name(f"{name}.{sys.implementation.cache_tag}.pickle")
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        stored = path.read_bytes()
        if stored.startswith(_fingerprint()):
            known: T = pickle.loads(stored.removeprefix(_fingerprint()))
            return known
    result = work()
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(_fingerprint() + pickle.dumps(result))
        partial.replace(path)
    return result


@cache
def _fingerprint() -> bytes:
    """Covers every module, since splitting one looks at others, and all of the builder."""
    builder = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    return hashlib.sha256(repr((sys.version, runtime_modules(), builder)).encode()).digest()
