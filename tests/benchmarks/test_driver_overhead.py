"""What a call to a driver adds to a run. Run it with -s to see the figures.

The model is one Relu, on the example driver and on the numpy provider, which compute it alike. The peer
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

ALLOWANCE = 150e-6
MODEL = parse("g (float[N] x) => (float[N] y) { y = Relu(x) }")


def answer_for_ever(pipe):
    while True:
        pipe.send(np.maximum(pipe.recv(), 0))


def medians(calls, rounds):
    """Each call's median time in its best round. A round repeats one call, as a program would."""
    best = dict.fromkeys(calls, float("inf"))
    for _ in range(rounds):
        for name, call in calls.items():
            times = []
            for _ in range(50):
                start = perf_counter()
                call()
                times.append(perf_counter() - start)
            best[name] = min(best[name], statistics.median(times))
    return best


@needs_unix
@pytest.mark.parametrize(("size", "rounds"), [(4, 100), (3 * 224 * 224, 20), (2**21, 3)])
def test_call_adds_at_most_150_microseconds_and_one_copy(size, rounds):
    x = np.ones(size, np.float32)
    feed, ours, theirs = {"x": x}, *multiprocessing.Pipe()
    peer = multiprocessing.get_context("fork").Process(target=answer_for_ever, args=[theirs], daemon=True)
    peer.start()
    with serving() as service:
        local, remote = session(MODEL), session(MODEL, providers=service.providers(), enable_fallback=0)
        y = local.run(None, feed)[0]
        calls = {
            "local": lambda: local.run(None, feed),
            "driver": lambda: remote.run(None, feed),
            "copy": lambda: (x.copy(), y.copy()),
            "peer": lambda: (ours.send(x), ours.recv()),
        }
        times = medians(calls, rounds)
    peer.kill()
    added = times["driver"] - times["local"]
    print(f"\n{x.nbytes:,} bytes each way:", *(f"{name} {it * 1e6:.0f} us," for name, it in times.items()))
    print(
        f"the driver adds {added * 1e6:.0f} us, and takes {times['driver'] / times['peer']:.2f} of the peer's time"
    )
    assert times["driver"] <= 1.5 * times["peer"]
    assert added <= ALLOWANCE + times["copy"]
