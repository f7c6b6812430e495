"""Runs models on one runtime, in a process of its own: `python replay.py JOB RESULT`.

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
            if component.startswith("c/") and component.count("/") == 1:  # a part has no symbol
                provider().library.kernel(component.removeprefix("c/"))


def call_run(session: Any, outputs: list[str], feed: dict[str, Any]) -> list[Any]:
    return list(session.run(outputs or None, feed))


def call_with_ort_values(session: Any, outputs: list[str], feed: dict[str, Any]) -> list[Any]:
    return [value.numpy() for value in session.run_with_ort_values(outputs or None, feed)]


def call_async(session: Any, outputs: list[str], feed: dict[str, Any]) -> list[Any]:
    from queue import SimpleQueue

    answers: SimpleQueue[Any] = SimpleQueue()
    session.run_async(outputs or None, feed, lambda *answer: answers.put(answer), None)
    results, _, error = answers.get()
    if error:
        raise RuntimeError(error)
    return list(results)


def call_with_binding(session: Any, outputs: list[str], feed: dict[str, Any]) -> list[Any]:
    binding = session.io_binding()
    for name, value in feed.items():
        binding.bind_cpu_input(name, value)
    for name in outputs:
        binding.bind_output(name)
    session.run_with_iobinding(binding)
    return [value.numpy() for value in binding.get_outputs()]


METHODS = {
    "run": call_run,
    "run_with_ort_values": call_with_ort_values,
    "run_async": call_async,
    "run_with_iobinding": call_with_binding,
}


def read_feed(path: str | Path, is_plain: bool) -> dict[str, Any]:
    """Without numpy, a tensor comes and goes as its type, its shape and its bytes."""
    feed: dict[str, Any] = pickle.loads(Path(path).read_bytes())
    return {name: decoded(value) for name, value in feed.items()} if is_plain else feed


def decoded(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(decoded, value)]
    if not isinstance(value, tuple):
        return value
    return value[2] if value[0] == "string" else c_array(*value)


def encoded(value: Any, declared: str) -> Any:
    """Only the `declared` type tells a tensor of strings from a sequence."""
    if hasattr(value, "dtype") and value.dtype != object:
        value = memoryview(value)
    if isinstance(value, memoryview):
        return value.format, value.shape, value.tobytes()
    if isinstance(value, dict | None):
        return value
    if "seq(" in declared:
        return [encoded(item, declared.partition("seq(")[2]) for item in value]
    return "string", None, value


def c_array(dtype: str, shape: tuple[int, ...], data: bytes) -> Any:
    if dtype == "float16":
        return sys.modules["numpy"].frombuffer(data, dtype).reshape(shape)
    kind = getattr(ctypes, {"float32": "c_float", "float64": "c_double"}.get(dtype, f"c_{dtype}"))
    for size in reversed(shape):
        kind *= size
    return kind.from_buffer_copy(data)


def import_numpy_for_float16(session: Any, folder: str) -> None:
    """Before Python 3.12 only numpy has such buffers, so a program that feeds or reads them imports it."""
    if any("(float16)" in port.type for port in (*session.get_inputs(), *session.get_outputs())):
        sys.path.append(folder)
        importlib.import_module("numpy")
        sys.path.pop()


def as_lists(tensor: Any) -> Any:
    if isinstance(tensor, ctypes.Array):
        return [*map(as_lists, tensor)]
    return tensor.tolist() if hasattr(tensor, "tolist") else tensor


def run_feed(runtime: Any, session: Any, path: Path, call: dict[str, Any], is_plain: bool) -> dict[str, Any]:
    feed = read_feed(path, is_plain)
    feed |= {name: as_lists(feed[name]) for name in call["lists"]}
    feed |= {name: runtime.OrtValue.ortvalue_from_numpy(feed[name]) for name in call["ort_values"]}
    if not is_plain:
        import numpy as np

        with suppress(ImportError):  # a bundle has it only if a kernel or the program draws numbers
            np.random.seed(0)
    outputs = METHODS[call["method"]](session, [*call["outputs"]], feed)
    if is_plain:
        types = {port.name: port.type for port in session.get_outputs()}
        return {"encoded": [*map(encoded, outputs, map(types.__getitem__, call["outputs"] or types))]}
    return {"outputs": outputs}


def make_options(runtime: Any, task: dict[str, Any]) -> Any:
    options, setup = runtime.SessionOptions(), task["setup"]
    options.intra_op_num_threads = task["threads"]
    for name, value in setup["options"]:
        setattr(options, name, value)
    options.log_severity_level = 4
    options.optimized_model_filepath = setup["optimized"]
    if task["level"] is not None:
        options.graph_optimization_level = runtime.GraphOptimizationLevel(task["level"])
    if task["table"]:
        options.dispatch_table_file_root = task["table"]
    for kind, name, size in setup["dimensions"]:
        getattr(options, f"add_free_dimension_override_by_{kind}")(name, size)
    return options


def make_session(runtime: Any, task: dict[str, Any], initializers: dict[str, Any]) -> Any:
    options, setup = make_options(runtime, task), task["setup"]
    for name, value in initializers.items():
        if name in setup["external"]:
            options.add_external_initializers([name], [value])
        else:
            options.add_initializer(name, value)
    providers = [(name, dict(settings)) for name, settings in setup["providers"]]
    return runtime.InferenceSession(
        Path(task["model"]).read_bytes() if setup["from_bytes"] else task["model"],
        options,
        providers or [("CPUExecutionProvider", {})],
        disabled_optimizers=[*setup["disabled_optimizers"]],
        enable_fallback=setup["enable_fallback"],
    )


def reason(error: Exception) -> str:
    """The message, without the code and the name that onnxruntime's format puts first."""
    return str(error).split(" : ", 3)[-1] if str(error).startswith("[ONNXRuntimeError]") else str(error)


def run_model(runtime: Any, task: dict[str, Any], shapes: dict[str, list[int]] | None) -> dict[str, Any]:
    """Outputs or an error for each feed. With `shapes`, a feed that is not on disk yet is made up first."""
    stored = task["setup"]["initializers"]
    try:
        # onnxruntime borrows their memory, so they must last as long as the session.
        tensors = read_feed(stored, task["plain"]) if stored else {}
        initializers = {name: runtime.OrtValue.ortvalue_from_numpy(tensors[name]) for name in tensors}
        session = make_session(runtime, task, initializers)
    except Exception as error:
        return {"error": reason(error)}
    if task["plain"]:
        import_numpy_for_float16(session, task["numpy_folder"])
    runs = []
    for path, call in zip(map(Path, task["feeds"]), task["calls"]):
        try:
            if shapes is not None and not path.exists():
                from slimrt_builder.workers.seeded_feeds import seeded_feed

                path.write_bytes(pickle.dumps(seeded_feed(session.get_inputs(), shapes)))
            runs.append(run_feed(runtime, session, path, call, task["plain"]))
        except Exception as error:
            runs.append({"error": reason(error)})
    session.end_profiling()
    return {
        "inputs": [port.name for port in session.get_inputs()],
        "outputs": [port.name for port in session.get_outputs()],
        "runs": runs,
    }


def main(job_file: str, result_file: str) -> None:
    job = pickle.loads(Path(job_file).read_bytes())
    sys.path[:0] = job["path"]
    runtime = importlib.import_module(job["package"])
    for component in job["hidden"]:
        runtime.components.hide(component)
    if job["components"]:
        check_wheel(runtime, job["components"])
    results = []
    for task in job["tasks"]:
        if job["hidden"] or task["plain"]:  # with no numpy, there is no global generator to seed for each run
            runtime.set_seed(0)
        results.append(run_model(runtime, task, job["shapes"]))
    Path(result_file).write_bytes(pickle.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
