"""Reads stored inputs: .npz archives and ONNX's test_data_set folders."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from .errors import BuildError

Feed = dict[str, Any]


def read_feed(path: Path, model: Path) -> Feed:
    return _read_test_data(path, model) if path.is_dir() else _read_npz(path)


def _read_npz(path: Path) -> Feed:
    try:
        with zipfile.ZipFile(path) as archive:
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name), allow_pickle=False)
                for name in archive.namelist()
            }
    except OSError as error:
        raise BuildError(f"cannot read {path}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, MemoryError) as error:
        if "allow_pickle" in str(error):
            raise BuildError(f"{path} holds pickled objects; save strings with array.astype(str)") from None
        raise BuildError(f"{path} is not an .npz archive of inputs, or is damaged: {error}") from None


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
