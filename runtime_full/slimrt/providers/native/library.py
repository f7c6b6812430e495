"""The C kernels, loaded through ctypes, which releases the GIL for the length of a call."""

from __future__ import annotations

from ctypes import CDLL, c_int64, c_void_p, cast

from ... import itt
from ...errors import Declined
from .instruction_sets import usable_lineages
from .origin import library_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Library:
    """A library of kernels, each in the best variant that it has for this CPU."""

    def __init__(self, path: str) -> None:
        self._library = library = CDLL(path)
        if not (lineages := usable_lineages(library)):
            raise OSError("this CPU has none of the --instruction-sets that they were built for")
        self._lineage = lineages[-1]
        self._kernels: dict[str, int] = {}
        self.lanes: int = self._variant("lanes")()
        self.registers: int = self._variant("registers")()
        self.team_size = c_int64.in_dll(library, "slimrt_team_size").value
        self.run, self.help, self.dismiss = library.slimrt_run, library.slimrt_help, library.slimrt_dismiss
        self.run.argtypes = [c_void_p, c_void_p, c_int64, c_void_p]
        self.help.argtypes = [c_void_p, c_int64]

    def instruction_set(self, name: str) -> str:
        """That of the variant of a kernel that runs here."""
        for instruction_set in self._lineage:
            if hasattr(self._library, f"slimrt_{name}_{instruction_set}"):
                return instruction_set
        raise Declined(f"this build left out c/{name}")

    def _variant(self, name: str) -> Any:
        return getattr(self._library, f"slimrt_{name}_{self.instruction_set(name)}")

    def kernel(self, name: str) -> int:
        """The kernel's address."""
        if itt.collector:
            itt.see(f"c/{name}")
        if name not in self._kernels:
            self._kernels[name] = cast(self._variant(name), c_void_p).value or 0
        return self._kernels[name]

    def kernel_name(self, address: int) -> str:
        return next(name for name, known in self._kernels.copy().items() if known == address)


def load_library() -> Library:
    """The kernels for this machine. An OSError says why there are none."""
    return Library(library_path())


_loaded: list[Library] = []
_failures: list[str] = []


def default_library() -> Library:
    """What `load_library` gave this process."""
    if not _loaded:
        _loaded.append(load_library())
    return _loaded[0]


def has_library() -> bool:
    """A failure is reported once, and not tried again."""
    if not _loaded and not _failures:
        try:
            default_library()
        except OSError as error:
            from warnings import warn

            _failures.append(str(error))
            slower = "slimrt's C kernels are unavailable, so models run on numpy, several times slower"
            warn(f"{slower}: {error}", RuntimeWarning, stacklevel=2)
    return bool(_loaded)
