"""Runs one model on one runtime, as a program would: `python probe.py FOLDER RUNTIME MODEL FEED`.

It prints an empty line at the first answer, for the parent to time, and then its other figures as JSON.
Until that line it imports only what the runtime's own examples would.
"""

from __future__ import annotations

import marshal
import sys
from time import perf_counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # By the input's name: its dtype as numpy and as `struct` spell it, its shape, and its bytes.
    Feed = dict[str, tuple[str, str, tuple[int, ...], bytes]]
    Run = Callable[[], Any]

TIMING_SECONDS = 0.4
MAGIKA_LABELS = 214


def arrays(feed: Feed) -> dict[str, Any]:
    import numpy as np

    return {name: np.frombuffer(data, dtype).reshape(shape) for name, (dtype, _, shape, data) in feed.items()}


def session(runtime: Any, model: str, inputs: dict[str, Any], providers: list[str] | None = None) -> Run:
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    loaded = runtime.InferenceSession(model, options, providers=providers)
    return lambda: loaded.run(None, inputs)[0]


def on_slimrt(model: str, feed: Feed) -> Run:
    import slimrt

    return session(slimrt, model, arrays(feed), slimrt.get_available_providers())


def on_slimrt_alone(model: str, feed: Feed) -> Run:
    import slimrt

    views: dict[str, Any] = {name: memoryview(data) for name, (*_, data) in feed.items()}
    return session(slimrt, model, {name: view.cast(*feed[name][1:3]) for name, view in views.items()})


def on_onnxruntime(model: str, feed: Feed) -> Run:
    import onnxruntime

    return session(onnxruntime, model, arrays(feed))


def on_openvino(model: str, feed: Feed) -> Run:
    import openvino

    # Left to itself it computes in bfloat16 where the CPU can, which is another job than the others'.
    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
    compiled, inputs = openvino.Core().compile_model(model, "CPU", settings), arrays(feed)
    return lambda: compiled(inputs)[0]


def on_tract(model: str, feed: Feed) -> Run:
    import tract

    graph, named = tract.onnx().load(model), arrays(feed)
    inputs = [named[graph.input_name(index)] for index in range(graph.input_count())]
    for index, array in enumerate(inputs):
        dtype = "bool" if array.dtype == bool else f"{array.dtype.kind}{8 * array.itemsize}"
        graph.set_input_fact(index, ",".join([*map(str, array.shape), dtype]))
    runnable = graph.into_model().into_runnable()
    return lambda: runnable.run(inputs)[0].to_numpy()


def on_reference(model: str, feed: Feed) -> Run:
    from onnx.reference import ReferenceEvaluator

    evaluator: Any = ReferenceEvaluator(model)
    inputs = arrays(feed)
    return lambda: evaluator.run(None, inputs)[0]


def on_generated(weights: str, feed: Feed) -> Run:
    """magika as emx-onnx-cgen's C."""
    import ctypes

    library, ((*_, (rows, _), data),) = ctypes.CDLL(f"{sys.path[0]}/model.so"), feed.values()
    library.model_load(weights.encode())

    def run() -> Any:
        scores = (ctypes.c_float * (rows * MAGIKA_LABELS))()
        library.model(data, scores)
        return memoryview(scores).cast("B").cast("f", (rows, MAGIKA_LABELS))

    return run


RUNTIMES = {
    "generated": on_generated,
    "slimrt": on_slimrt,
    "slimrt alone": on_slimrt_alone,
    "onnxruntime": on_onnxruntime,
    "openvino": on_openvino,
    "tract": on_tract,
    "reference": on_reference,
}


def peak_memory() -> int:
    """Not getrusage's figure, which starts from that of the parent process."""
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM:"))


def main(folder: str, runtime: str, model: str, feed_file: str) -> None:
    sys.path.insert(0, folder)
    with open(feed_file, "rb") as file:
        run = RUNTIMES[runtime](model, marshal.load(file))
    answer = run()
    print(flush=True)
    times: list[float] = []
    while sum(times) < TIMING_SECONDS:
        start = perf_counter()
        run()
        times.append(perf_counter() - start)
    memory = peak_memory()

    import json

    print(
        json.dumps({"latency": sorted(times)[len(times) // 2], "memory": memory, "answer": answer.tolist()})
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
