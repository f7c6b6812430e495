"""A fleet's traces merge in time proportional to their number, and in memory that does not grow with it."""

import time
import tracemalloc

import pytest

from slimrt_builder.sources.merge import merge_traces
from tests.support.workloads import ROOT

FLEET = 20_000
# Both counts are past the first batch of rows, which is what bounds the memory.
FEW = FLEET // 5


@pytest.fixture(scope="module")
def traces(tmp_path_factory):
    folder, text = tmp_path_factory.mktemp("fleet"), (ROOT / "generated/example/trace.csv").read_text()
    paths = [folder / f"trace-{index}.csv" for index in range(FLEET)]
    for index, path in enumerate(paths):
        path.write_text(text.replace(",0,0,0,0,0,", f",{index},{index},{index},{index},1,"))
    return paths


def seconds(paths):
    start = time.process_time()
    merge_traces(paths)
    return time.process_time() - start


def peak_bytes(paths):
    tracemalloc.start()
    merge_traces(paths)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_time_is_proportional(benchmark, traces):
    few = seconds(traces[:FEW])
    fleet = benchmark.pedantic(seconds, [traces], rounds=1)
    benchmark.extra_info.update(seconds=fleet, growth=fleet / few)
    assert fleet / few < 2 * FLEET / FEW


def test_memory_is_bounded(benchmark, traces):
    few = peak_bytes(traces[:FEW])
    fleet = benchmark.pedantic(peak_bytes, [traces], rounds=1)
    benchmark.extra_info.update(peak_bytes=fleet, growth=fleet / few)
    assert fleet / few < 1.2
