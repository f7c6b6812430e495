"""Each variant beside its general kernel, which runs when the same tensors are fed and not constant."""

import pytest

from tests.support.models import single_op
from tests.support.oracle import session
from tests.support.samples import Samples

s = Samples()
NODES = {
    "QuantizeLinear": ([s.reals(2000), s.scales(), s.codes()], {"opset": 13}),
    "DequantizeLinear": ([s.codes(2000), s.scales(), s.codes()], {"opset": 13}),
    "com.microsoft.MatMulNBits": (
        [s.reals(1, 384), s.codes(1536, 12, 16), s.scales(1536, 12)],
        {"opset": 1, "K": 384, "N": 1536, "block_size": 32},
    ),
}


@pytest.mark.parametrize("constants", [(), (1, 2)], ids=["general", "variant"])
@pytest.mark.parametrize("op", NODES)
def test_variant(benchmark, op, constants):
    inputs, attributes = NODES[op]
    model, feed = single_op(op, inputs, constants=constants, **attributes)
    benchmark.group = op
    (y,) = benchmark(session(model).run, None, feed)
    assert len(y) == len(inputs[0])
