"""onnxruntime's fused projection and self-attention, for BERT- and GPT-2-like models."""

from __future__ import annotations

import numpy as np

from ...arrays import Tensor
from ...errors import Declined, require
from ...markers import lowers, op, shape_rule
from ...providers.native.calls.attention import heads_of
from ...providers.native.calls.byte_panels import BytePanels
from ...providers.native.calls.byte_products import Codes, multiply_bytes
from ...providers.native.calls.loops import dense
from ...providers.native.calls.products import Panels, batched_product
from ..attention import infer_attention
from ..attention_core import merge_heads, probabilities, shared_product, split_heads
from ..inference import dims
from ..integer_matmul import matmul_integer_to_float
from ..precision import narrow, widen
from ..shape_rules import same_dtypes
from .inputs import required, required_view
from .masked_attention import MaskedAttentionLowering, extend_cache, extend_cache_view, masked_scores

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View
    from ...providers.native.weights import Packed


class _ProjectedAttention:
    """Self-attention on queries, keys and values that lie side by side in one tensor."""

    def __init__(
        self,
        *,
        num_heads: int,
        do_rotary: int = 0,
        mask_filter_value: float = -10000.0,
        past_present_share_buffer: int = 0,
        qkv_hidden_sizes: tuple[int, ...] = (),
        rotary_embedding_dim: int = 0,
        scale: float = 0.0,
        unidirectional: int = 0,
        outputs: int = 1,
    ) -> None:
        if do_rotary:
            raise ValueError("do_rotary is not supported: only onnxruntime's GPU kernels define it")
        self.heads, self.sizes, self.shares_buffer = num_heads, qkv_hidden_sizes, past_present_share_buffer
        self.masking = scale, mask_filter_value, unidirectional
        self.outputs = outputs

    def attend(
        self,
        qkv: Tensor,
        mask: Tensor | None,
        past: Tensor | None,
        bias: Tensor | None = None,
        filled: Tensor | None = None,
    ) -> list[Tensor]:
        sizes = self.sizes if self.sizes else (qkv.shape[2] // 3,) * 3
        if sum(sizes) != qkv.shape[2]:
            raise ValueError(f"weights of {qkv.shape[2]} columns do not split into {sizes}")
        parts = np.split(qkv, (sizes[0], sizes[0] + sizes[1]), 2)
        query, key, value = (split_heads(part, self.heads) for part in parts)
        past_key, past_value = (None, None) if past is None else widen(past)
        filled = required(filled, "past_sequence_length") if self.shares_buffer else None
        present_key, key = extend_cache(past_key, key, filled)
        present_value, value = extend_cache(past_value, value, filled)
        scores = masked_scores(query, key, mask, bias, *self.masking, key.shape[2] - query.shape[2])
        y = merge_heads(shared_product(probabilities(scores), value))
        return [y, np.stack((present_key, present_value))] if self.outputs > 1 else [y]


def _check_projection(x: Ints, weights: Ints) -> None:
    if len(x) != 3 or x[2:] != weights[:-1]:
        raise Declined(f"weights {weights} do not fit input {x}")


@op("com.microsoft.Attention", since=1, shape=infer_attention)
class Attention(_ProjectedAttention):
    def __call__(
        self,
        x: Tensor,
        weights: Tensor,
        bias: Tensor | None = None,
        mask_index: Tensor | None = None,
        past: Tensor | None = None,
        attention_bias: Tensor | None = None,
        past_sequence_length: Tensor | None = None,
        /,
    ) -> tuple[Tensor, ...]:
        _check_projection(x.shape, weights.shape)
        batch, tokens, width = x.shape
        qkv = widen(x).reshape(batch * tokens, width) @ widen(weights)
        if bias is not None:
            qkv += bias
        qkv = qkv.reshape(batch, tokens, weights.shape[1])
        results = self.attend(qkv, mask_index, past, attention_bias, past_sequence_length)
        return tuple(narrow(result, x) for result in results)


@lowers(
    "com.microsoft.Attention-1",
    id="native/lowers/SelfAttention",
    takes="float32 float32 float32 int32 float32 float32 int32",
    reads=[6],
    needs=[
        "c/attention",
        "c/attention/few_queries",
        "c/gemm",
        "c/pack",
        "c/copy",
        "c/formula",
        "c/typed",
        "c/where",
        "c/accumulate",
    ],
)
class SelfAttentionLowering(MaskedAttentionLowering):
    def __init__(
        self,
        *,
        num_heads: int,
        do_rotary: int = 0,
        mask_filter_value: float = -10000.0,
        past_present_share_buffer: int = 0,
        qkv_hidden_sizes: tuple[int, ...] = (),
        rotary_embedding_dim: int = 0,
        scale: float = 0.0,
        unidirectional: int = 0,
        node: Node,
    ) -> None:
        require(not do_rotary, "do_rotary is not supported")
        super().__init__(num_heads, mask_filter_value, scale, unidirectional)
        self.packings = {1: BytePanels() if node.op.endswith("QAttention") else Panels()}
        self._sizes, self._shares_buffer = qkv_hidden_sizes, past_present_share_buffer
        self._keeps_cache = any(present.users for present in node.outputs[1:])

    def __call__(
        self,
        plan: Plan,
        x: View,
        w: Packed,
        bias: View | None = None,
        mask: View | None = None,
        past: View | None = None,
        attention_bias: View | None = None,
        filled: View | None = None,
        /,
    ) -> tuple[View, ...]:
        _check_projection(x.shape, w.shape)
        require(not bias or bias.shape == w.shape[1:], "the bias does not fit")
        projected = batched_product(plan, x, w.view, w.shape[1], bias and dense(plan, bias))
        return self._attend_projected(plan, projected, mask, past, attention_bias, filled)

    def _attend_projected(
        self,
        plan: Plan,
        projected: View,
        mask: View | None,
        past: View | None,
        attention_bias: View | None = None,
        filled: View | None = None,
    ) -> tuple[View, ...]:
        columns = projected.shape[2]
        sizes = self._sizes or (columns // 3,) * 3
        require(
            len(sizes) == 3 and min(sizes) > 0 and sum(sizes) == columns, "the weights do not split in three"
        )
        query, key, value = [
            heads_of(projected.sliced(2, sum(sizes[:part]), sizes[part]), self.heads) for part in range(3)
        ]
        caches = []
        if past or self._keeps_cache:
            require(sizes[1] == sizes[2], "keys and values of different widths cannot share a cache")
            both = key.strided((2, *key.shape), (sizes[1], *key.strides))
            present, used = extend_cache_view(
                plan, past, both, required_view(filled) if self._shares_buffer else None
            )
            key, value, caches = used.at(0), used.at(1), [present]
        return self.attend(
            plan, query, key, value, mask, attention_bias, key.shape[2] - query.shape[2]
        ), *caches


@shape_rule("shape/quantized_attention")
def infer_quantized_attention(node: Node) -> None:
    same_dtypes(node, 2)
    node.output.shape = (*dims(node)[:2], None)


@op("com.microsoft.QAttention", since=1, shape=infer_quantized_attention)
class QuantizedAttention(_ProjectedAttention):
    def __call__(
        self,
        x: Tensor,
        weight: Tensor,
        bias: Tensor,
        input_scale: Tensor,
        weight_scale: Tensor,
        mask_index: Tensor | None = None,
        input_zero_point: Tensor | None = None,
        weight_zero_point: Tensor | None = None,
        past: Tensor | None = None,
        /,
    ) -> tuple[Tensor, ...]:
        qkv = matmul_integer_to_float(
            x, weight, widen(input_scale), weight_scale, input_zero_point, weight_zero_point, bias
        )
        return tuple(narrow(result, bias) for result in self.attend(qkv, mask_index, past))


@lowers(
    "com.microsoft.QAttention-1", id="native/lowers/quantized_attention",
    takes="byte byte float32 float32 float32 int32 byte byte float32",
    needs=[
        "c/attention", "c/attention/few_queries", "c/byte_gemm", "c/byte_pack", "c/copy", "c/formula",
        "c/typed", "c/where", "c/accumulate",
    ],
)  # fmt: skip
class QuantizedAttentionLowering(SelfAttentionLowering):
    def __call__(  # type: ignore[override]
        self,
        plan: Plan,
        x: View,
        w: Packed,
        bias: View,
        x_scale: View,
        w_scale: View,
        mask: View | None = None,
        x_zero: View | None = None,
        w_zero: View | None = None,
        past: View | None = None,
        /,
    ) -> tuple[View, ...]:
        _check_projection(x.shape, w.shape)
        left, right = Codes(x, x_zero, x_scale), Codes(w.view, w_zero, w_scale)
        return self._attend_projected(plan, multiply_bytes(plan, left, right, w.shape[1], bias), mask, past)
