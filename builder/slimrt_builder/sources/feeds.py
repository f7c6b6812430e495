"""Reads stored inputs: .npz, .npy, .json and .pb files, recordings, and ONNX's test_data_set folders."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from slimrt_tracer.recorder import FEED_INDEX

from ..errors import BuildError
from .signature import read_signature
from .workloads import FileGroup, StoredFeed

Feed = dict[str, Any]
_DAMAGE = (zipfile.BadZipFile, zlib.error, TokenError, ValueError, TypeError, KeyError, EOFError, MemoryError)


def read_feed(stored: StoredFeed, model: Path) -> Feed:
    """Raises `Mismatch` if a feed that takes its names or types from the model does not fit it."""
    try:
        if isinstance(stored, Path) and not needs_signature(stored):
            return _read_archive(stored)
        return _read_for_model(stored, model)
    except OSError as error:
        raise BuildError(f"cannot read {error.filename or stored}: {error.strerror or error}") from None


def needs_signature(stored: StoredFeed) -> bool:
    return (
        isinstance(stored, FileGroup) or stored.is_dir() or stored.suffix.lower() in (".npy", ".json", ".pb")
    )


def files_of(stored: StoredFeed) -> tuple[Path, ...]:
    return stored.files if isinstance(stored, FileGroup) else (stored,)


def _read_for_model(stored: StoredFeed, model: Path) -> Feed:
    # These import onnx, which is slow.
    from .json_feeds import read_json_feed
    from .protobuf_feeds import read_protobuf_feed, read_test_data

    signature = read_signature(model)
    match stored:
        case Path() if stored.is_dir():
            return read_test_data(stored, signature)
        case Path() if stored.suffix.lower() == ".json":
            return read_json_feed(stored, signature)
        case Path() if stored.suffix.lower() == ".npy":
            with _refusing(stored, "is not an .npy array, or is damaged"), stored.open("rb") as file:
                array = np.lib.format.read_array(file, allow_pickle=False)
            return {signature.sole_input(stored).name: array}
    return read_protobuf_feed(stored, files_of(stored), signature)


def _read_archive(path: Path) -> Feed:
    problem = "is not an .npz archive of inputs, or is damaged"
    if path.suffix.lower() not in (".npz", ".zip"):
        problem = "is not an .npz archive, nor an .npy, .json or .pb file of inputs"
    with _refusing(path, problem), zipfile.ZipFile(path) as archive:
        if FEED_INDEX in archive.namelist():
            index = json.loads(archive.read(FEED_INDEX))
            return {name: _recorded_value(value, archive) for name, value in dict(index).items()}
        return {
            name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name), allow_pickle=False)
            for name in archive.namelist()
        }


@contextmanager
def _refusing(path: Path, problem: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        if "allow_pickle" in str(error):
            raise BuildError(f"{path} holds pickled objects; save strings with array.astype(str)") from None
        raise BuildError(f"{path} {problem}: {error}") from None


def _recorded_value(description: Any, archive: zipfile.ZipFile) -> Any:
    match description:
        case None:
            return None
        case {"sequence": items}:
            return [_recorded_value(item, archive) for item in items]
        case {"map": pairs}:
            return dict(pairs)
        case {"shape": shape, "strings": strings}:
            return np.array(strings, object).reshape(shape)
        case {"shape": shape, "dtype": str(dtype), "data": member}:
            import ml_dtypes

            return np.frombuffer(archive.read(member), getattr(ml_dtypes, dtype, dtype)).reshape(shape)
    raise ValueError(f"{FEED_INDEX} describes an input of no known kind")
