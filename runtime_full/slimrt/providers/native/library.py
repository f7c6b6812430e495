"""The C kernels, loaded through ctypes, which releases the GIL for the length of a call."""

from __future__ import annotations

import os
from ctypes import CDLL, c_int64, c_void_p, cast

from ... import itt
from .origin import library_path, probe_path
from .views import Unplannable

# A CPU that has one of these has all before it. On arm64 the baseline is NEON, and there is no other.
INSTRUCTION_SETS = ("baseline", "avx2", "avx512")


class Library:
    """One build of the kernels, for one instruction set."""

    def __init__(self, path: str) -> None:
        self._library = library = CDLL(path)
        self._kernels: dict[str, int] = {}
        self.lanes = c_int64.in_dll(library, "slimrt_lanes").value
        self.registers = c_int64.in_dll(library, "slimrt_registers").value
        self.team_size = c_int64.in_dll(library, "slimrt_team_size").value
        self.run, self.help, self.dismiss = library.slimrt_run, library.slimrt_help, library.slimrt_dismiss
        self.run.argtypes = [c_void_p, c_void_p, c_void_p, c_void_p, c_int64, c_void_p]
        self.help.argtypes = [c_void_p, c_int64]

    def kernel(self, name: str) -> int:
        """The kernel's address."""
        if itt.collector:
            itt.see(f"c/{name}")
        if name not in self._kernels:
            try:
                self._kernels[name] = cast(self._library[f"slimrt_{name}"], c_void_p).value or 0
            except AttributeError:
                raise Unplannable(f"this build left out c/{name}") from None
        return self._kernels[name]

    def kernel_name(self, address: int) -> str:
        return next(name for name, known in self._kernels.copy().items() if known == address)


def usable_instruction_sets() -> tuple[str, ...]:
    """Those that this CPU has, the best last, up to the one that SLIMRT_INSTRUCTION_SET names."""
    best: int = CDLL(probe_path()).slimrt_instruction_set()
    if (limit := os.environ.get("SLIMRT_INSTRUCTION_SET")) in INSTRUCTION_SETS:
        best = min(best, INSTRUCTION_SETS.index(limit))
    elif limit:
        from warnings import warn

        warn(f"SLIMRT_INSTRUCTION_SET is ignored: {limit!r} is not one of {INSTRUCTION_SETS}", stacklevel=2)
    return INSTRUCTION_SETS[: best + 1]


def load_library() -> Library:
    """The best library for this machine. An OSError says why there is none."""
    *_, best = usable_instruction_sets()
    return Library(library_path(best))


_loaded: list[Library | None] = []


def default_library() -> Library | None:
    """What `load_library` gave this process, or None if it failed."""
    if not _loaded:
        try:
            _loaded.append(load_library())
        except OSError:
            _loaded.append(None)
    return _loaded[0]
