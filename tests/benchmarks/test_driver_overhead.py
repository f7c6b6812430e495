"""What a call to a driver adds to a run. Run it with -s to see the figures.

The model is one Add, on the example driver and on the numpy provider, which compute it alike. The peer
is the standard library's way to call another process: a pickled array each way over a multiprocessing pipe.
"""

import multiprocessing
import statistics
from time import perf_counter

import numpy as np
import pytest

from tests.support.drivers import needs_unix, serving
from tests.support.models import parse
from tests.support.oracle import session

ALLOWANCE, ROUNDS = 150e-6, 60
MODEL = parse("g (float[N] x) => (float[N] y) { y = Add(x, x) }")
CROSSES_CORES = pytest.mark.xfail(reason="bytes that go to another core cost more than a local copy")


def answer_for_ever(pipe):
    while True:
        x = pipe.recv()
        pipe.send(x + x)


def medians(calls, repeats):
    """Each call's median time in its best round. A round repeats one call, as a program would."""
    best = dict.fromkeys(calls, float("inf"))
    for _ in range(ROUNDS):
        for name, call in calls.items():
            times = []
            for _ in range(repeats):
                start = perf_counter()
                call()
                times.append(perf_counter() - start)
            best[name] = min(best[name], statistics.median(times))
    return best


@needs_unix
@pytest.mark.parametrize(
    ("size", "repeats"),
    [(4, 101), *(pytest.param(*case, marks=CROSSES_CORES) for case in [(3 * 224 * 224, 7), (2**20, 3)])],
)
def test_call_adds_at_most_150_microseconds_and_one_copy(benchmark, size, repeats):
    x = np.ones(size, np.float32)
    feed, ours, theirs = {"x": x}, *multiprocessing.Pipe()
    sent, kept = x.copy(), x.copy()

    def staged():
        np.copyto(sent, x)
        return {"x": sent}

    peer = multiprocessing.get_context("fork").Process(target=answer_for_ever, args=[theirs], daemon=True)
    peer.start()
    with serving() as service:
        local, remote = session(MODEL), session(MODEL, providers=service.providers(), enable_fallback=0)
        calls = {
            "local": lambda: local.run(None, feed),
            "driver": lambda: remote.run(None, feed),
            "local with copies": lambda: np.copyto(kept, local.run(None, staged())[0]),
            "peer": lambda: (ours.send(x), ours.recv()),
        }
        times = benchmark.pedantic(medians, (calls, repeats))
    peer.kill()
    added, ratio = times["driver"] - times["local with copies"], times["driver"] / times["peer"]
    benchmark.extra_info.update(bytes=x.nbytes, added=added, ratio=ratio)
    print(
        f"\n{x.nbytes:,} bytes each way:",
        ", ".join(f"{name} {seconds * 1e6:.0f} us" for name, seconds in times.items()),
    )
    print(f"beyond the copies, the driver adds {added * 1e6:.0f} us; it takes {ratio:.2f} of the peer's time")
    assert ratio <= 1.5
    assert added <= ALLOWANCE
