"""Runs cases on whichever Python and slimrt it finds, with numpy or without: `guest.py CASES RESULTS`.

A tensor travels as its dtype's name, its shape, and its bytes or strings.
"""

import ctypes
import pickle
import sys

try:
    import numpy as np
except ImportError:
    np = None

FORMATS = {
    "bool": "?", "int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I",
    "int64": "q", "uint64": "Q", "float32": "f", "float64": "d",
}  # fmt: skip


def flatten(value):
    if isinstance(value, memoryview):
        return {code: dtype for dtype, code in FORMATS.items()}[value.format], value.shape, value.tobytes()
    if np and isinstance(value, np.ndarray):
        data = value.ravel().tolist() if value.dtype.kind in "OU" else value.tobytes()
        return value.dtype.name, value.shape, data
    return _each(flatten, value)


def restore(value):
    if not isinstance(value, tuple):
        return _each(restore, value)
    dtype, shape, data = value
    if np:
        return (np.array(data, object) if isinstance(data, list) else np.frombuffer(data, dtype)).reshape(
            shape
        )
    if data:
        return memoryview(data).cast(FORMATS[dtype], shape)
    # A memoryview cannot be cast to a size of 0.
    empty = getattr(ctypes, f"c_{dtype}".replace("float32", "float").replace("float64", "double"))
    for size in reversed(shape):
        empty *= size
    return empty()


def _each(convert, value):
    if isinstance(value, dict):
        return {key: convert(item) for key, item in value.items()}
    return [convert(item) for item in value] if isinstance(value, list) else value


def main(cases_file, results_file):
    import slimrt

    with open(cases_file, "rb") as file:
        cases = pickle.load(file)
    outputs = {}
    for name, (model, feed, threads) in cases.items():
        options = slimrt.SessionOptions()
        options.intra_op_num_threads = threads
        slimrt.set_seed(0)
        try:
            outputs[name] = flatten(slimrt.InferenceSession(model, options).run(None, restore(feed)))
        except Exception as error:
            outputs[name] = f"{type(error).__name__}: {error}"
    facts = {"python": sys.version, "numpy": np and np.__version__, "bits": sys.maxsize.bit_length() + 1}
    with open(results_file, "wb") as file:
        pickle.dump((facts | {"slimrt": slimrt.__file__}, outputs), file, protocol=4)


if __name__ == "__main__":
    main(*sys.argv[1:])
