"""A lowering declines operands that do not fit, whether it packs them at load or as it plans."""

import numpy as np
import pytest

from slimrt.errors import Fail
from tests.support.models import single_op
from tests.support.native import native_session, needs_native
from tests.support.networks import noise

pytestmark = needs_native


def quantized_lstm(x=(3, 2, 4), w=(1, 4, 8), r=(1, 2, 8), **attributes):
    inputs = [
        noise(*x),
        np.ones(w, np.uint8),
        np.ones(r, np.uint8),
        *[None] * 5,
        *[noise(1), np.uint8([0])] * 2,
    ]
    return "com.microsoft.DynamicQuantizeLSTM", inputs, {"hidden_size": 2} | attributes


@pytest.mark.parametrize("constants", [(), (1, 2)])
@pytest.mark.parametrize(
    ("op", "inputs", "attributes"),
    [
        ("Conv", [noise(2), noise(3, 2, 1)], {}),
        ("Conv", [noise(1, 2, 4), noise(2, 1)], {"group": 2}),
        ("Conv", [noise(1, 2, 2), noise(3, 2, 3)], {}),
        ("ConvInteger", [np.uint8([1, 2]), np.ones((3, 2, 1), np.uint8)], {}),
        ("ConvTranspose", [noise(1, 2, 4), noise(2)], {}),
        ("ConvTranspose", [noise(1, 2, 4), noise()], {}),
        ("RNN", [noise(3, 2, 4), noise(2, 4), noise(1, 2, 2)], {}),
        ("LSTM", [noise(3, 2, 4), noise(1, 8, 4), noise(1, 8, 2, 1)], {}),
        ("com.microsoft.Attention", [noise(3, 4), noise(4, 12)], {"num_heads": 2}),
        ("com.microsoft.Attention", [noise(1, 3, 4), noise(4)], {"num_heads": 2}),
        ("com.microsoft.Attention", [noise(1, 3, 4), noise(4, 12)], {"num_heads": 0}),
        quantized_lstm(x=(3, 4)),
        quantized_lstm(w=()),
        quantized_lstm(r=(0, 2, 8)),
        quantized_lstm(direction="sideways"),
    ],
)
def test_the_model_loads_and_its_run_names_the_node(op, inputs, attributes, constants):
    model, feed = single_op(op, inputs, opset=1 if "." in op else 21, constants=constants, **attributes)
    session, _ = native_session(model)
    with pytest.raises(Fail, match=op.rpartition(".")[2]):
        session.run(None, feed)
