"""Compiled models, kept by the client and signed by the service."""

import pytest

from slimrt.providers.driver import wire
from slimrt.providers.driver.connection import Refused
from slimrt.providers.driver.memory import shared_file
from slimrt_driver import signed_cache
from tests.support.drivers import connected, dense_feed, dense_model, file_of, graph_request
from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.workloads import ROOT

pytestmark = pytest.mark.filterwarnings("error")
SIZE = 32  # so that the weights are too large to be sent with a cache
MODEL, FEED = dense_model(size=SIZE), dense_feed(SIZE)


def loads_from_cache(service, folder, model=MODEL, **options):
    """How many of a new session's two groups came from the cache."""
    before = service.describe()["cache_loads"]
    loaded = session(model, providers=service.providers(cache_dir=folder, **options))
    assert_same(loaded.run(None, FEED), run_onnxruntime(model, FEED))
    return service.describe()["cache_loads"] - before


def test_second_prepare_comes_from_the_cache_unless_weights_or_options_differ(example, tmp_path):
    folder = tmp_path / "not/yet"
    assert [loads_from_cache(example, folder) for _ in range(2)] == [0, 2]
    assert [path.suffix for path in folder.iterdir()] == [".compiled"] * 2
    assert loads_from_cache(example, folder, timeout=50) == 2
    assert loads_from_cache(example, folder, dense_model(1, SIZE)) == 1  # the group without weights
    assert loads_from_cache(example, folder, opt_level=1) == 0


@pytest.mark.slow
def test_cache_outlasts_the_service_but_not_its_options_or_its_key(vacant, tmp_path):
    def after_restart(*arguments):
        vacant.kill()
        return loads_from_cache(vacant.start("example", *arguments), tmp_path)

    assert [after_restart(), after_restart(), after_restart("--option", "ops=MatMul,Relu,Add")] == [0, 2, 0]
    (vacant.folder / "state/cache.key").chmod(0o644)
    assert after_restart() == 0 and "only this user can read" in vacant.log


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, other: b"",
        lambda data, other: data[:-1],
        lambda data, other: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data, other: other,
    ],
    ids=["emptied", "cut off", "a flipped bit", "another group's"],
)
def test_damaged_cache_is_prepared_anew_and_replaced(example, damage, tmp_path):
    loads_from_cache(example, tmp_path)
    contents = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for (path, data), other in zip(contents.items(), reversed(contents.values())):
        path.write_bytes(damage(data, other))
    assert [loads_from_cache(example, tmp_path) for _ in range(2)] == [0, 2]


def test_cache_that_cannot_be_written_is_only_a_warning(example, tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(RuntimeWarning, match="not cached: cannot write"):
        assert loads_from_cache(example, tmp_path / "file") == 0


def test_device_without_a_cache_writes_none(everything, tmp_path):
    assert loads_from_cache(everything, tmp_path) == 0 and not list(tmp_path.iterdir())


def test_client_cannot_have_its_own_weights_signed_as_anothers(example):
    text = "g (float[1] x) => (float[1] y) { y = Mul(x, w) }"
    (theirs, their_weights), (ours, our_weights) = (
        graph_request(parse(text, weights={"w": dense_feed()["x"][0, [index]]})) for index in (0, 1)
    )
    with connected(example) as connection, file_of(our_weights) as weights, shared_file() as cache:
        with pytest.raises(Refused, match="do not have the digests"):
            connection.call(wire.PREPARE, theirs, weights)
        connection.call(wire.EXPORT_CACHE, {"model": connection.call(wire.PREPARE, ours, weights)}, cache)
        assert connection.call(wire.LOAD_CACHE, ours, weights, cache)
        with file_of(their_weights) as other, pytest.raises(Refused, match="did not export it"):
            connection.call(wire.LOAD_CACHE, theirs, other, cache)


def test_stored_form_is_still_read_and_written():
    sample, buffers = (
        (ROOT / "tests/data/formats/driver-cache-v1.compiled").read_bytes(),
        [b"one", b"", b"three"],
    )
    assert signed_cache.unpack(memoryview(sample), b"key", b"subject") == buffers
    assert b"".join(signed_cache.pack(buffers, b"key", b"subject")) == sample
