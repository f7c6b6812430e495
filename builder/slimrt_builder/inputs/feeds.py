"""Reads stored inputs: .npz archives, recordings, and ONNX's test_data_set folders."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from slimrt_tracer.recorder import FEED_INDEX

from ..errors import BuildError

Feed = dict[str, Any]


def read_feed(path: Path, model: Path) -> Feed:
    return _read_test_data(path, model) if path.is_dir() else _read_archive(path)


def _read_archive(path: Path) -> Feed:
    try:
        with zipfile.ZipFile(path) as archive:
            if FEED_INDEX in archive.namelist():
                index = json.loads(archive.read(FEED_INDEX))
                return {name: _recorded_value(it, archive) for name, it in dict(index).items()}
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name), allow_pickle=False)
                for name in archive.namelist()
            }
    except OSError as error:
        raise BuildError(f"cannot read {path}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, ValueError, TypeError, KeyError, EOFError, MemoryError) as error:
        if "allow_pickle" in str(error):
            raise BuildError(f"{path} holds pickled objects; save strings with array.astype(str)") from None
        raise BuildError(f"{path} is not an .npz archive of inputs, or is damaged: {error}") from None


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


def _read_test_data(folder: Path, model: Path) -> Feed:
    import onnx
    from google.protobuf.message import DecodeError
    from onnx import numpy_helper

    readers: dict[str | None, tuple[Any, Any]] = {
        "sequence_type": (onnx.SequenceProto, numpy_helper.to_list),
        "optional_type": (onnx.OptionalProto, numpy_helper.to_optional),
        "map_type": (onnx.MapProto, numpy_helper.to_dict),
    }
    path = model
    try:
        graph = onnx.load(model, format="protobuf", load_external_data=False).graph
        weights = {tensor.name for tensor in graph.initializer}
        feed: Feed = {}
        for index, port in enumerate(port for port in graph.input if port.name not in weights):
            path = folder / f"input_{index}.pb"
            message, convert = readers.get(
                port.type.WhichOneof("value"), (onnx.TensorProto, numpy_helper.to_array)
            )
            feed[port.name] = convert(message.FromString(path.read_bytes()))
    except OSError as error:
        raise BuildError(f"cannot read {path}: {error.strerror}") from None
    except (DecodeError, ValueError, TypeError, KeyError) as error:
        raise BuildError(f"{path} is not ONNX data, or is damaged: {error}") from None
    return feed
