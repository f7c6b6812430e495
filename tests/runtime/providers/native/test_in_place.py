"""Outputs that are bound through an IOBinding are written where they are bound."""

import numpy as np
import onnxruntime
import pytest

import slimrt
from slimrt.providers.native.plan import CallList
from tests.support.models import parse
from tests.support.native import needs_native, plain_session
from tests.support.networks import noise
from tests.support.oracle import assert_same, session

pytestmark = needs_native

PRODUCT = parse(
    "g (float[n, 300] x) => (float[n, 300] y) { y = MatMul(x, w) }", weights={"w": noise(300, 300)}
)
ATTENTION = parse("""g (
    float[1, t, 64] q, float[1, t, 32] k, float[1, t, 32] v,
    float[1, 2, c, 16] past_k, float[1, 2, c, 16] past_v, int32[1] last, int32 total
) => (float[1, t, 64] y, float[1, 2, ?, 16] present_k, float[1, 2, ?, 16] present_v) {
    y, present_k, present_v = com.microsoft.GroupQueryAttention<num_heads = 4, kv_num_heads = 2>(
        q, k, v, past_k, past_v, last, total
    )
}""")


@pytest.fixture(params=["numpy", "no numpy"])
def load(request, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "native")
    if request.param == "no numpy":
        return plain_session
    return lambda model: slimrt.InferenceSession(
        model.SerializeToString(), providers=["NativeExecutionProvider"]
    )


@pytest.fixture
def addresses(monkeypatch):
    """Those of the inputs and outputs that C was last given."""
    given, run = [], CallList.run

    def watched(calls, arenas, addresses):
        given[:] = addresses
        run(calls, arenas, addresses)

    monkeypatch.setattr(CallList, "run", watched)
    return given


def bind(loaded, feed, outputs):
    binding = loaded.io_binding()
    for name, array in feed.items():
        binding.bind_cpu_input(name, array)
    for name, array in outputs.items():
        binding.bind_output(name, "cpu", 0, array.dtype.type, array.shape, array.ctypes.data)
    return binding


def test_c_writes_to_the_bound_memory_and_nothing_is_copied(load, addresses, monkeypatch):
    loaded, x, y = load(PRODUCT), noise(500, 300), np.zeros((500, 300), np.float32)
    binding = bind(loaded, {"x": x}, {"y": y})
    monkeypatch.delattr("slimrt.api.io_binding.memory")  # whose `overwrite` would copy
    loaded.run_with_iobinding(binding)
    assert addresses == [x.ctypes.data, y.ctypes.data]
    assert_same(y, loaded.run(None, {"x": x})[0], rtol=0, atol=0)


@pytest.mark.parametrize("shift", [0, 1, 299])
def test_an_output_that_overlaps_a_feed_is_filled_afterwards(load, shift):
    loaded, memory = load(PRODUCT), noise(500 + shift, 300)
    x, y = memory[:500], memory[shift:]
    (expected,) = loaded.run(None, {"x": x})
    loaded.run_with_iobinding(bind(loaded, {"x": x}, {"y": y}))
    assert_same(y, expected, rtol=0, atol=0)


def test_a_cache_grows_in_its_own_buffer_as_in_onnxruntime(load, addresses):
    def generate(loaded):
        cache, seen, results = np.zeros((2, 1, 2, 2000, 16), np.float32), 0, []
        for tokens in 5, 1, 1, 1:
            seen += tokens
            feed = {name: noise(1, tokens, size) * seen for name, size in zip("qkv", (64, 32, 32))}
            feed |= {"past_k": cache[0], "past_v": cache[1]}
            feed |= {"last": np.int32([seen - 1]), "total": np.array(seen, np.int32)}
            results.append(y := np.zeros((1, tokens, 64), np.float32))
            loaded.run_with_iobinding(
                bind(loaded, feed, {"y": y, "present_k": cache[0], "present_v": cache[1]})
            )
        return [*results, cache]

    ours = generate(load(ATTENTION))
    assert [addresses.count(half.ctypes.data) for half in ours[-1]] == [2, 2]
    assert_same(ours, generate(session(ATTENTION, 0, onnxruntime)), rtol=1e-3, atol=1e-4)
