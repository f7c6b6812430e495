"""Where temporaries lie in the arena."""

import random
import sys
from itertools import combinations

import numpy as np
import pytest

from slimrt.providers.native.arena import lay_out
from slimrt.providers.native.memory import ALIGNMENT
from slimrt.providers.native.views import ARENA, Storage
from tests.support.native import assert_runs_natively, needs_native
from tests.support.unrolled import unrolled_rnn


def random_lifetimes(seed, count, longest):
    draw = random.Random(seed)
    sizes = [draw.randint(1, 5000) for _ in range(draw.choice([1, 3, 100]))]
    firsts = sorted(draw.randint(0, count) for _ in range(count))
    return [
        (Storage(draw.choice(sizes), ARENA), first, min(first + draw.randint(0, longest), count))
        for first in firsts
    ]


def rnn_lifetimes(steps):
    """Each step has a short-lived product and a state that is kept to the end."""
    products = [(Storage(256, ARENA), 2 * step, 2 * step + 1) for step in range(steps)]
    return [*products, *[(Storage(256, ARENA), 2 * step + 1, 2 * steps) for step in range(steps)]]


def first_fit(lifetimes):
    """The arena's size when every gap is looked at."""
    placed = []
    for storage, first, last in sorted(lifetimes, key=lambda lifetime: -lifetime[0].size):
        offset, size = 0, storage.size + -storage.size % ALIGNMENT
        for start, end, born, dead in sorted(placed):
            if born <= last and first <= dead and start < offset + size:
                offset = max(offset, end)
        placed.append((offset, offset + size, first, last))
    return max(end for _, end, _, _ in placed)


@pytest.mark.parametrize(("count", "longest"), [(1, 0), (8, 2), (63, 9), (64, 64), (200, 5), (500, 500)])
def test_no_two_live_storages_overlap(count, longest):
    for seed in range(10):
        lifetimes = random_lifetimes(seed, count, longest)
        total = lay_out(lifetimes, count)
        for storage, _, _ in lifetimes:
            assert storage.offset % ALIGNMENT == 0
            assert 0 <= storage.offset <= total - storage.size
        for (a, a_first, a_last), (b, b_first, b_last) in combinations(lifetimes, 2):
            if a_first <= b_last and b_first <= a_last:
                assert a.offset + a.size <= b.offset or b.offset + b.size <= a.offset


@pytest.mark.parametrize("seed", range(10))
def test_the_arena_is_as_small_as_first_fit_makes_it(seed):
    lifetimes = random_lifetimes(seed, 150, 20)
    assert lay_out(lifetimes, 150) == first_fit(lifetimes)


def test_an_unrolled_rnn_wastes_no_room():
    assert lay_out(rnn_lifetimes(2000), 4000) == 256 * 2001


def lines_run(function, *arguments):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        function(*arguments)
    finally:
        sys.settrace(earlier)
    return count


def test_work_is_close_to_linear():
    few, many = (lines_run(lay_out, rnn_lifetimes(steps), 2 * steps) for steps in (100, 1000))
    assert many < 20 * few


@needs_native
def test_an_unrolled_rnn_gives_the_right_answer():
    x = np.random.default_rng(0).standard_normal((100, 3, 16), np.float32)
    assert_runs_natively(unrolled_rnn(100), {"x": x})
