"""Models as onnxruntime's own optimiser and quantisers write them."""

from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
import pytest
from onnxruntime import quantization

from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt
from tests.support.samples import Samples

s = Samples()
CNN = (
    """cnn (float[2, 3, 12, 12] x) => (float[2, 5] y, float[2, 5] logits) {
        a = Conv<pads = [1, 1, 1, 1]>(x, w1, b1)
        b = Relu(a)
        c = Conv<pads = [1, 1, 1, 1], group = 8>(b, w2)
        d = LeakyRelu<alpha = 0.1>(c)
        gate = Sigmoid(d)
        e = Mul(b, gate)
        f = Add(e, d)
        g = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(f)
        h = AveragePool<kernel_shape = [2, 2], strides = [2, 2]>(b)
        i = Concat<axis = 1>(g, h)
        j = GlobalAveragePool(i)
        k = Flatten(j)
        l = Gemm<transB = 1>(k, w3, b3)
        m = Tanh(l)
        logits = MatMul(m, w4)
        y = Softmax(logits)
    }""",
    {"w1": (8, 3, 3, 3), "b1": (8,), "w2": (8, 1, 3, 3), "w3": (6, 16), "b3": (6,), "w4": (6, 5)},
)
ENCODER = (
    """encoder (float[5, 2, 16] x) => (float[5, 2, 2] y)
    <float root = {1.4142135}, float one = {1}, float half = {0.5}, int64[1] second = {1}> {
        states = LSTM<hidden_size = 16>(x, w, r, b)
        a = Squeeze(states, second)
        c = MatMul(a, w1)
        d = Add(c, b1)
        e = Div(d, root)
        f = Erf(e)
        g = Add(f, one)
        h = Mul(d, g)
        i = Mul(h, half)
        j = MatMul(i, w2)
        k = Add(j, x)
        l = LayerNormalization(k, gamma, beta)
        m = Transpose<perm = [0, 2, 1]>(x)
        n = MatMul(l, m)
        y = Mul(n, half)
    }""",
    {
        "w": (1, 64, 16),
        "r": (1, 64, 16),
        "b": (1, 128),
        "w1": (16, 32),
        "b1": (32,),
        "w2": (32, 16),
        "gamma": (16,),
        "beta": (16,),
    },
)


def build(text, shapes):
    model = parse(text, weights={name: s.reals(*shape) / 3 for name, shape in shapes.items()})
    del model.opset_import[1:]
    shape = [dim.dim_value for dim in model.graph.input[0].type.tensor_type.shape.dim]
    return model, {"x": s.reals(*shape)}


MODELS = {"cnn": build(*CNN), "encoder": build(*ENCODER)}


def optimise(path, feed):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(path.read_bytes(), options)


def dynamic(path, feed):
    quantization.quantize_dynamic(path, path, reduce_range=True)


def static(form, activations, per_channel=False):
    def quantize(path, feed):
        batches = iter([feed])
        reader = SimpleNamespace(get_next=lambda: next(batches, None))
        quantization.quantize_static(
            path,
            path,
            reader,
            quantization.QuantFormat[form],
            per_channel=per_channel,
            reduce_range=True,
            activation_type=quantization.QuantType[activations],
        )

    return quantize


QLINEAR = "QLinearConv QLinearAdd QLinearMul QLinearSigmoid QLinearConcat QLinearGlobalAveragePool QGemm"


@pytest.mark.parametrize(
    ("name", "tools", "ops"),
    [
        ("cnn", [optimise], "FusedConv FusedGemm"),
        ("cnn", [dynamic], "ConvInteger MatMulInteger"),
        ("cnn", [static("QOperator", "QUInt8", per_channel=True)], f"{QLINEAR} QLinearSoftmax QLinearMatMul"),
        ("cnn", [static("QDQ", "QInt8", per_channel=True)], "QuantizeLinear DequantizeLinear"),
        ("cnn", [static("QDQ", "QUInt16")], "QuantizeLinear DequantizeLinear"),
        ("cnn", [static("QDQ", "QUInt8"), optimise], QLINEAR),
        ("encoder", [optimise], "Gelu FusedMatMul SkipLayerNormalization"),
        ("encoder", [dynamic], "DynamicQuantizeLSTM MatMulInteger"),
        ("encoder", [dynamic, optimise], "DynamicQuantizeMatMul"),
    ],
)
def test_what_the_tools_write_runs_right(name, tools, ops, tmp_path):
    (model, feed), path = MODELS[name], tmp_path / "model.onnx"
    onnx.save(model, path)
    for tool in tools:
        tool(path, feed)
    model = onnx.load(path)
    assert {node.op_type for node in model.graph.node} >= set(ops.split())
    for actual, expected in zip(run_slimrt(model, feed), run_onnxruntime(model, feed), strict=True):
        # Room for a few flipped rounding steps, of the 255 that span the output.
        assert_same(actual, expected, atol=1e-5 if tools == [optimise] else 0.02 * np.abs(expected).max())
