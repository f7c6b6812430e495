"""A bug in the runtime reaches the caller. Only Declined makes the runtime go on another way."""

import signal

import numpy as np
import pytest

import slimrt
from slimrt import components
from slimrt.errors import Declined
from slimrt.providers.native.provider import NativeProvider
from tests.support.models import parse
from tests.support.native import needs_native

pytestmark = pytest.mark.filterwarnings("error")

TYPOS = [AttributeError, TypeError, NameError, KeyError, IndexError, ValueError]
TEXT = "misspelt_name"
WEIGHTS = np.arange(16, dtype=np.float32).reshape(4, 4)
FEED = {"x": np.ones((2, 4), np.float32)}
PRODUCT = "y = MatMul(x, w)"
FOLDABLE = "v = Neg(w) y = MatMul(x, v)"


def run(body=PRODUCT, provider=(NativeProvider.name, {"min_work": 0}), fallback=True):
    model = parse(f"g (float[N,4] x) => (float[N,4] y) {{ {body} }}", weights={"w": WEIGHTS})
    session = slimrt.InferenceSession(model.SerializeToString(), None, [provider], enable_fallback=fallback)
    return session.run(None, FEED)[0]


def broken_rule(fail):
    return lambda node: fail()


def broken_set_up(fail):
    class Broken:
        def __init__(self):
            fail()

        def __call__(self, *arguments): ...

    return Broken


def broken_call(fail):
    return lambda *arguments: fail()


@pytest.fixture
def inject(monkeypatch):
    """Puts in a component's place one that calls `fail`."""

    def replace(component, make, fail):
        assert components.find(component)
        monkeypatch.setitem(components._found, component, make(fail))

    return replace


def raising(error):
    def fail(*arguments):
        raise error

    return fail


every_place = pytest.mark.parametrize(
    ("component", "make"),
    [
        pytest.param("pass/remove_dead_code", broken_rule, id="pass"),
        pytest.param("shape/matmul", broken_rule, id="shape rule"),
        pytest.param("native/lowers/MatMul", broken_set_up, id="set-up"),
        pytest.param("native/lowers/MatMul", broken_call, id="planning"),
    ],
)


@needs_native
@every_place
@pytest.mark.parametrize("fallback", [True, False])
@pytest.mark.parametrize("typo", TYPOS)
def test_a_typo_raises(inject, component, make, typo, fallback):
    inject(component, make, raising(typo(TEXT)))
    with pytest.raises(Exception, match=TEXT) as raised:
        run(fallback=fallback)
    assert not isinstance(raised.value, Warning)


@needs_native
@every_place
def test_declining_keeps_the_answer(inject, component, make):
    inject(component, make, raising(Declined("not today")))
    np.testing.assert_array_equal(run(), FEED["x"] @ WEIGHTS)


@pytest.mark.parametrize("make", [broken_set_up, broken_call])
@pytest.mark.parametrize("typo", TYPOS)
def test_folding_does_not_hide_a_typo_in_a_kernel(inject, make, typo):
    inject(components.kernel_id("Neg", 17), make, raising(typo(TEXT)))
    with pytest.raises(Exception, match=TEXT):
        run(FOLDABLE, "NumpyExecutionProvider")


@pytest.mark.parametrize("body", [FOLDABLE, "y = Neg(x)"])
@pytest.mark.parametrize("make", [broken_set_up, broken_call])
def test_a_signal_handlers_exception_reaches_the_caller(inject, make, body):
    error, pending = ValueError("time is up"), [signal.SIGINT]
    inject(components.kernel_id("Neg", 17), make, lambda: pending and signal.raise_signal(pending.pop()))
    previous = signal.signal(signal.SIGINT, raising(error))
    try:
        with pytest.raises(ValueError, match="time is up") as raised:
            run(body, "NumpyExecutionProvider")
    finally:
        signal.signal(signal.SIGINT, previous)
    assert raised.value is error
