"""onnxruntime's attention on queries, keys and values that are already projected."""

from __future__ import annotations

from ...arrays import Tensor
from ...errors import require
from ...markers import lowers, op, shape_rule
from ...providers.native.calls.attention import heads_of
from ...providers.native.calls.loops import reshape
from ..attention_core import merge_heads, probabilities, shared_product, split_heads
from ..inference import dims
from ..precision import narrow
from ..shape_rules import same_dtypes
from .inputs import required, required_view
from .masked_attention import MaskedAttentionLowering, extend_cache, extend_cache_view, masked_scores

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


def _unpack_heads(
    query: Tensor, key: Tensor | None, value: Tensor | None, bias: Tensor | None, heads: int
) -> list[Tensor]:
    """Queries, keys and values from any of MultiHeadAttention's layouts, each with its part of the bias."""
    if query.ndim == 5:
        parts = list(query.transpose(3, 0, 2, 1, 4))
    elif (key := required(key, "key")).ndim == 5:
        parts = [split_heads(query, heads), *key.transpose(3, 0, 2, 1, 4)]
    else:
        parts = [split_heads(part, heads) for part in (query, key, required(value, "value"))]
    if bias is not None:
        # Keys and values that come already split are a cache, which has had its bias.
        biased = 1 if key is not None and key.ndim == 4 else 3
        start = 0
        for index, part in enumerate(parts[:biased]):
            end = start + heads * part.shape[3]
            parts[index], start = part + bias[start:end].reshape(heads, 1, -1), end
    return parts


@shape_rule("shape/multi_head_attention")
def infer_multi_head_attention(node: Node) -> None:
    same_dtypes(node)
    node.output.shape = (*dims(node)[:2], None)


@op("com.microsoft.MultiHeadAttention", since=1, shape=infer_multi_head_attention)
def multi_head_attention(
    query: Tensor,
    key: Tensor | None = None,
    value: Tensor | None = None,
    bias: Tensor | None = None,
    key_padding_mask: Tensor | None = None,
    attention_bias: Tensor | None = None,
    past_key: Tensor | None = None,
    past_value: Tensor | None = None,
    past_sequence_length: Tensor | None = None,
    cache_indirection: Tensor | None = None,
    /,
    *,
    num_heads: int,
    mask_filter_value: float = -10000.0,
    scale: float = 0.0,
    unidirectional: int = 0,
    outputs: int = 1,
) -> tuple[Tensor | None, ...]:
    if cache_indirection is not None and cache_indirection.shape[1] > 1:
        raise ValueError("cache_indirection is not supported for more than one beam")
    query, key, value = _unpack_heads(query, key, value, bias, num_heads)
    new = key.shape[2]
    present_key, key = extend_cache(past_key, key, past_sequence_length)
    present_value, value = extend_cache(past_value, value, past_sequence_length)
    masking = scale, mask_filter_value, unidirectional, key.shape[2] - new
    scores = masked_scores(query, key, key_padding_mask, attention_bias, *masking)
    qk = scores.astype(query.dtype) if outputs > 3 else None
    y = merge_heads(shared_product(probabilities(scores), value))
    return narrow(y, query), present_key, present_value, qk


@lowers(
    "com.microsoft.MultiHeadAttention-1",
    id="native/lowers/MultiHeadAttention",
    takes="float32 float32 float32 float32 int32 float32 float32 float32 int32",
    reads=[8],
    needs=[
        "c/attention",
        "c/attention/few_queries",
        "c/copy",
        "c/formula",
        "c/typed",
        "c/where",
        "c/accumulate",
    ],
)
class MultiHeadAttentionLowering(MaskedAttentionLowering):
    def __init__(
        self,
        *,
        num_heads: int,
        mask_filter_value: float = -10000.0,
        scale: float = 0.0,
        unidirectional: int = 0,
        node: Node,
    ) -> None:
        require(not any(scores.users for scores in node.outputs[3:]), "it keeps its scores")
        super().__init__(num_heads, mask_filter_value, scale, unidirectional)

    def __call__(
        self,
        plan: Plan,
        query: View,
        key: View | None = None,
        value: View | None = None,
        bias: View | None = None,
        mask: View | None = None,
        attention_bias: View | None = None,
        past_key: View | None = None,
        past_value: View | None = None,
        filled: View | None = None,
        cache_indirection: View | None = None,
        /,
    ) -> tuple[View, ...]:
        require(not cache_indirection or cache_indirection.shape[1:2] == (1,), "it has more than one beam")
        query, key, value = self._unpack_heads(plan, query, key, value, bias)
        new = key.shape[2]
        present_key, key = extend_cache_view(plan, past_key, key, filled)
        present_value, value = extend_cache_view(plan, past_value, value, filled)
        return (
            self.attend(plan, query, key, value, mask, attention_bias, key.shape[2] - new),
            present_key,
            present_value,
        )

    def _unpack_heads(
        self, plan: Plan, query: View, key: View | None, value: View | None, bias: View | None
    ) -> list[View]:
        parts = []
        for given in (
            [query]
            if query.rank == 5
            else [query, key]
            if required_view(key).rank == 5
            else [query, key, value]
        ):
            view = required_view(given)
            if view.rank == 5:
                parts += [view.permuted([3, 0, 2, 1, 4]).at(part) for part in range(min(view.shape[3], 4))]
            else:
                parts.append(heads_of(view, self.heads))
        require(len(parts) == 3, "its inputs do not make queries, keys and values")
        if bias:
            start = 0
            for index, part in enumerate(parts[: 1 if key and key.rank == 4 else 3]):
                _, heads, _, width = part.shape
                require(bias.rank == 1 and start + heads * width <= bias.size, "the bias is too short")
                parts[index] = self.add(
                    plan, part, reshape(plan, bias.sliced(0, start, heads * width), (heads, 1, width))
                )
                start += heads * width
        return parts
