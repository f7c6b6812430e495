"""Reads a .slim file: a safetensors file that holds an optimised graph. docs/converting.md has the layout."""

from __future__ import annotations

from ..errors import MALFORMED, InvalidProtobuf
from ..markers import component
from .plain_decoding import decode_model

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..graph import Model

SLIM_VERSION = 1


@component("format/slim")
def read_slim(data: Any) -> Model:
    """The weights are views of `data`, so of a mapped file only the pages that are used get read."""
    try:
        graph, weights = _split(memoryview(data))
    except (*MALFORMED, RecursionError) as error:
        raise InvalidProtobuf(f"it is a .slim file, but is damaged: {error}") from error
    return decode_model(graph, weights)


def _split(file: memoryview) -> tuple[Any, list[memoryview]]:
    from binascii import crc32

    start = 8 + int.from_bytes(file[:8], "little")
    if start > len(file):
        raise ValueError("it is cut off within its header")
    header = _parse_json(file[8:start])
    if (version := header.pop("__metadata__")["slimrt"]) != str(SLIM_VERSION):
        raise InvalidProtobuf(
            f"it is in version {version:.9} of the .slim format, and this slimrt reads version "
            f"{SLIM_VERSION}; upgrade slimrt, or convert the model again"
        )
    spans = {name: slice(*(start + at for at in it["data_offsets"])) for name, it in header.items()}
    if (size := max(span.stop for span in spans.values())) != len(file):
        raise ValueError(
            f"it {'is cut off' if size > len(file) else 'is too long'}: {len(file)} bytes, not {size}"
        )
    if crc32(file[: spans["checksum"].start]).to_bytes(4, "little") != file[spans["checksum"]]:
        raise ValueError("its graph does not match its checksum")
    weights = [file[span] for name, span in spans.items() if name.startswith("weight/")]
    return _parse_json(file[spans["graph"]]), weights


class _JsonRules:
    strict, object_hook, object_pairs_hook = True, None, None
    parse_int, parse_float, parse_constant = int, float, float


def _parse_json(data: memoryview) -> Any:
    """With the C scanner alone: `json` imports `re`, which takes longer than loading a small model."""
    text = str(data, "ascii")
    try:
        from _json import make_scanner

        return make_scanner(_JsonRules)(text, 0)[0]  # type: ignore[arg-type]
    except (ImportError, StopIteration, SystemError, ValueError):
        # Another Python has no such module, and only `json` can say what is wrong with a text.
        import json

        return json.loads(text)
