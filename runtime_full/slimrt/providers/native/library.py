"""The C kernels, loaded through ctypes, which releases the GIL for the length of a call."""

from __future__ import annotations

from ctypes import CDLL, c_int64, c_void_p, cast


class Library:
    """One build of the kernels, for one instruction set."""

    def __init__(self, path: str) -> None:
        self._library = library = CDLL(path)
        self._kernels: dict[str, int] = {}
        self.lanes = c_int64.in_dll(library, "slimrt_lanes").value
        self.registers = c_int64.in_dll(library, "slimrt_registers").value
        self.team_size = c_int64.in_dll(library, "slimrt_team_size").value
        self.run, self.help, self.dismiss = library.slimrt_run, library.slimrt_help, library.slimrt_dismiss
        self.run.argtypes = [c_void_p, c_void_p, c_void_p, c_void_p, c_int64]
        self.help.argtypes = [c_void_p, c_int64]

    def kernel(self, name: str) -> int:
        """The kernel's address."""
        if name not in self._kernels:
            self._kernels[name] = cast(self._library[f"slimrt_{name}"], c_void_p).value or 0
        return self._kernels[name]


_loaded: list[Library | None] = []


def default_library() -> Library | None:
    """The best library for this machine, or None where there is none to be had."""
    if not _loaded:
        from .compiling import compiled_library

        try:
            _loaded.append(Library(compiled_library()))
        except OSError:
            _loaded.append(None)
    return _loaded[0]
