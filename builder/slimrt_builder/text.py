"""Reads the text files that people edit: traces, configs, lock files, settings and JSON feeds."""

import codecs
from pathlib import Path

from .errors import BuildError

_EMPTY_FILES = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_text(path: Path, limit: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BuildError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise BuildError(f"{path} is larger than the limit of {limit // 2**20} MiB")
    return decode(data)


def decode(data: bytes) -> str:
    """By the byte-order mark, or else as the first encoding that fits.

    Statistical detectors misread files like ours, which are ASCII but for a name or two.
    """
    from bs4 import UnicodeDammit

    if data in _EMPTY_FILES:  # the library logs an empty result as a failure
        return ""
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
