"""The nodes at which slimrt's answers may part from onnxruntime's without either being at fault."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from onnx import NodeProto, helper

_RANDOM = {
    "Bernoulli",
    "Multinomial",
    "RandomNormal",
    "RandomNormalLike",
    "RandomUniform",
    "RandomUniformLike",
}
_QUANTISED_WORDS = ("uantize", "QLinear", "Integer", "QAttention", "QEmbed", "QGemm", "NBits", "Bnb4")
_CLASSIFIERS = "LinearClassifier SVMClassifier TreeEnsembleClassifier"
_MAX_POOLS = "MaxPool GlobalMaxPool MaxRoiPool"
_WINDOWED = "AveragePool Conv ConvTranspose FusedConv LpPool MaxPool"


@dataclass(frozen=True)
class Evidence:
    """A node, the tensors that it read where they are known, and one of its outputs on each runtime.

    An op alone is no excuse, since most differences are about rare inputs of common ops.
    """

    node: NodeProto
    inputs: Sequence[Any]
    actual: Any
    expected: Any

    def attribute(self, name: str, default: Any = ()) -> Any:
        found = (helper.get_attribute_value(each) for each in self.node.attribute if each.name == name)
        return next(found, default)

    def reads(self, test: Callable[[Any], Any]) -> bool:
        """Whether any element of a float input passes the test."""
        return any(test(tensor).any() for tensor in self.inputs if tensor.dtype.kind == "f")

    @property
    def is_float(self) -> bool:
        return isinstance(self.actual, np.ndarray) and self.actual.dtype.kind == "f"


class Difference(NamedTuple):
    """A row of the table in docs/ops.md. It has no ops if either runtime refuses the case.

    One that `is_slight` cannot be seen at its node, until a later one divides by it or takes its sign.
    """

    case: str
    ops: str = ""
    applies: Callable[[Evidence], bool] = lambda seen: True
    is_slight: bool = False


def is_random(node: NodeProto) -> bool:
    has_training_mode = node.op_type == "Dropout" and any(node.input[2:])
    return node.op_type in _RANDOM or has_training_mode


def is_quantised(node: NodeProto) -> bool:
    return any(word in node.op_type for word in _QUANTISED_WORDS)


def differences_of(node: NodeProto, *, slight: bool) -> list[Difference]:
    return [row for row in DIFFERENCES if row.is_slight == slight and node.op_type in row.ops.split()]


def _zeros_differ(seen: Evidence) -> bool:
    return seen.is_float and bool(((seen.actual == 0) != (seen.expected == 0)).any())


def _signs_differ(seen: Evidence) -> bool:
    return seen.is_float and bool((np.sign(seen.actual) != np.sign(seen.expected)).any())


def _signed_zeros_differ(seen: Evidence) -> bool:
    actual, expected = seen.actual, seen.expected
    return seen.is_float and bool(((actual == expected) & (np.signbit(actual) != np.signbit(expected))).any())


def _is_label_of_two(seen: Evidence) -> bool:
    names = ("classlabels_ints", "classlabels_int64s", "classlabels_strings")
    return not seen.is_float and any(len(seen.attribute(name)) == 2 for name in names)


def _pads_same(seen: Evidence) -> bool:
    return seen.attribute("auto_pad") in (b"SAME_UPPER", b"SAME_LOWER")


def _strides_past_kernel(seen: Evidence) -> bool:
    kernel = seen.attribute("kernel_shape") or (seen.inputs[1].shape[2:] if len(seen.inputs) > 1 else ())
    return any(stride > size for stride, size in zip(seen.attribute("strides"), kernel))


def _reads_empty(seen: Evidence) -> bool:
    return any(tensor.size == 0 for tensor in seen.inputs)


def _gives_nan(seen: Evidence) -> bool:
    return seen.is_float and bool(np.isnan(seen.actual).any())


DIFFERENCES = (
    Difference("`Bernoulli`", "Bernoulli"),
    Difference("random ops", " ".join(sorted(_RANDOM))),
    Difference("`RegexFullMatch`, `Tokenizer`", "RegexFullMatch Tokenizer"),
    Difference("`StringNormalizer`", "StringNormalizer"),
    Difference(
        "`StringSplit` with no delimiter", "StringSplit", lambda seen: not seen.attribute("delimiter")
    ),
    Difference(
        "SVM or tree classifier with two classes", "SVMClassifier TreeEnsembleClassifier", _is_label_of_two
    ),
    Difference(
        "classifiers with `SOFTMAX_ZERO`",
        _CLASSIFIERS,
        lambda seen: seen.attribute("post_transform") == b"SOFTMAX_ZERO" and not seen.is_float,
    ),
    Difference(
        "`TreeEnsemble`'s `post_transform` 1 and 2",
        "TreeEnsemble",
        lambda seen: seen.attribute("post_transform") in (1, 2),
    ),
    Difference(
        "trees' `base_values` for a target that no leaf reached",
        "TreeEnsembleClassifier TreeEnsembleRegressor",
        lambda seen: len(seen.attribute("base_values")) > 1,
    ),
    Difference(
        "`MatMulNBits` with `g_idx` and packed zero points",
        "MatMulNBits",
        lambda seen: any(seen.node.input[4:5]),
    ),
    Difference(
        "`MatMulNBits` with `accuracy_level=4`",
        "MatMulNBits",
        lambda seen: seen.attribute("accuracy_level") == 4,
    ),
    Difference(
        "`ArgMax`, `ArgMin`, `ReduceMax`, `ReduceMin` and max pools with a NaN",
        f"ArgMax ArgMin ReduceMax ReduceMin {_MAX_POOLS}",
        lambda seen: seen.reads(np.isnan),
    ),
    Difference("max pools of only -inf", _MAX_POOLS, lambda seen: seen.reads(np.isneginf)),
    Difference(
        "`Max`, `Min`, sums and means of signed zeros",
        "Max Min Mean Sum ReduceMax ReduceMin ReduceMean ReduceSum",
        _signed_zeros_differ,
        is_slight=True,
    ),
    Difference(
        "`Elu`, `Selu`, `Celu`, `Sigmoid`, `Swish`, `Mish` within 1e-7 of zero",
        "Elu Selu Celu Sigmoid Swish Mish",
        _zeros_differ,
        is_slight=True,
    ),
    Difference("a denormal result of `Softmax`", "Softmax", _zeros_differ, is_slight=True),
    Difference(
        "parts of a `DFT` or `STFT` that cancel, and so their phase",
        "DFT STFT",
        _signs_differ,
        is_slight=True,
    ),
    Difference(
        "`LayerNormalization` of a row whose sum overflows",
        "LayerNormalization",
        lambda seen: _gives_nan(seen) and seen.reads(lambda x: abs(x) > np.sqrt(np.finfo(x.dtype).max)),
    ),
    Difference(
        "linear `Resize` at the edge, beside an infinity or NaN",
        "Resize Upsample",
        lambda seen: seen.attribute("mode") == b"linear" and seen.reads(lambda x: ~np.isfinite(x)),
    ),
    Difference("integer `ReduceProd` that overflows", "ReduceProd", lambda seen: not seen.is_float),
    Difference("reflecting `Pad` wider than the axis"),
    Difference(
        "`SAME` padding with dilation",
        _WINDOWED,
        lambda seen: _pads_same(seen) and any(dilation > 1 for dilation in seen.attribute("dilations")),
    ),
    Difference(
        "`SAME` padding with a stride longer than the kernel",
        _WINDOWED,
        lambda seen: _pads_same(seen) and _strides_past_kernel(seen),
    ),
    Difference("`Reshape` of [0,3,4] to [0,-1]"),
    Difference("`Concat` of [2,0] and [2,2] on axis 0", "Concat", _reads_empty),
    Difference("8-bit products of depth 0", "MatMulInteger QLinearMatMul QGemm", _reads_empty),
    Difference("`NegativeLogLikelihoodLoss`, mean of no targets", "NegativeLogLikelihoodLoss", _gives_nan),
    Difference("`ArgMax`, `ArgMin`, `GlobalMaxPool` over an empty axis, with an empty result"),
)
