"""Converted models, and the means to tamper with them."""

import json
from binascii import crc32

from slimrt.session.convert import convert


def converted(model, folder, level=99, providers=(), name="model.slim"):
    """The path of a ModelProto, of bytes or of a path, converted."""
    source = model.SerializeToString() if hasattr(model, "graph") else model
    convert(source if isinstance(source, bytes) else str(source), str(folder / name), level, providers)
    return folder / name


def _entries(data):
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])
    del header["__metadata__"]
    return {name: data[start:][slice(*entry["data_offsets"])] for name, entry in header.items()}


def stored_graph(data):
    return json.loads(_entries(data)["graph"])


def with_graph(data, graph):
    """The file with other plain data, and a checksum that fits it."""
    return _file(_entries(data) | {"graph": json.dumps(graph).encode()}, "2")


def as_version_1(data):
    """With the checksum ahead of the weights."""
    return _file(dict.fromkeys(["graph", "checksum"]) | _entries(data), "1")


def _file(entries, version):
    if version == "2":
        entries["checksum"] = entries.pop("checksum")
    header, at = {"__metadata__": {"slimrt": version}}, 0
    for name, content in entries.items():
        header[name] = {"dtype": "U8", "shape": [len(content)], "data_offsets": [at, at := at + len(content)]}
    text = json.dumps(header, separators=(",", ":")).encode()
    start = len(text).to_bytes(8, "little") + text
    checked = b"".join(entries.values())[: header["checksum"]["data_offsets"][0]]
    entries["checksum"] = crc32(start + checked).to_bytes(4, "little")
    return start + b"".join(entries.values())


def places(data):
    """Each item of plain data at any depth, as its holder and its key."""
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])
