"""How a trace refers to a model, which is given as its path or its content."""

from __future__ import annotations

import hashlib
import io
import os
import sys
from collections.abc import Iterator, Mapping
from typing import BinaryIO

# How the name of a model that has no path starts. Its key follows, to tell it from others.
BYTES_NAME = "(bytes"
_SAMPLES, _SAMPLE_BYTES = 64, 4096


def model_name(source: str | bytes) -> str:
    """Most models are called model.onnx, so this has the folder too. The rest is the user's own business."""
    if isinstance(source, bytes):
        return f"{BYTES_NAME} {model_key(source)})"
    return "/".join(os.path.splitdrive(os.path.abspath(source))[1].split(os.sep)[-2:])


def enclosing_package(model: str) -> str | None:
    """The folder of the top-level Python package that the model lies in, if any."""
    roots = {os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)}
    package, folder = None, os.path.dirname(os.path.abspath(model))
    while folder not in roots and folder != os.path.dirname(folder):
        if os.path.isfile(os.path.join(folder, "__init__.py")):
            package = folder
        folder = os.path.dirname(folder)
    if package is None or folder in roots:
        return package
    # An editable install need not be on the path, but its package has been imported.
    module = sys.modules.get(os.path.basename(package))
    return package if package in getattr(module, "__path__", ()) else None


def model_key(source: str | bytes) -> str:
    """A hash of the size and of evenly spread samples: one of all the weights would double a load's time.

    Its first letter keeps it text in spreadsheets.
    """
    if isinstance(source, str) and not os.path.isfile(source):  # reading a pipe would take the model away
        source = b""
    with open_source(source) as file:
        size = file.seek(0, os.SEEK_END)
        digest = hashlib.sha256(str(size).encode())
        for start in range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)):
            file.seek(start)
            digest.update(file.read(_SAMPLE_BYTES))
    return f"m{digest.hexdigest()[:12]}"


def with_data_keys(key: str, data_keys: Mapping[str, str]) -> str:
    """The key of a model together with its external data, given the `model_key` of each file by location."""
    if not data_keys:
        return key
    return model_key(repr((key, sorted(data_keys.items()))).encode())


def open_source(source: str | bytes) -> BinaryIO:
    return io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb")


def read_blocks(source: str | bytes) -> Iterator[bytes]:
    with open_source(source) as file:
        while block := file.read(2**20):
            yield block
