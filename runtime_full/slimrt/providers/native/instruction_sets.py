"""Asks a library which of its instruction sets can run on this CPU."""

from __future__ import annotations

import os
from ctypes import CDLL, c_char_p


def usable_lineages(library: CDLL) -> list[list[str]]:
    """Each set, followed by those that it extends. The best is last, up to SLIMRT_INSTRUCTION_SET."""
    library.slimrt_instruction_sets.restype = c_char_p
    lineages = [text.split() for text in library.slimrt_instruction_sets().decode().split(",")]
    names, usable = [lineage[0] for lineage in lineages], library.slimrt_usable_sets()
    if (limit := os.environ.get("SLIMRT_INSTRUCTION_SET")) in names:
        del lineages[names.index(limit) + 1 :]
    elif limit:
        from warnings import warn

        warn(f"SLIMRT_INSTRUCTION_SET is ignored: {limit!r} is not one of {names}", stacklevel=2)
    return [lineage for index, lineage in enumerate(lineages) if usable >> index & 1]
