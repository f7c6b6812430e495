"""Any value of any native setting must be right, since a table may hold it."""

import random

import numpy as np
import pytest

from slimrt.tuning.table import DEFAULT
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.tuning import NATIVE, surveyed

pytestmark = needs_native

# Each result feeds a formula, which becomes its epilogue.
MODEL = """m (float[n, c, h, w] x) => (float[?, ?, ?] y, float[?, ?, ?] z) {
    a = Conv<pads = [1, 1, 1, 1]>(x, full)   b = Relu(a)
    c = Conv<pads = [1, 1, 1, 1], group = 40>(b, each)   d = Add(c, b)
    e = Conv<strides = [2, 1]>(d, full_again)   f = Tanh(e)
    g = Reshape(f, rows)
    h = MatMul(g, wide)   i = Sigmoid(h)
    turned = Transpose<perm = [0, 2, 1]>(i)
    j = MatMul(i, turned)   y = Sqrt(j)
    flat = Reshape(x, long_rows)
    k = com.microsoft.DynamicQuantizeMatMul(flat, codes, scale)   z = Relu(k)
}"""


@pytest.mark.parametrize(("threads", "shape"), [(1, (1, 3, 5, 7)), (1, (2, 3, 31, 45)), (3, (2, 3, 31, 45))])
def test_random_settings_give_onnxruntimes_answers(threads, shape):
    weights = {
        "full": noise(40, 3, 3, 3) / 4,
        "each": noise(40, 1, 3, 3) / 3,
        "full_again": noise(50, 40, 3, 3) / 40,
        "rows": np.int64([0, -1, 50]),
        "wide": noise(50, 300) / 7,
        "long_rows": np.int64([0, -1, shape[-1]]),
        "codes": (noise(shape[-1], 400) * 12).astype(np.int8),
        "scale": np.float32(0.01),
    }
    model, feed = parse(MODEL, weights=weights).SerializeToString(), {"x": noise(*shape)}
    expected, generator = run_onnxruntime(model, feed), random.Random(0)
    timed, inputs = surveyed(model, feed, NATIVE, threads=threads)
    assert len(timed.spaces) == 6
    for _ in range(25):
        table = {}
        for key, space in timed.spaces.items():
            known = {name: values for asked in space.settings.values() for name, values in asked.items()}
            table[key] = space.default, tuple((name, generator.choice(known[name])) for name in sorted(known))
        assert timed.proven(table, inputs, table) == [*table]
        timed.trial(table, inputs)()
        assert_same(timed.outputs, expected, 1e-3, 1e-3)
    varied = [space for space in timed.spaces.values() if set(space.calls.values()) != {space.calls[DEFAULT]}]
    assert len(varied) >= (5 if shape[0] > 1 else 2)
