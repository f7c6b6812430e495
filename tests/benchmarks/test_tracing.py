"""What tracing costs on the zoo, as traced time over plain time. Run it with -s to see the table."""

import statistics
import time

import slimrt
import slimrt_tracer
from scripts.zoo import zoo
from tests.support.workloads import zoo_model

SECONDS_FOR_EACH, FEWEST_PAIRS = 2, 5


def ratio(traced, plain):
    """The median over back-to-back pairs, which a machine's changing speed affects least."""
    ratios, deadline = [], time.monotonic() + SECONDS_FOR_EACH
    while len(ratios) < FEWEST_PAIRS or time.monotonic() < deadline:
        times = {work: duration(work) for work in (traced, plain)[:: (-1) ** len(ratios)]}
        ratios.append(times[traced] / times[plain])
    return statistics.median(ratios)


def duration(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def overheads(name, folder):
    """Of a load, with all its saves, and of a run."""
    path, feed = zoo_model(name), zoo.feeds(name, "trace")[0]

    def load_traced():
        with slimrt_tracer.trace(folder):
            slimrt.InferenceSession(path)

    plain = slimrt.InferenceSession(path)
    load = ratio(load_traced, lambda: slimrt.InferenceSession(path))
    with slimrt_tracer.trace(folder):
        traced = slimrt.InferenceSession(path)
        return load, ratio(lambda: traced.run(None, feed), lambda: plain.run(None, feed))


def test_overhead_on_the_median_model(tmp_path):
    table = {name: overheads(name, tmp_path) for name in zoo.names()}
    table["median"] = tuple(map(statistics.median, zip(*table.values())))
    for name, (load, run) in table.items():
        print(f"{name:20} load {load - 1:+6.1%}  run {run - 1:+6.1%}")
    assert table["median"][1] <= 1.05
