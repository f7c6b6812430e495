"""Runs cases on whichever Python, numpy and slimrt it finds: `guest.py CASES RESULTS`.

Arrays travel as plain data, because pickles of them do not pass between numpy versions.
"""

import pickle
import sys

import numpy as np


def flatten(value):
    if isinstance(value, np.ndarray):
        return (
            value.dtype.str,
            value.shape,
            value.ravel().tolist() if value.dtype == object else value.tobytes(),
        )
    if isinstance(value, dict):
        return {key: flatten(item) for key, item in value.items()}
    return [flatten(item) for item in value] if isinstance(value, list) else value


def restore(value):
    if isinstance(value, tuple):
        dtype, shape, data = value
        return (np.array(data, object) if isinstance(data, list) else np.frombuffer(data, dtype)).reshape(
            shape
        )
    if isinstance(value, dict):
        return {key: restore(item) for key, item in value.items()}
    return [restore(item) for item in value] if isinstance(value, list) else value


def main(cases_file, results_file):
    import slimrt

    with open(cases_file, "rb") as file:
        cases = pickle.load(file)
    outputs = {}
    for name, (model, feed) in cases.items():
        try:
            outputs[name] = flatten(slimrt.InferenceSession(model).run(None, restore(feed)))
        except Exception as error:
            outputs[name] = repr(error)
    facts = {"python": sys.version, "numpy": np.__version__, "index bits": np.iinfo(np.intp).bits}
    with open(results_file, "wb") as file:
        pickle.dump((facts | {"slimrt": slimrt.__file__}, outputs), file)


if __name__ == "__main__":
    main(*sys.argv[1:])
