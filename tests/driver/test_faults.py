"""A session with a driver that is absent, dies, hangs or lies."""

import os
import signal
import warnings
from contextlib import contextmanager

import pytest

import slimrt
from slimrt.errors import EPFail, Fail, InvalidArgument
from slimrt.providers.driver import link
from tests.support.backends import FAULTS, FAULTY
from tests.support.drivers import DRIVER, dense_feed, dense_model, runs_on, vacant_service, wait_until
from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime, session

pytestmark = pytest.mark.filterwarnings("error")
MODEL, FEED = dense_model(), dense_feed()
EXPECTED = run_onnxruntime(MODEL, FEED)
WAITED_FOR = ("a hang", "a slow drip")


class Clock:
    """What the client's pauses go by. It stands still, but for `skip`."""

    def __init__(self):
        self.now = 1.0

    def __call__(self):
        return self.now

    def skip(self, seconds=1000):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(link, "monotonic", Clock())
    return link.monotonic


@pytest.fixture(scope="module")
def switchable():
    with vacant_service() as service:
        yield service


@pytest.fixture
def faulty(switchable):
    """A sound service with a `switch` to write a fault into."""
    switchable.switch = switchable.folder / "switch"
    switchable.switch.write_text("")
    return revived(switchable)


def revived(service):
    if not service.process or service.process.poll() is not None:
        service.start(FAULTY, "--option", f"switch={service.switch}")
    return service


@contextmanager
def one_warning(match=""):
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    (warning,) = caught
    assert warning.category is RuntimeWarning
    assert DRIVER in str(warning.message) and match in str(warning.message)


def assert_right(loaded, times=2):
    for _ in range(times):
        assert_same(loaded.run(None, FEED), EXPECTED)


def mend(service, fault, clock):
    service.switch.write_text("")
    if "death" in fault:
        service.process.wait()
    revived(service)
    clock.skip()


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_in_a_run_gives_one_warning_the_right_answer_and_a_later_return(faulty, fault, clock):
    timeout = 0.5 if fault in WAITED_FOR else 60
    loaded, strict = (session(MODEL, providers=faulty.providers(timeout=timeout)) for _ in range(2))
    strict.disable_fallback()
    faulty.switch.write_text(fault)
    with one_warning():
        assert_right(loaded)
    with pytest.raises(InvalidArgument if fault == "unjust blame" else EPFail):
        strict.run(None, FEED)
    mend(faulty, fault, clock)
    for recovered in (loaded, strict):
        assert runs_on(faulty, recovered, FEED) == 2
        assert_right(recovered)


@pytest.mark.parametrize(
    "fault", ["offline", "ask: death", "ask: a hang", "prepare: death", "prepare: a hang"]
)
@pytest.mark.slow
def test_fault_at_load_gives_one_warning_and_the_device_is_used_later(faulty, fault, clock):
    model = dense_model(seed=len(fault), size=3)  # one that the service has not been asked about
    feed, timeout = dense_feed(3), 0.5 if "hang" in fault else 60
    faulty.switch.write_text(fault)
    with one_warning():
        loaded = session(model, providers=faulty.providers(prepare_timeout=timeout))
        assert_same(loaded.run(None, feed), run_onnxruntime(model, feed))
    mend(faulty, fault, clock)
    assert runs_on(faulty, loaded, feed) == 2


@pytest.mark.parametrize("fault", ["ask: an exception", "ask: no outputs", "prepare: an exception"])
def test_back_end_that_refuses_a_model_is_not_asked_on_every_run(faulty, fault, clock):
    model, feed = dense_model(seed=len(fault), size=5), dense_feed(5)
    faulty.switch.write_text(fault)
    with one_warning():
        loaded = session(model, providers=faulty.providers())
        assert_same(loaded.run(None, feed), run_onnxruntime(model, feed))
    mend(faulty, fault, clock)
    assert runs_on(faulty, loaded, feed) == 0


def test_stopped_driver_costs_a_timeout_ever_more_seldom(faulty, clock, monkeypatch):
    loaded, attempts = session(MODEL, providers=faulty.providers(timeout=0.2)), []
    exchange = link.Connection.exchange

    def taking_a_second(*arguments, **keywords):
        attempts.append(clock.now)
        clock.skip(1)
        return exchange(*arguments, **keywords)

    with monkeypatch.context() as patch, one_warning("timed out"):
        patch.setattr(link.Connection, "exchange", taking_a_second)
        faulty.process.send_signal(signal.SIGSTOP)
        os.waitpid(faulty.process.pid, os.WUNTRACED)  # until every thread has stopped
        try:
            for _ in range(25):
                assert_right(loaded, 1)
                clock.skip(1)
        finally:
            faulty.process.send_signal(signal.SIGCONT)
    assert attempts == [1, 5, 11, 21]
    wait_until(lambda: clock.skip() or runs_on(faulty, loaded, FEED) == 2)


def test_interrupted_call_leaves_no_answer_for_the_next(faulty, monkeypatch):
    def interrupt(read):
        raise KeyboardInterrupt

    loaded = session(MODEL, providers=faulty.providers(), enable_fallback=0)
    assert_right(loaded)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("slimrt.providers.driver.connection.receive", interrupt)
        loaded.run(None, {name: -array for name, array in FEED.items()})
    assert_right(loaded)


def test_session_made_without_a_driver_uses_each_that_comes(vacant, tmp_path):
    """By the real clock."""
    path = tmp_path / "model.onnx"
    path.write_bytes(MODEL.SerializeToString())
    with one_warning(str(vacant.socket)):
        loaded = session(path, providers=vacant.providers())
        assert_right(loaded)
        for ops, groups in (("Add", 1), ("MatMul,Relu,Add", 2), ("Relu", 1)):
            vacant.start("example", "--option", f"ops={ops}")
            wait_until(lambda: runs_on(vacant, loaded, FEED))
            assert runs_on(vacant, loaded, FEED) == groups
            assert_right(loaded)
            vacant.kill()
            assert_right(loaded)


@pytest.mark.slow
def test_model_is_never_loaded_anew_from_a_file_or_options_that_changed(vacant, clock, tmp_path):
    path, options = tmp_path / "model.onnx", slimrt.SessionOptions()
    path.write_bytes(MODEL.SerializeToString())
    with pytest.warns(RuntimeWarning):
        early = slimrt.InferenceSession(path, providers=vacant.providers())
        from_bytes = slimrt.InferenceSession(path.read_bytes(), options, vacant.providers())
    vacant.start("example", "--option", "ops=Add")
    late = slimrt.InferenceSession(path, providers=vacant.providers())
    vacant.kill()
    with one_warning():
        assert_right(late)
    path.unlink()
    path.write_bytes(dense_model(seed=1).SerializeToString() + b"\x32\x00")
    options.add_free_dimension_override_by_name("N", 9)
    vacant.start()
    clock.skip()
    for loaded, groups in ((early, 0), (late, 1), (from_bytes, 2)):
        assert_right(loaded)
        assert runs_on(vacant, loaded, FEED) == groups


def strict_options():
    options = slimrt.SessionOptions()
    options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    return options


@pytest.mark.parametrize("keywords", [{"enable_fallback": 0}, {"sess_options": strict_options()}])
def test_absent_driver_raises_at_load_where_fallback_is_off(vacant, keywords):
    with pytest.raises(EPFail, match="No such file"):
        slimrt.InferenceSession(MODEL.SerializeToString(), providers=vacant.providers(), **keywords)


def test_absent_driver_raises_once_fallback_is_turned_off(vacant):
    with one_warning():
        loaded = session(MODEL, providers=vacant.providers())
        loaded.disable_fallback()
        with pytest.raises(EPFail):
            loaded.run(None, FEED)
        loaded.enable_fallback()
        assert_right(loaded)


def test_onnxruntimes_entry_leaves_nothing_to_the_cpu(faulty):
    with pytest.raises(Fail, match="leaves nodes to the CPU"):
        slimrt.InferenceSession(MODEL.SerializeToString(), strict_options(), faulty.providers())
    whole = parse("g (float[1, 4] x) => (float[1, 4] y) { y = Relu(x) }").SerializeToString()
    loaded = slimrt.InferenceSession(whole, strict_options(), faulty.providers())
    assert runs_on(faulty, loaded, FEED) == 1
    faulty.switch.write_text("noise")
    with pytest.raises(EPFail, match="does not speak"):
        loaded.run(None, FEED)
