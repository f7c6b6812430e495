"""How a trace refers to a model, which is given as its path or its content."""

from __future__ import annotations

import hashlib
import io
import os
from collections.abc import Iterator

_SAMPLES, _SAMPLE_BYTES = 64, 4096


def model_name(source: str | bytes) -> str:
    """Most models are called model.onnx, so this has the folder too. The rest is the user's own business."""
    return "(bytes)" if isinstance(source, bytes) else "/".join(os.path.abspath(source).split(os.sep)[-2:])


def model_key(source: str | bytes) -> str:
    """A hash of the size and of evenly spread samples: one of all the weights would double a load's time.

    Its first letter keeps it text in spreadsheets.
    """
    if isinstance(source, str) and not os.path.isfile(source):  # reading a pipe would take the model away
        source = b""
    with io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as file:
        size = file.seek(0, os.SEEK_END)
        digest = hashlib.sha256(str(size).encode())
        for start in range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)):
            file.seek(start)
            digest.update(file.read(_SAMPLE_BYTES))
    return f"m{digest.hexdigest()[:12]}"


def read_blocks(path: str) -> Iterator[bytes]:
    with open(path, "rb") as file:
        while block := file.read(2**20):
            yield block
