"""Time and peak memory of the zoo's quantised models, beside onnxruntime's in the same run."""

from statistics import geometric_mean

import onnxruntime

import slimrt
from slimrt.providers.native.library import default_library
from tests.benchmarks.test_memory import measure  # noqa: F401 - a fixture
from tests.support.quantized import EIGHT_BITS, FOUR_BITS, model_and_feeds
from tests.support.racing import race

ONE_THREAD, DEFAULT_THREADS = 1, 0


def load(runtime, model, threads):
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    # Or onnxruntime's idle threads would take cores from the session whose turn it is.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return runtime.InferenceSession(str(model), options)


def test_quantized_models(benchmark, measure):  # noqa: F811
    def figures(name):
        model, feeds = model_and_feeds(name, "trace")
        feed = feeds[-1]  # for a decoder, that is one token
        seconds = {
            threads: race([load(runtime, model, threads) for runtime in (slimrt, onnxruntime)], feed)
            for threads in (ONE_THREAD, DEFAULT_THREADS)
        }
        ours, theirs = (
            measure(runtime, model, feed, provider="NativeExecutionProvider")["peak_mb"]
            for runtime in ("slimrt", "onnxruntime")
        )
        return {
            "seconds": seconds[ONE_THREAD][0],
            "one_thread": seconds[ONE_THREAD][0] / seconds[ONE_THREAD][1],
            "default_threads": seconds[DEFAULT_THREADS][0] / seconds[DEFAULT_THREADS][1],
            "peak_mb": ours,
            "onnxruntime_peak_mb": theirs,
        }

    models = benchmark.pedantic(lambda: {name: figures(name) for name in (*EIGHT_BITS, *FOUR_BITS)})
    means = {
        key: geometric_mean(model[key] for model in models.values())
        for key in ("one_thread", "default_threads")
    }
    instructions = default_library().instruction_set("byte_gemm")
    benchmark.extra_info.update(models=models, geometric_means=means, instructions=instructions)
    assert all(model["peak_mb"] <= model["onnxruntime_peak_mb"] for model in models.values())
    if instructions.endswith(("vnni", "amx")):
        assert max(means.values()) <= 1
        assert max(model["one_thread"] for model in models.values()) <= 1.3
    else:
        assert max(means.values()) <= 1.3
