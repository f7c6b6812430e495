"""What tracing costs on the zoo, as traced time over plain time. Run it with -s to see the table."""

import statistics
import time
from functools import partial

import slimrt
from scripts.zoo import zoo
from slimrt import itt
from slimrt_tracer import Collector
from tests.support.workloads import zoo_model

SECONDS_FOR_EACH, FEWEST_PAIRS = 1.5, 4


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
    """Of a load, with its save, and of a run."""
    path, feed = zoo_model(name), zoo.feeds(name, "trace")[0]
    collector = Collector(folder)

    def load(collector):
        itt.attach(collector)
        return slimrt.InferenceSession(path)

    def run(collector, session):
        itt.attach(collector)
        session.run(None, feed)

    try:
        traced, plain = partial(run, collector, load(collector)), partial(run, None, load(None))
        traced(), plain()
        return ratio(partial(load, collector), partial(load, None)), ratio(traced, plain)
    finally:
        itt.attach(None)


def test_overhead_on_the_median_model(tmp_path):
    table = {name: overheads(name, tmp_path) for name in zoo.names()}
    table["median"] = tuple(map(statistics.median, zip(*table.values())))
    for name, (load, run) in table.items():
        print(f"{name:20} load {load - 1:+6.1%}  run {run - 1:+6.1%}")
    assert table["median"][1] <= 1.05
