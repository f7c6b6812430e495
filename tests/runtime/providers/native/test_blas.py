"""numpy's BLAS has one thread while a model runs partly on it and partly on the kernels' threads."""

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController

from slimrt import components
from slimrt.errors import Fail
from slimrt.providers.native.blas import ThreadLimit
from tests.support.models import parse
from tests.support.native import native_session, needs_native

BLAS = ThreadpoolController().select(user_api="blas")
pytestmark = [needs_native, pytest.mark.skipif(not BLAS.info(), reason="this BLAS has no threads to limit")]

MIXED = "g (float[n, m] x) => (y) { r = Relu(x) y = Det(r) }"
FEED = {"x": np.eye(3, dtype=np.float32)}


def thread_count():
    """SciPy's BLAS may be loaded too."""
    return min(library["num_threads"] for library in BLAS.info())


@pytest.fixture
def counts(monkeypatch):
    """How many threads BLAS had in each run of Det. It has three before."""
    seen, name = [], components.kernel_id("Det", 21)
    det = components.find(name)

    def watched(x, /):
        seen.append(thread_count())
        return det(x)

    monkeypatch.setitem(components._found, name, watched)
    with BLAS.limit(limits=3):
        yield seen


@pytest.mark.parametrize(
    ("text", "threads", "expected"),
    [(MIXED, 2, 1), (MIXED, 1, 3), (MIXED.replace("r = Relu(x) y = Det(r)", "y = Det(x)"), 2, 3)],
)
def test_only_a_model_with_both_kinds_of_threads_is_limited(counts, text, threads, expected):
    session, _ = native_session(parse(text), threads=threads)
    assert session.run(None, FEED) == [1]
    assert (counts, thread_count()) == ([expected], 3)


def test_a_failed_run_lifts_the_limit(counts):
    session, _ = native_session(parse(MIXED), threads=2)
    with pytest.raises(Fail, match="Det"):
        session.run(None, {"x": np.ones((2, 3), np.float32)})
    assert (counts, thread_count()) == ([1], 3)


def test_the_limit_lasts_until_the_last_of_overlapping_runs_ends():
    history = [4]
    limit = ThreadLimit(lambda: history[-1], history.append)
    with limit:
        with limit:
            pass
        assert history == [4, 1]
    history.append(1)  # as the program itself may
    with limit:
        pass
    assert history == [4, 1, 4, 1]
