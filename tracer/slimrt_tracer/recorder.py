"""Keeps models and their inputs, for a build to verify on. docs/applications.md describes the layout."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import tempfile
import threading
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .models import model_name, read_blocks

FORMAT_VERSION = 1
FOLDER, MANIFEST, FEED_INDEX = "recorded", "recording.json", "feed.json"
# A stream of frames must not use up the places of other shapes, which may take other paths.
FEEDS_PER_SHAPE, FEEDS_PER_MODEL = 8, 32
_LEDGER_UNIT = 1024


class Recorder:
    """Writes below `directory`, together with any number of other processes. Raises OSError if it cannot."""

    def __init__(self, directory: str, limit: int) -> None:
        self._folder = os.path.join(directory, FOLDER)
        self._limit = limit

    def add_model(self, source: str | bytes, data_files: Iterable[str], level: int) -> Recording | None:
        """Copy the model, which may be gone by the time of a build. `data_files` are relative to it."""
        if isinstance(source, str) and not os.path.isfile(source):  # a pipe, which the session has emptied
            return None
        digest = hashlib.sha256()
        for block in [source] if isinstance(source, bytes) else read_blocks(source):
            digest.update(block)
        folder = os.path.join(self._folder, digest.hexdigest()[:16])
        os.makedirs(self._folder, mode=0o700, exist_ok=True)  # users' data
        if not os.path.isdir(folder):
            with _appearing_whole(folder) as staged:
                _write_model(staged, source, data_files)
        feeds = os.path.join(folder, f"level-{level}")
        os.makedirs(feeds, exist_ok=True)
        return Recording(self, feeds)

    def reserve(self, size: int) -> bool:
        """Take `size` bytes of the limit, if they are left.

        The ledger grows by one byte for each KiB taken. Appends are atomic, so processes need no lock.
        """
        units, available = -(-size // _LEDGER_UNIT), self._limit // _LEDGER_UNIT
        with open(os.path.join(self._folder, ".ledger"), "ab", buffering=0) as ledger:
            if ledger.tell() + units > available:
                return False
            ledger.write(b"." * units)
            return ledger.tell() <= available


class Recording:
    """The feeds of one session."""

    def __init__(self, recorder: Recorder, folder: str) -> None:
        self._recorder = recorder
        self._folder = folder
        self._offered: Counter[str] = Counter()
        self._lock = threading.Lock()

    def add_feed(self, feed: Mapping[str, Any]) -> None:
        # Never waiting keeps other threads running, and a child safe that was forked in mid-write.
        if self._offered.total() >= FEEDS_PER_MODEL or not self._lock.acquire(blocking=False):
            return
        try:
            shapes = repr([(name, getattr(value, "shape", None)) for name, value in feed.items()])
            if self._offered[shapes] < FEEDS_PER_SHAPE:
                self._offered[shapes] += 1
                self._write(feed, _short_hash([shapes.encode()]))
        finally:
            self._lock.release()

    def _write(self, feed: Mapping[str, Any], shapes_key: str) -> None:
        kept = os.listdir(self._folder)  # other sessions and processes add theirs
        if len(kept) >= FEEDS_PER_MODEL or sum(it.startswith(shapes_key) for it in kept) >= FEEDS_PER_SHAPE:
            return
        buffers: list[bytes] = []
        index = json.dumps({name: _describe(value, buffers) for name, value in feed.items()}).encode()
        members = {FEED_INDEX: index} | {str(number): data for number, data in enumerate(buffers)}
        name = f"{shapes_key}-{_short_hash(members.values())}.zip"
        if name in kept or not self._recorder.reserve(sum(map(len, members.values()))):
            return
        with (
            _appearing_whole(os.path.join(self._folder, name)) as staged,
            zipfile.ZipFile(staged, "w") as out,
        ):
            for member, data in members.items():
                out.writestr(member, data)


def _write_model(folder: str, source: str | bytes, data_files: Iterable[str]) -> None:
    name = model_name(source)
    path = f"files/{'model.onnx' if isinstance(source, bytes) else name.lstrip('/')}"
    copy = os.path.join(folder, path)
    os.makedirs(os.path.dirname(copy))
    if isinstance(source, bytes):
        with open(copy, "wb") as file:
            file.write(source)
    else:
        shutil.copyfile(source, copy)
        for location in data_files:
            target = os.path.join(os.path.dirname(copy), location)
            os.makedirs(os.path.dirname(target), exist_ok=True)
            shutil.copyfile(os.path.join(os.path.dirname(source), location), target)
    with open(os.path.join(folder, MANIFEST), "w", encoding="utf-8") as manifest:
        json.dump({"format": FORMAT_VERSION, "name": name, "model": path}, manifest)


def _describe(value: Any, buffers: list[bytes]) -> Any:
    """An input as JSON. The elements of a tensor of numbers go to `buffers`."""
    if value is None:
        return None
    if isinstance(value, list):
        return {"sequence": [_describe(item, buffers) for item in value]}
    if isinstance(value, dict):
        return {"map": [[it.item() if hasattr(it, "item") else it for it in pair] for pair in value.items()]}
    if value.dtype.name == "object":
        return {"shape": value.shape, "strings": value.ravel().tolist()}
    buffers.append(value.tobytes())
    return {"shape": value.shape, "dtype": value.dtype.name, "data": str(len(buffers) - 1)}


def _short_hash(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:10]


@contextmanager
def _appearing_whole(path: str) -> Iterator[str]:
    """A hidden place to make a file or a folder in, from which it moves to `path` once it is complete."""
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=os.path.dirname(path)) as hidden:
        staged = os.path.join(hidden, "new")
        yield staged
        try:
            os.rename(staged, path)
        except OSError:
            if not os.path.exists(path):  # else another process was first, with the same content
                raise
