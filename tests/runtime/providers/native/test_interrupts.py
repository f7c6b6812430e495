"""Signals and RunOptions.terminate, in the midst of a native run."""

import signal
import threading
from contextlib import contextmanager
from ctypes import c_int64
from functools import partial

import numpy as np
import pytest

import slimrt
from slimrt.errors import Fail
from slimrt.providers.native.plan import Plan
from tests.support.models import parse
from tests.support.native import native_session, needs_native, numpy_session
from tests.support.unrolled import matrix_power

pytestmark = [needs_native, pytest.mark.filterwarnings("error")]
needs_timers = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there are no interval timers")

PRODUCTS = 400
LONG, SHORT = {"x": np.eye(1200, dtype=np.float32)}, {"x": np.eye(3, dtype=np.float32)}


@pytest.fixture(params=[1, 2])
def session(request):
    """Its long run takes many seconds. `calls_done` is how far C had come when it last returned."""
    session, provider = native_session(matrix_power(PRODUCTS), threads=request.param)
    session.enable_fallback()
    session.calls_done, session.in_c, run = 0, threading.Event(), provider.library.run

    def watched_run(state, *arguments):
        session.in_c.set()
        try:
            return run(state, *arguments)
        finally:
            session.calls_done = c_int64.from_address(state).value

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(provider.library, "run", watched_run)
        yield session
    assert not provider.refusals


def once_in_c(session, action):
    def wait_and_act():
        session.in_c.wait()
        action()

    threading.Thread(target=wait_and_act, daemon=True).start()


def assert_stopped_early_and_usable(session):
    assert session.in_c.is_set()
    assert session.calls_done < PRODUCTS / 2
    np.testing.assert_array_equal(session.run(None, SHORT)[0], SHORT["x"])


@contextmanager
def handling(number, handler):
    earlier = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, earlier)


def test_terminate_stops_a_run(session):
    options = slimrt.RunOptions()
    once_in_c(session, partial(setattr, options, "terminate", True))
    with pytest.raises(Fail, match="terminate"):
        session.run(None, LONG, options)
    assert_stopped_early_and_usable(session)


@needs_timers
def test_ctrl_c_stops_a_run(session):
    once_in_c(session, partial(signal.setitimer, signal.ITIMER_REAL, 0.01))
    with handling(signal.SIGALRM, signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        session.run(None, LONG)
    assert_stopped_early_and_usable(session)


def time_out(number, frame):
    raise TimeoutError("too late")


def time_out_with_no_arguments(number, frame):
    del number, frame
    raise TimeoutError("too late")


def raise_this(kind, *_):
    raise kind("too late")


HANDLERS = [
    (time_out, TimeoutError),
    (time_out_with_no_arguments, TimeoutError),
    (partial(raise_this, ValueError), ValueError),
]


@needs_timers
@pytest.mark.parametrize(("handler", "kind"), HANDLERS)
def test_a_handlers_exception_reaches_the_caller(session, handler, kind):
    once_in_c(session, partial(signal.setitimer, signal.ITIMER_REAL, 0.01))
    with handling(signal.SIGALRM, handler), pytest.raises(kind, match=r"^too late$"):
        session.run(None, LONG)
    assert_stopped_early_and_usable(session)


@needs_timers
def test_a_run_goes_on_after_a_handler_that_runs_the_session(session):
    x, inner = np.roll(np.eye(320, dtype=np.float32), 1, 0), []

    def run_again(number, frame):
        inner.extend(session.run(None, {"x": np.eye(200, dtype=np.float32)}))

    once_in_c(session, partial(signal.setitimer, signal.ITIMER_REAL, 0.001))
    with handling(signal.SIGALRM, run_again):
        (y,) = session.run(None, {"x": x})
    np.testing.assert_array_equal(y, np.linalg.matrix_power(x, PRODUCTS + 1))
    np.testing.assert_array_equal(inner, [np.eye(200)])


@pytest.mark.parametrize(("handler", "kind"), HANDLERS)
def test_a_signal_while_planning_leaves_no_refusal(session, monkeypatch, handler, kind):
    with monkeypatch.context() as patch, handling(signal.SIGTERM, handler):
        patch.setattr(Plan, "lower", lambda *_: signal.raise_signal(signal.SIGTERM))
        with pytest.raises(kind, match=r"^too late$"):
            session.run(None, SHORT)
    session.run(None, SHORT)
    assert session.calls_done >= PRODUCTS


def test_terminate_stops_planning(session, monkeypatch):
    options, lower = slimrt.RunOptions(), Plan.lower

    def lower_and_terminate(*arguments):
        options.terminate = True
        return lower(*arguments)

    monkeypatch.setattr(Plan, "lower", lower_and_terminate)
    with pytest.raises(Fail, match="terminate"):
        session.run(None, SHORT, options)
    assert not session.in_c.is_set()


def test_a_handlers_exception_passes_through_a_numpy_kernel(monkeypatch):
    session = numpy_session(parse("g (float[3, 3] x) => (y) { y = Concat<axis = 0>(x, x) }"))
    monkeypatch.setattr(np, "concatenate", lambda *_, **__: signal.raise_signal(signal.SIGTERM))
    with handling(signal.SIGTERM, time_out), pytest.raises(TimeoutError):
        session.run(None, SHORT)


def test_terminate_reaches_a_group_that_falls_back():
    options = slimrt.RunOptions()

    class Declining:
        name = "Declining"

        def supports(self, node):
            return True

        def prepare(self, group):
            return None

        def run(self, prepared, inputs):
            options.terminate = True

    # The Reshape would fail with a message of its own, if it ran.
    model = parse("g (float[a, b] x) => (y) { y = Reshape(x, s) }", weights={"s": np.int64([2, -1])})
    session = slimrt.InferenceSession(model.SerializeToString(), providers=[(Declining(), {"min_work": 0})])
    with pytest.raises(Fail, match="terminate"):
        session.run(None, SHORT, options)
