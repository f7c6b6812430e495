"""Latency over the speed set, as a ratio to onnxruntime's in the same run. Each setting prints its table."""

from statistics import geometric_mean
from typing import NamedTuple

import onnxruntime
import pytest
from threadpoolctl import threadpool_limits

import slimrt
from scripts.zoo import zoo
from tests.support.racing import race
from tests.support.workloads import zoo_model

SPEED_SET = (
    "magika", "silero-vad", "whisper-vad", "ppocr-det", "ppocr-cls", "ppocr-rec", "orientation",
    "ddddocr-det", "minilm", "minilm-int8", "piper",
)  # fmt: skip


class Setting(NamedTuple):
    provider: str
    threads: int
    split: str  # of the zoo's feeds; the first one is timed
    greatest_mean: float
    greatest_ratio: float = float("inf")


SETTINGS = {
    "numpy-1-trace": Setting("NumpyExecutionProvider", 1, "trace", greatest_mean=4),
    "numpy-1-other": Setting("NumpyExecutionProvider", 1, "other", greatest_mean=4),
    "native-1-trace": Setting("NativeExecutionProvider", 1, "trace", greatest_mean=1.2, greatest_ratio=2.5),
    "native-1-other": Setting("NativeExecutionProvider", 1, "other", greatest_mean=1.2, greatest_ratio=2.5),
    "native-2-trace": Setting("NativeExecutionProvider", 2, "trace", greatest_mean=1.3, greatest_ratio=2.5),
    "native-2-other": Setting("NativeExecutionProvider", 2, "other", greatest_mean=1.3, greatest_ratio=2.5),
}


def load(runtime, name, provider, threads):
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    # Or onnxruntime's idle threads would take cores from the session whose turn it is.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return runtime.InferenceSession(str(zoo_model(name)), options, providers=[provider])


def latencies(name, setting):
    """Ours and onnxruntime's, in seconds."""
    ours = load(slimrt, name, setting.provider, setting.threads)
    theirs = load(onnxruntime, name, "CPUExecutionProvider", setting.threads)
    with threadpool_limits(setting.threads):
        return race([ours, theirs], zoo.feeds(name, setting.split)[0])


@pytest.mark.parametrize("label", SETTINGS)
def test_speed_set(benchmark, capsys, label):
    setting = SETTINGS[label]
    times = benchmark.pedantic(lambda: {name: latencies(name, setting) for name in SPEED_SET})
    ratios = {name: ours / theirs for name, (ours, theirs) in times.items()}
    mean = geometric_mean(ratios.values())
    benchmark.extra_info.update(seconds=times, ratios=ratios, geometric_mean=mean)
    with capsys.disabled():
        print(f"\n\n| {label} | slimrt, ms | onnxruntime, ms | ratio |\n|---|---|---|---|")
        for name, (ours, theirs) in times.items():
            print(f"| {name} | {ours * 1e3:.2f} | {theirs * 1e3:.2f} | {ratios[name]:.2f} |")
        print(f"| geometric mean | | | {mean:.2f} |")
    assert mean <= setting.greatest_mean
    assert max(ratios.values()) <= setting.greatest_ratio


def test_a_model_of_loops(benchmark):
    ours, theirs = benchmark.pedantic(latencies, ("nakdimon", SETTINGS["native-1-other"]))
    benchmark.extra_info.update(ratio=ours / theirs)
    assert ours <= theirs
