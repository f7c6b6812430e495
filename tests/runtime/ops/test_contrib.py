import numpy as np
import pytest
from onnx import AttributeProto, helper
from onnxruntime.capi.onnxruntime_pybind11_state import get_all_operator_schema

from slimrt import components
from slimrt.engine.schema import Schema
from slimrt.ops.contrib.fused import fused_gemm
from tests.support.models import parse
from tests.support.native import (
    assert_runs_natively,
    needs_native,
)
from tests.support.networks import noise
from tests.support.oracle import assert_matches_onnxruntime
from tests.support.samples import Samples, case, contrib

s = Samples()
CONV_ACTIVATIONS = {
    "Relu": (),
    "Tanh": (),
    "Sigmoid": (),
    "LeakyRelu": (0.2,),
    "Clip": (-1.0, 2.0),
    "HardSigmoid": (0.3, 0.4),
}
GEMM_ACTIVATIONS = {
    "Relu": {},
    "Softplus": {},
    "Softsign": {},
    "Elu": {"activation_alpha": 0.7},
    "LeakyRelu": {"activation_alpha": 0.2},
    "ThresholdedRelu": {"activation_alpha": 0.5},
    "Selu": {"activation_alpha": 1.5, "activation_gamma": 1.1},
    "HardSigmoid": {"activation_alpha": 0.3, "activation_beta": 0.4},
    "ScaledTanh": {"activation_alpha": 0.3, "activation_beta": 0.4},
    "ParametricSoftplus": {"activation_alpha": 0.3, "activation_beta": 0.4},
}
X, IDS, MASK = s.reals(2, 3, 8), s.integers(0, 9, 2, 3), np.int32([[1, 1, 1], [1, 1, 0]])
SEGMENTS, NORM = s.integers(0, 2, 2, 3), (s.reals(8), s.reals(8))

CASES = [
    *(
        contrib(
            "FusedConv",
            s.reals(2, 4, 6, 5),
            s.reals(6, 2, 3, 3),
            *more,
            activation=name,
            group=2,
            pads=[1, 0, 1, 0],
            activation_params=parameters or None,
        )
        for name, parameters in CONV_ACTIVATIONS.items()
        for more in [(), (s.reals(6), s.reals(2, 6, 6, 3))]
    ),
    *(
        contrib(
            "FusedGemm",
            s.reals(3, 5),
            s.reals(4, 5),
            s.reals(4),
            transB=1,
            beta=0.5,
            activation=name,
            **parameters,
        )
        for name, parameters in GEMM_ACTIVATIONS.items()
    ),
    contrib("FusedMatMul", X, s.reals(8, 4), alpha=0.5),
    contrib("FusedMatMul", X, s.reals(2, 4, 3), transA=1, transB=1),
    contrib("FusedMatMul", s.reals(8), s.reals(8), transA=1, alpha=2.0),
    contrib("FusedMatMul", s.reals(4, 2, 3, 5), s.reals(2, 3, 5, 6), transBatchA=1),
    contrib(
        "FusedMatMul",
        s.reals(5, 2, 3, 4),
        s.reals(6, 2, 3, 5),
        transA=1,
        transB=1,
        transBatchA=1,
        transBatchB=1,
    ),
    contrib("TransposeMatMul", X, X, transB=1),
    contrib("Gelu", X),
    contrib("BiasGelu", X, s.reals(8)),
    contrib("FastGelu", X),
    contrib("FastGelu", X, s.reals(8)),
    contrib("QuickGelu", X),
    contrib("QuickGelu", X, alpha=1.0),
    case("LayerNormalization", X, *NORM, opset=12),
    case("SimplifiedLayerNormalization", X, s.reals(8), opset=14),
    case("SimplifiedLayerNormalization", X, s.reals(3, 8), opset=21, axis=1, epsilon=0.1, outputs=2),
    contrib("SkipLayerNormalization", X, s.reals(3, 8), s.reals(8)),
    contrib("SkipLayerNormalization", X, s.reals(2, 3, 8), *NORM, s.reals(8), epsilon=0.1, outputs=4),
    contrib("SkipSimplifiedLayerNormalization", X, s.reals(1, 3, 8), s.reals(8)),
    contrib("SkipSimplifiedLayerNormalization", X, s.reals(2, 3, 8), *NORM, epsilon=0.1, outputs=4),
    contrib("EmbedLayerNormalization", IDS, None, s.reals(9, 8), s.reals(5, 8), None, *NORM, outputs=2),
    *(
        contrib(
            "EmbedLayerNormalization",
            IDS,
            SEGMENTS,
            s.reals(9, 8),
            s.reals(5, 8),
            s.reals(2, 8),
            *NORM,
            MASK,
            positions,
            outputs=3,
        )
        for positions in (None, s.integers(0, 5, 1, 3), s.integers(0, 5, 2, 3))
    ),
    contrib(
        "QEmbedLayerNormalization",
        IDS,
        SEGMENTS,
        *(s.codes(*shape) for shape in [(9, 8), (5, 8), (2, 8), (8,), (8,)]),
        MASK,
        *s.scales(5),
        *s.codes(5),
        outputs=2,
    ),
]


@pytest.mark.parametrize(("model", "feed"), CASES)
def test_matches_onnxruntime(model, feed):
    assert_matches_onnxruntime(model, feed)


def test_an_unknown_activation_is_refused():
    with pytest.raises(ValueError, match="'Cube'"):
        fused_gemm(s.reals(2, 2), s.reals(2, 2), activation="Cube")


SCHEMAS = {
    kernel: schema
    for schema in get_all_operator_schema()
    if schema.domain == "com.microsoft"
    and (kernel := components.kernel_id(f"com.microsoft.{schema.name}", 1))
}


@pytest.mark.parametrize("name", sorted(SCHEMAS))
def test_signatures_follow_onnxruntimes_schemas(name):
    kernel, theirs = components.find(name), SCHEMAS[name]
    ours = Schema(kernel)
    assert ours.required_inputs <= theirs.min_input and ours.max_inputs >= theirs.max_input
    assert ours.attributes >= theirs.attributes.keys()
    assert ours.required_attributes == {key for key, each in theirs.attributes.items() if each.required}
    defaults = (kernel.__init__ if isinstance(kernel, type) else kernel).__kwdefaults__
    for key, attribute in theirs.attributes.items():
        if (declared := AttributeProto.FromString(attribute._default_value)).type:
            value = helper.get_attribute_value(declared)
            assert defaults[key] == (value.decode() if isinstance(value, bytes) else pytest.approx(value))


@needs_native
@pytest.mark.parametrize(
    ("op", "weights"),
    [
        ("SkipLayerNormalization", "g"),
        ("SkipLayerNormalization", "g, b"),
        ("SkipLayerNormalization", "g, b, c"),
        ("SkipLayerNormalization", 'g, "", c'),
        ("SkipSimplifiedLayerNormalization", "g"),
        ("SkipSimplifiedLayerNormalization", "g, c"),
    ],
)
def test_native_skip_normalization(op, weights):
    text = f"""g (float[2, 3, 19] x, float[3, 19] skip) => (float[] y, float[] total) {{
        h = Relu(x) y, mean, inverse, total = com.microsoft.{op}(h, skip, {weights}) }}"""
    model = parse(text, weights={name: noise(19, seed=ord(name)) for name in "gbc"})
    assert_runs_natively(model, {"x": noise(2, 3, 19), "skip": noise(3, 19)})
