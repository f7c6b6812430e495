"""Reads a .slim file: a safetensors file that holds an optimised graph. docs/formats.md has the layout."""

from __future__ import annotations

from ..errors import InvalidProtobuf
from ..markers import component
from .file_bytes import FileBytes, read_buffer
from .plain_decoding import DAMAGED, decode_model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..graph import Model

SLIM_VERSION = 3


@component("format/slim")
def read_slim(data: bytes | FileBytes) -> Model:
    """Each weight of a file gets a buffer of its own, which is freed once a provider has packed it."""
    try:
        graph, weights = _split(memoryview(data) if isinstance(data, bytes) else data)
    except (*DAMAGED, RecursionError) as error:
        raise InvalidProtobuf(f"it is a .slim file, but is damaged: {error}") from error
    return decode_model(graph, weights)


def _split(file: memoryview | FileBytes) -> tuple[Any, list[Any]]:
    from binascii import crc32

    start = 8 + int.from_bytes(file[0:8], "little")
    if start > len(file):
        raise ValueError("it is cut off within its header")
    head = file[0:start]
    header = _parse_json(head[8:])
    if (version := header.pop("__metadata__")["slimrt"]) not in ("1", "2", "3"):
        raise InvalidProtobuf(
            f"it is in version {version:.9} of the .slim format, and this slimrt reads up to version "
            f"{SLIM_VERSION}; upgrade slimrt, or convert the model again"
        )
    spans = _spans(header, start, len(file))
    # The checksum is of all that comes before it. Version 1 has it ahead of the weights.
    if version != "1" and spans["checksum"].stop != len(file):
        raise ValueError("it does not end in its checksum")
    entries, checksum = {}, crc32(head)
    for name, span in spans.items():
        entries[name] = read_buffer(file, span)
        if span.start < spans["checksum"].start:
            checksum = crc32(entries[name], checksum)
    if checksum.to_bytes(4, "little") != entries["checksum"]:
        raise ValueError("it does not match its checksum")
    weights = [entry for name, entry in entries.items() if name.startswith("weight/")]
    return _parse_json(entries["graph"]), weights


def _spans(header: dict[str, Any], start: int, size: int) -> dict[str, slice]:
    """Where each entry is. They must fill the file in order, so no byte is read twice or left unchecked."""
    spans, end = {}, start
    for name, entry in header.items():
        first, last = (start + offset for offset in entry["data_offsets"])
        if not end == first <= last:
            raise ValueError(f"its entry {name!r:.40} is out of place")
        spans[name], end = slice(first, last), last
    if end != size:
        raise ValueError(f"it {'is cut off' if end > size else 'is too long'}: {size} bytes, not {end}")
    return spans


class _JsonRules:
    strict, object_hook, object_pairs_hook = True, None, None
    parse_int, parse_float, parse_constant = int, float, float


def _parse_json(data: bytes | memoryview) -> Any:
    """With the C scanner alone: `json` imports `re`, which takes longer than loading a small model."""
    text = str(data, "ascii")
    try:
        from _json import make_scanner

        return make_scanner(_JsonRules)(text, 0)[0]  # type: ignore[arg-type]
    except (ImportError, StopIteration, SystemError, ValueError):
        # Another Python has no such module, and only `json` can say what is wrong with a text.
        import json

        return json.loads(text)
