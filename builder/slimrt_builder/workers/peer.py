"""Starts the replay worker for a comparison: `python peer.py PACKAGE PYTHON WORKER JOB RESULT`.

PYTHON is the interpreter that is to do the work, or "-" for this one. A program's may be older than
the builder's and have another numpy, so this imports little, and translates their pickles.
"""

import copyreg
import importlib
import json
import os
import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from time import process_time
from typing import Any

THIS_PYTHON = "-"
NO_ONNXRUNTIME = "this interpreter has no onnxruntime"
# The variable that names a file for the first run's latency, where one is wanted.
LATENCY_INTO = "SLIMRT_LATENCY_INTO"

_TIMING_SECONDS = 0.2
_MAX_REPEATS = 20


def has_onnxruntime() -> bool:
    """The real one is known by its extension module, which no slimrt wheel has under any name."""
    spec = find_spec("onnxruntime")
    folders = (spec and spec.submodule_search_locations) or ()
    files = (file for folder in folders for file in Path(folder).glob("capi/onnxruntime_pybind11_state*"))
    return any(file.suffix in (".so", ".pyd") for file in files)


def make_pickles_portable() -> None:
    """numpy 2 pickles an array under a module name that most of numpy 1 lacks."""
    import numpy as np

    def by_public_names(array: Any) -> Any:
        _, _, state = array.__reduce__()
        return np.ndarray, (0,), state

    copyreg.pickle(np.ndarray, by_public_names)
    if np.__version__.startswith("1."):
        for module in ("", ".multiarray", ".numeric"):
            sys.modules[f"numpy._core{module}"] = importlib.import_module(f"numpy.core{module}")


def time_first_run(session_type: Any, file: Path) -> None:
    """In processor time, which the build's other work disturbs far less than it does the clock."""
    run = session_type.run

    def timed_run(*arguments: Any, **keywords: Any) -> Any:
        session_type.run = run
        start = process_time()
        outputs = run(*arguments, **keywords)
        first = process_time() - start
        # A first run also plans and allocates, which counts for nothing only in a long one.
        repeats, start, elapsed = 0, process_time(), 0.0
        while first < 1 and elapsed < _TIMING_SECONDS and (repeats < _MAX_REPEATS or not elapsed):
            run(*arguments, **keywords)
            repeats, elapsed = repeats + 1, process_time() - start
        file.write_text(json.dumps(elapsed / repeats if repeats else first))
        return outputs

    session_type.run = timed_run


def main(package: str, python: str, worker: str, *files: str) -> None:
    if python != THIS_PYTHON:
        sys.exit(subprocess.call([python, "-B", __file__, package, THIS_PYTHON, worker, *files]))
    if package == "onnxruntime" and not has_onnxruntime():
        sys.exit(NO_ONNXRUNTIME)
    make_pickles_portable()
    if file := os.environ.get(LATENCY_INTO):
        time_first_run(importlib.import_module(package).InferenceSession, Path(file))
    sys.argv = [worker, *files]
    runpy.run_path(worker, run_name="__main__")


if __name__ == "__main__":
    main(*sys.argv[1:])
