"""Writes a .slim file. The same model gives the same bytes."""

from __future__ import annotations

import json
from binascii import crc32

from ..system import write_atomically
from .plain_encoding import encode_model
from .slim_reader import SLIM_VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..graph import Model

ALIGNMENT = 64  # a cache line, and the widest vector
# The dtypes that both safetensors and numpy have. A weight of any other is listed as its bytes.
_SAFETENSORS_DTYPES = {
    "bool": "BOOL",
    **{f"int{bits}": f"I{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"U{bits}" for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"F{bits}" for bits in (16, 32, 64)},
}


def write_slim(model: Model, path: str) -> None:
    data, weights = encode_model(model)
    layout = Layout()
    layout.add("graph", _to_json(data))
    for index, weight in enumerate(weights):
        # safetensors allows no gaps, so padding is an entry too.
        if gap := -layout.size % ALIGNMENT:
            layout.add(f"padding/{index}", bytes(gap))
        dtype = _SAFETENSORS_DTYPES.get(weight.dtype)
        layout.add(f"weight/{index}", weight.data, (dtype, weight.shape) if dtype else None)
    layout.add("checksum", checksum := bytearray(4))
    version = SLIM_VERSION if "lists" in data else 2  # the oldest that can hold it
    header = _to_json({"__metadata__": {"slimrt": str(version)}} | layout.entries)
    header += b" " * (-(8 + len(header)) % ALIGNMENT)
    header = len(header).to_bytes(8, "little") + header
    crc = crc32(header)
    for chunk in layout.chunks[:-1]:
        crc = crc32(chunk, crc)
    checksum[:] = crc.to_bytes(4, "little")
    write_atomically(path, [header, *layout.chunks])


class Layout:
    """The entries of a safetensors file, one after another."""

    def __init__(self) -> None:
        self.entries: dict[str, Any] = {}
        self.chunks: list[Any] = []
        self.size = 0

    def add(self, name: str, data: Any, form: tuple[str, Sequence[int]] | None = None) -> None:
        """With no `form`, which is a dtype and a shape, the entry is a vector of bytes."""
        dtype, shape = form or ("U8", [len(data)])
        self.entries[name] = {
            "dtype": dtype,
            "shape": shape,
            "data_offsets": [self.size, self.size + len(data)],
        }
        self.chunks.append(data)
        self.size += len(data)


def _to_json(content: object) -> bytes:
    return json.dumps(content, separators=(",", ":")).encode("ascii")
