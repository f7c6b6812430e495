"""Runs models on one runtime, in a process of its own: `python worker.py JOB RESULT`.

The same script drives the full runtime, a slim wheel and onnxruntime. For a wheel it runs in an
interpreter that sees nothing else, so it imports only the standard library up front.
"""

import ctypes
import importlib
import os
import pickle
import pkgutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any


def check_wheel(package: Any, components: list[str]) -> None:
    """What can be checked without a model: every module imports, and every component is there."""
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
    for component in components:
        if package._runtime.load(component) is None:
            raise LookupError(f"{component} is missing from the wheel")
    if "provider/native" in components and os.environ.get("SLIMRT_PROVIDERS") == "native":
        provider = package._runtime.load("provider/native")
        if not provider.is_available():
            raise OSError("the wheel's library does not load")
        for component in components:
            if component.startswith("c/"):
                provider().library.kernel(component.removeprefix("c/"))


def run_on_arrays(session: Any, feed: dict[str, Any]) -> dict[str, Any]:
    import numpy as np

    with suppress(ImportError):  # a bundle has it only if a kernel or the program draws numbers
        np.random.seed(0)
    return {"outputs": session.run(None, feed)}


def run_on_buffers(session: Any, feed: dict[str, Any]) -> dict[str, Any]:
    """Without numpy, a tensor comes and goes as its type, its shape and its bytes."""
    outputs = session.run(None, {name: c_array(*it) for name, it in feed.items()})
    return {"buffers": [(it.format, it.shape, it.tobytes()) for it in outputs]}


def c_array(dtype: str, shape: tuple[int, ...], data: bytes) -> Any:
    kind = getattr(ctypes, {"float32": "c_float", "float64": "c_double"}.get(dtype, f"c_{dtype}"))
    for size in reversed(shape):
        kind *= size
    return kind.from_buffer_copy(data)


def run_model(runtime: Any, task: dict[str, Any], shapes: dict[str, list[int]] | None) -> dict[str, Any]:
    """Outputs or an error for each feed. With `shapes`, a feed that is not on disk yet is made up first."""
    options = runtime.SessionOptions()
    options.intra_op_num_threads = task["threads"]
    options.log_severity_level = 4
    if task["level"] is not None:
        options.graph_optimization_level = runtime.GraphOptimizationLevel(task["level"])
    if task["table"]:
        options.dispatch_table_file_root = task["table"]
    try:
        session = runtime.InferenceSession(task["model"], options, providers=["CPUExecutionProvider"])
    except Exception as error:
        return {"error": str(error)}
    runs = []
    for path in map(Path, task["feeds"]):
        try:
            if shapes is not None and not path.exists():
                from slimrt_builder.inputs.seeding import seeded_feed

                path.write_bytes(pickle.dumps(seeded_feed(session.get_inputs(), shapes)))
            with suppress(ImportError):  # a bundle has it only if a kernel or the program draws numbers
                run = run_on_buffers if task["plain"] else run_on_arrays
            runs.append(run(session, pickle.loads(path.read_bytes())))
        except Exception as error:
            runs.append({"error": str(error)})
    return {"inputs": [port.name for port in session.get_inputs()], "runs": runs}


def main(job_file: str, result_file: str) -> None:
    job = pickle.loads(Path(job_file).read_bytes())
    sys.path[:0] = job["path"]
    runtime = importlib.import_module(job["package"])
    if job["components"]:
        check_wheel(runtime, job["components"])
    results = [run_model(runtime, task, job["shapes"]) for task in job["tasks"]]
    Path(result_file).write_bytes(pickle.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
