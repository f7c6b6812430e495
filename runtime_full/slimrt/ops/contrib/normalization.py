"""onnxruntime's layer norms, fused with the sum that comes before them."""

from __future__ import annotations

from math import prod

import numpy as np

from ...arrays import Tensor, numpy_dtype
from ...errors import require
from ...markers import lowers, op, shape_rule
from ...providers.native.calls.formulas import Formula
from ...providers.native.calls.loops import with_contiguous_rows
from ...providers.native.calls.normalization import normalize_rows
from ...providers.native.views import known
from ..inference import broadcast, dims, typed
from ..normalization import layer_normalization, rms_normalization
from ..precision import narrow, widen
from ..quantization import dequantize
from ..shape_rules import same_dtypes, same_shape
from .inputs import required

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


def _inverse_rms(x: Tensor, axis: int, epsilon: float) -> Tensor:
    axes = tuple(range(x.ndim)[axis:])
    return 1 / np.sqrt(np.square(widen(x)).sum(axes, keepdims=True) / prod(x.shape[axis:]) + epsilon)


@op("SimplifiedLayerNormalization", since=1, shape=same_shape)
def simplified_layer_normalization(
    x: Tensor,
    scale: Tensor,
    /,
    *,
    axis: int = -1,
    epsilon: float = 1e-5,
    stash_type: int = 1,
    outputs: int = 1,
) -> Tensor | tuple[Tensor, Tensor]:
    """RMSNormalization under the name that onnxruntime gave it, in the default domain, before ONNX had it."""
    y = rms_normalization(x, scale, axis=axis, epsilon=epsilon, stash_type=stash_type)
    return y if outputs == 1 else (y, _inverse_rms(x, axis, epsilon).astype(numpy_dtype(stash_type)))


def _residual(x: Tensor, skip: Tensor, bias: Tensor | None) -> Tensor:
    total = widen(x) + widen(skip)
    if bias is not None:
        total += widen(bias)
    return total


@shape_rule("shape/skip_layer_norm")
def infer_skip_layer_norm(node: Node) -> None:
    """The fourth output is the sum before it is normalised."""
    dtype = typed(node).dtype
    for output in node.outputs[::3]:
        output.dtype = dtype
    if all(value.dtype in ("float16", "float32") for value in node.inputs if value):
        for statistic in node.outputs[1:3]:
            statistic.dtype = "float32"
    biases = range(3 if "Simplified" in node.op else 4, len(node.inputs))
    for output in node.outputs[::3]:
        output.shape = broadcast(*[dims(node, index) for index in (0, 1, *biases)])


@op("com.microsoft.SkipLayerNormalization", since=1, shape=infer_skip_layer_norm)
def skip_layer_normalization(
    x: Tensor,
    skip: Tensor,
    gamma: Tensor,
    beta: Tensor | None = None,
    bias: Tensor | None = None,
    /,
    *,
    epsilon: float = 1e-12,
) -> tuple[Tensor, ...]:
    total = _residual(x, skip, bias)
    y, mean, inverse = layer_normalization(total, gamma, beta, epsilon=epsilon, outputs=3)
    return narrow(y, x), mean, inverse, narrow(total, x)


@op("com.microsoft.SkipSimplifiedLayerNormalization", since=1, shape=infer_skip_layer_norm)
def skip_simplified_layer_normalization(
    x: Tensor, skip: Tensor, gamma: Tensor, bias: Tensor | None = None, /, *, epsilon: float = 1e-12
) -> tuple[Tensor, ...]:
    total = _residual(x, skip, bias)
    inverse = _inverse_rms(total, -1, epsilon)
    y = total * inverse
    y *= widen(gamma)
    return narrow(y, x), np.zeros_like(inverse), inverse, narrow(total, x)


@lowers(
    "com.microsoft.SkipLayerNormalization-1", "com.microsoft.SkipSimplifiedLayerNormalization-1",
    id="native/lowers/SkipNormalization",
    needs=["c/normalize", "c/formula", "c/copy"],
)  # fmt: skip
class SkipNormalizationLowering:
    def __init__(self, *, epsilon: float = 1e-12, node: Node) -> None:
        require(not any(statistic.users for statistic in node.outputs[1:3]), "it keeps its statistics")
        self._centres = "Simplified" not in node.op
        self._epsilon = known("float32", [epsilon])
        has_bias = len(node.inputs) > 3 + self._centres
        self._add = Formula(lambda x, *others: sum(others, x), 2 + has_bias)

    def __call__(self, plan: Plan, x: View, skip: View, /, *weights: View | None) -> tuple[View, ...]:
        """`weights` are the scale, a shift unless it is simplified, and a bias that joins the sum."""
        count = 1 + self._centres
        scaling = [with_contiguous_rows(plan, view) for view in weights[:count] if view]
        require(all(view.shape == x.shape[-1:] for view in scaling), "the weights do not fit")
        total = self._add(plan, x, skip, *filter(None, weights[count:]))
        rows = with_contiguous_rows(plan, total)
        y = normalize_rows(plan, rows, *scaling, centres=self._centres, epsilon=self._epsilon)
        unread = known("float32", [])
        return y, unread, unread, total


def _look_up(table: Tensor, ids: Tensor) -> Tensor:
    if ids.min(initial=0) < 0:
        raise IndexError(f"id {ids.min()} is negative")
    return table.take(ids, 0)


def _positions(input_ids: Tensor) -> Tensor:
    return np.arange(input_ids.shape[1])


def _mask_index(input_ids: Tensor, mask: Tensor | None) -> Tensor:
    """The length of each sequence, which is the form of mask that Attention takes."""
    return np.zeros(len(input_ids), np.int32) if mask is None else (mask == 1).sum(1, np.int32)


@shape_rule("shape/embed_layer_norm")
def infer_embed_layer_norm(node: Node) -> None:
    same_dtypes(node, 8 if "QEmbed" in node.op else 2)  # the table of words, or its scale
    for lengths in node.outputs[1:2]:
        lengths.dtype, lengths.shape = "int32", (None,)
    node.output.shape = (*dims(node), *dims(node, 2)[1:])


@op("com.microsoft.EmbedLayerNormalization", since=1, shape=infer_embed_layer_norm)
def embed_layer_normalization(
    input_ids: Tensor,
    segment_ids: Tensor | None = None,
    word_embedding: Tensor | None = None,
    position_embedding: Tensor | None = None,
    segment_embedding: Tensor | None = None,
    gamma: Tensor | None = None,
    beta: Tensor | None = None,
    mask: Tensor | None = None,
    position_ids: Tensor | None = None,
    /,
    *,
    epsilon: float = 1e-12,
    mask_index_type: int = 1,
) -> tuple[Tensor, ...]:
    """`mask_index_type` only says whether the second output is in use."""
    words = _look_up(required(word_embedding, "word_embedding"), input_ids)
    positions = _positions(input_ids) if position_ids is None else position_ids
    places = _look_up(required(position_embedding, "position_embedding"), positions)
    segments = None
    if segment_ids is not None:
        segments = _look_up(required(segment_embedding, "segment_embedding"), segment_ids)
    y, _, _, total = skip_layer_normalization(
        words, places, required(gamma, "gamma"), beta, segments, epsilon=epsilon
    )
    return y, _mask_index(input_ids, mask), total


@op("com.microsoft.QEmbedLayerNormalization", since=1, shape=infer_embed_layer_norm)
def quantized_embed_layer_normalization(
    input_ids: Tensor, segment_ids: Tensor | None = None, /, *rest: Tensor | None, epsilon: float = 1e-12
) -> tuple[Tensor, Tensor]:
    """`rest` is three tables, gamma and beta; then the mask; then those five's scales and zero points."""
    tables, mask, scales, zero_points = rest[:5], rest[5], rest[6:11], rest[11:]

    def real(index: int, ids: Tensor | None = None) -> Tensor:
        codes = required(tables[index], f"at position {index + 2}")
        scale = required(scales[index], f"at position {index + 8}")
        return dequantize(codes if ids is None else _look_up(codes, ids), scale, zero_points[index])

    segments = None if segment_ids is None else real(2, segment_ids)
    words, places = real(0, input_ids), real(1, _positions(input_ids))
    y = skip_layer_normalization(words, places, real(3), real(4), segments, epsilon=epsilon)[0]
    return y, _mask_index(input_ids, mask)
