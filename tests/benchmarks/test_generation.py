"""Greedy generation on one thread, in turns with onnxruntime. No length is run twice."""

import json
import subprocess
import sys
from statistics import median

import numpy as np
import onnxruntime
import pytest

import slimrt
from tests.support.decoders import decoder
from tests.support.generators import DECODERS, Generation, decoder_path, on_one_thread
from tests.support.workloads import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")

CONTEXTS = {"smollm2": 1000, "smollm2-int8": 1000, "smollm2-int4": 1000, "whisper-tiny": 400, "t5-small": 400}
SHORT, STEPS = 50, 24
PREAMBLE = """
import importlib, json, re, sys
from tests.support.generators import Generation, on_one_thread

def megabytes(field):
    with open("/proc/self/status") as status:
        return int(re.search(field + r":\\s*(\\d+)", status.read())[1]) * 1024 / 1e6

session = on_one_thread(importlib.import_module(sys.argv[1]), sys.argv[2])
states, context = map(int, sys.argv[3:])
"""
PEAK = """
text = Generation(session, states)
text.step(range(context))
for _ in range(8):
    text.step()
print(json.dumps(megabytes("VmHWM")))
"""
# The longest prompt comes first, so that only what plans keep could make the rest take more.
GROWTH = """
resident = []
for length in range(context, 0, -1):
    Generation(session).step([1] * length)
    resident.append(megabytes("VmRSS"))
print(json.dumps(resident))
"""


def in_a_process(program, runtime, path, states, context):
    command = [sys.executable, "-c", PREAMBLE + program, runtime, path, str(states), str(context)]
    return json.loads(subprocess.check_output(command, cwd=ROOT))


@pytest.mark.parametrize("name", DECODERS)
def test_generation(benchmark, capsys, name):
    path, states, context = decoder_path(name), DECODERS[name][1], CONTEXTS[name]
    sessions = [on_one_thread(runtime, path) for runtime in (slimrt, onnxruntime)]

    def generate(length, steps):
        prompt = np.random.default_rng(length).integers(100, 20_000, length)
        texts = [Generation(session, states) for session in sessions]
        for new in prompt, *[None] * steps:
            for text in texts:
                text.step(new)
        assert "-int" in name or texts[0].tokens == texts[1].tokens
        return [text.seconds for text in texts]

    def measure():
        short, long = generate(SHORT, STEPS), generate(context, STEPS)
        prompts = zip(*(generate(SHORT - shorter, 0) for shorter in range(1, 8)))
        return {
            f"token at {SHORT}": [median(seconds[1:]) for seconds in short],
            f"token at {context:,}": [median(seconds[1:]) for seconds in long],
            f"prompt of about {SHORT}": [median(seconds for (seconds,) in runs) for runs in prompts],
            f"prompt of {context:,}": [seconds[0] for seconds in long],
        }

    times = benchmark.pedantic(measure)
    sessions.clear()
    peaks = [in_a_process(PEAK, runtime, path, states, context) for runtime in ("slimrt", "onnxruntime")]
    benchmark.extra_info.update(times=times, peaks=peaks)
    ratios = {case: ours / theirs for case, (ours, theirs) in times.items()}
    with capsys.disabled():
        print(f"\n{name}:", *(f"{case}: {ratio:.2f};" for case, ratio in ratios.items()), "peak MB:", peaks)
    assert all(ratio <= 0.85 for case, ratio in ratios.items() if case.startswith("token"))
    assert "-int" in name or max(ratios.values()) <= 1
    assert peaks[0] <= peaks[1]


def test_memory_stays_flat_over_2000_lengths(benchmark, capsys, tmp_path):
    (path := tmp_path / "model.onnx").write_bytes(decoder(layers=1).SerializeToString())
    resident = benchmark.pedantic(in_a_process, (GROWTH, "slimrt", path, 0, 2000))
    early, late = max(resident[:400]), max(resident[400:])
    with capsys.disabled():
        print(f"\nat most {early:.1f} MB over the first 400 lengths, and {late:.1f} MB over the rest")
    assert late <= early + 1
