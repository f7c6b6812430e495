"""The real back ends: how much their cache saves, and what the service adds to a run."""

from time import perf_counter

import onnxruntime
import pytest

from scripts.zoo import zoo
from tests.support.converted import converted
from tests.support.drivers import needs_unix
from tests.support.oracle import session
from tests.support.racing import race
from tests.support.real_backends import BACKENDS, serving_real
from tests.support.workloads import zoo_model

pytestmark = needs_unix
ROUNDS = 3


@pytest.fixture(scope="module", params=BACKENDS)
def service(request):
    with serving_real(request.param) as running:
        yield running


@pytest.mark.parametrize("name", ["ppocr-rec", "minilm", "piper"])
def test_a_second_prepare_comes_quicker_from_the_cache(benchmark, service, name, tmp_path):
    """From a converted file, and with the service's answers about its nodes known, loading is preparing."""
    file = converted(zoo_model(name), tmp_path, providers=service.providers())

    def load_seconds(**options):
        start = perf_counter()
        loaded = session(file, providers=service.providers(**options), enable_fallback=0)
        seconds = perf_counter() - start
        del loaded  # only now, so that releasing it is not timed
        return seconds

    cache = {"cache_dir": tmp_path / "cache"}
    load_seconds(**cache)
    loads = service.describe()["cache_loads"]
    benchmark.pedantic(load_seconds, kwargs=cache)
    compiled, cached = map(min, zip(*[(load_seconds(), load_seconds(**cache)) for _ in range(ROUNDS)]))
    benchmark.extra_info.update(compiled=compiled, cached=cached, ratio=cached / compiled)
    print(
        f"\n{compiled * 1e3:.0f} ms to compile, {cached * 1e3:.0f} ms from the cache: {cached / compiled:.2f}"
    )
    device = service.describe()
    assert device["cache_loads"] > loads + ROUNDS
    assert cached < 0.9 * compiled or device["backend"] != "openvino"


@pytest.mark.parametrize("name", ["ppocr-det", "ppocr-rec", "minilm"])
def test_latency_is_near_onnxruntimes_own(benchmark, service, name):
    path, feed = zoo_model(name), zoo.feeds(name, "trace")[0]
    served = session(path, providers=service.providers(), enable_fallback=0)
    benchmark.pedantic(served.run, [None, feed], rounds=ROUNDS, warmup_rounds=1)
    ours, theirs = race([served, session(path, runtime=onnxruntime)], feed)
    benchmark.extra_info.update(ratio=ours / theirs)
    print(f"\n{ours * 1e3:.1f} ms, {ours / theirs:.2f} of onnxruntime's time")
    assert ours < 2 * theirs
