"""Keeps models and their inputs, for a build to verify on. docs/formats.md describes the layout."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
import threading
import time
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from .calls import describe_load, describe_run
from .models import enclosing_package, model_name, read_blocks

FORMAT_VERSION = 2
FOLDER, MANIFEST, FEED_INDEX = "recorded", "recording.json", "feed.json"
LOAD, INITIALIZERS, RUNS, CALL = "load.json", "initializers.zip", "runs", "call.json"
LOADS_PER_MODEL = 32
# A stream of frames must not use up the places of other shapes, which may take other paths.
FEEDS_PER_SHAPE, FEEDS_PER_MODEL = 8, 32
_LEDGER_UNIT = 1024
# The path or the content of each file of external data, by the name that the model has for it.
DataFiles = Mapping[str, str | bytes]


class Recorder:
    """Writes below `directory`, together with any number of other processes. Raises OSError if it cannot."""

    def __init__(self, directory: str, limit: int) -> None:
        self._folder = os.path.join(directory, FOLDER)
        self._limit = limit

    def add_model(self, source: str | bytes, data_files: DataFiles, request: Any) -> Recording | None:
        """Copy the model, which may be gone by the time of a build."""
        if isinstance(source, str) and not os.path.isfile(source):  # a pipe, which the session has emptied
            return None
        folder = os.path.join(self._folder, _identity(source, data_files))
        os.makedirs(self._folder, mode=0o700, exist_ok=True)  # users' data
        if not os.path.isdir(folder):
            with _appearing_whole(folder) as staged:
                _write_model(staged, source, data_files)
        else:
            _renew_manifest(folder, source)
        runs = _add_load(folder, request, isinstance(source, bytes) and not data_files)
        return Recording(self, runs) if runs else None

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

    def add_run(
        self, feed: Mapping[str, Any], given: Mapping[str, Any], outputs: Sequence[str] | None, method: str
    ) -> None:
        """`feed` is what the session's `method` was `given`, once checked."""
        # Never waiting keeps other threads running, and a child safe that was forked in mid-write.
        if self._offered.total() >= FEEDS_PER_MODEL or not self._lock.acquire(blocking=False):
            return
        try:
            call = json.dumps(describe_run(feed, given, outputs, method))
            shapes = call + repr([(name, getattr(value, "shape", None)) for name, value in feed.items()])
            if self._offered[shapes] < FEEDS_PER_SHAPE:
                self._offered[shapes] += 1
                self._write(feed, call, _short_hash([shapes.encode()]))
        finally:
            self._lock.release()

    def _write(self, feed: Mapping[str, Any], call: str, shapes_key: str) -> None:
        kept = os.listdir(self._folder)  # other sessions and processes add theirs
        if (
            len(kept) >= FEEDS_PER_MODEL
            or sum(item.startswith(shapes_key) for item in kept) >= FEEDS_PER_SHAPE
        ):
            return
        members = _members(feed) | {CALL: call.encode()}
        name = f"{shapes_key}-{_short_hash(members.values())}.zip"
        if name in kept or not self._recorder.reserve(sum(map(len, members.values()))):
            return
        with _appearing_whole(os.path.join(self._folder, name)) as staged:
            _write_archive(staged, members)


def _add_load(model_folder: str, request: Any, from_bytes: bool) -> str | None:
    """The folder for the runs of sessions that are made in this way, unless there are too many ways."""
    description = json.dumps(describe_load(request, from_bytes)).encode()
    initializers = {name: value.numpy() for name, value in request.options._initializers.items()}
    members = _members(initializers) if initializers else {}
    folder = os.path.join(model_folder, f"load-{_short_hash([description, *members.values()])}")
    if not os.path.isdir(folder):
        if sum(name.startswith("load-") for name in os.listdir(model_folder)) >= LOADS_PER_MODEL:
            return None
        with _appearing_whole(folder) as staged:
            os.mkdir(staged)
            with open(os.path.join(staged, LOAD), "wb") as file:
                file.write(description)
            if members:
                _write_archive(os.path.join(staged, INITIALIZERS), members)
    runs = os.path.join(folder, RUNS)
    os.makedirs(runs, exist_ok=True)
    return runs


def _members(values: Mapping[str, Any]) -> dict[str, bytes]:
    """Those of an archive that holds the values."""
    buffers: list[bytes] = []
    index = json.dumps({name: _describe(value, buffers) for name, value in values.items()}).encode()
    return {FEED_INDEX: index} | {str(number): data for number, data in enumerate(buffers)}


def _write_archive(path: str, members: Mapping[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for member, data in members.items():
            archive.writestr(member, data)


def _identity(source: str | bytes, data_files: DataFiles) -> str:
    """A hash of all of a model's data: retraining may change nothing but its external weights."""
    digest = hashlib.sha256()
    for block in read_blocks(source):
        digest.update(block)
    for location in sorted(data_files):
        data = data_files[location]
        digest.update(
            repr((location, len(data) if isinstance(data, bytes) else os.path.getsize(data))).encode()
        )
        for block in read_blocks(data):
            digest.update(block)
    return digest.hexdigest()[:16]


def _write_model(folder: str, source: str | bytes, data_files: DataFiles) -> None:
    """The data goes beside the copy, wherever the session found it."""
    name = model_name(source)
    path = f"files/{'model.onnx' if isinstance(source, bytes) else name.lstrip('/')}"
    copy = os.path.join(folder, path)
    _copy(source, copy)
    for location in data_files:
        _copy(data_files[location], os.path.join(os.path.dirname(copy), location))
    _write_manifest(folder, source, path)


def _copy(source: str | bytes, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    with open(target, "wb") as file:
        file.writelines(read_blocks(source))


def _renew_manifest(folder: str, source: str | bytes) -> None:
    """A model may come back after another has had its path, or move to a new path."""
    with suppress(ValueError, KeyError, TypeError):  # a build reports a damaged manifest
        with open(os.path.join(folder, MANIFEST), "rb") as file:
            manifest = json.load(file)
        is_older = manifest["format"] < FORMAT_VERSION
        if is_older or (manifest["format"] == FORMAT_VERSION and isinstance(source, str)):
            _write_manifest(folder, source, manifest["model"])


def _write_manifest(folder: str, source: str | bytes, copy: str) -> None:
    manifest = {"format": FORMAT_VERSION, "name": model_name(source), "model": copy}
    if isinstance(source, str):  # so that a build can tell the versions of one file, and the latest
        manifest |= {"origin": _short_hash([os.fsencode(os.path.abspath(source))]), "loaded": time.time_ns()}
        if package := enclosing_package(source):
            manifest["package"] = package
    with (
        _appearing_whole(os.path.join(folder, MANIFEST)) as staged,
        open(staged, "w", encoding="utf-8") as file,
    ):
        json.dump(manifest, file)


def _describe(value: Any, buffers: list[bytes]) -> Any:
    """An input as JSON. The elements of a tensor of numbers go to `buffers`."""
    if value is None:
        return None
    if isinstance(value, list):
        return {"sequence": [_describe(item, buffers) for item in value]}
    if isinstance(value, dict):
        return {
            "map": [
                [name.item() if hasattr(name, "item") else name for name in pair] for pair in value.items()
            ]
        }
    dtype = value.format if isinstance(value, memoryview) else value.dtype.name  # numpy reads either
    if dtype == "object":
        return {"shape": value.shape, "strings": value.ravel().tolist()}
    buffers.append(value.tobytes())
    return {"shape": value.shape, "dtype": dtype, "data": str(len(buffers) - 1)}


def _short_hash(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:10]


@contextmanager
def _appearing_whole(path: str) -> Iterator[str]:
    """A hidden place to make a file or a folder in, from which it moves to `path` once it is complete."""
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=os.path.dirname(path)) as hidden:
        staged = os.path.join(hidden, "new")
        yield staged
        try:
            os.replace(staged, path)
        except OSError:
            if not os.path.exists(path):  # else another process was first, with the same content
                raise
