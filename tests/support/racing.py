"""Times sessions against each other. Taking turns makes a busy machine slow them all alike."""

from math import inf
from time import perf_counter

_LEAST_ROUNDS, _SECONDS = 5, 1.0


def race(sessions, feed):
    """Each session's quickest run, in seconds."""
    best, rounds, end = [inf] * len(sessions), 0, perf_counter() + _SECONDS
    while rounds < _LEAST_ROUNDS or perf_counter() < end:
        for index, session in enumerate(sessions):
            start = perf_counter()
            session.run(None, feed)
            best[index] = min(best[index], perf_counter() - start)
        rounds += 1
    return best
