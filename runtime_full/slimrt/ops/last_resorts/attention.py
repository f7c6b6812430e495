"""Attention that gives its scores, and the layers that carry a state from token to token."""

from __future__ import annotations

from math import inf

from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.attention import default_scale, heads_of, joined_heads
from ...providers.native.calls.formulas import Term
from ...providers.native.calls.loops import concat, copy, pad, reshape
from ...providers.native.calls.reductions import progression
from ...providers.native.calls.typed import cast, compute, where
from ...providers.native.views import filled
from ..arithmetic import FLOAT_MAX
from .generic import combine, compare, float_formula, on_axis, on_floats, scalar_like, total, with_axis
from .products import matrix_product

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...providers.native.plan import Plan
    from ...providers.native.views import View

_FLOAT64 = 11  # ONNX's code


def _shared_product(plan: Plan, x: View, shared: View) -> View:
    """Adjacent heads of `x` share a head of `shared`. Stacking their rows saves repeating it."""
    (batch, heads, tokens, width), groups = x.shape, shared.shape[1]
    require(groups and not heads % groups, "the query heads cannot share the key and value heads")
    rows = reshape(plan, x, (batch, groups, heads // groups * tokens, width))
    return reshape(plan, matrix_product(plan, rows, shared), (batch, heads, tokens, shared.shape[3]))


def _hidden_unless(plan: Plan, is_seen: View, scores: View) -> View:
    return where(plan, is_seen.broadcast(scores.shape), scores, scalar_like(scores, -inf))


def _masked(plan: Plan, scores: View, mask: View) -> View:
    """A mask may stop short of the last key, which hides the rest."""
    count = mask.shape[-1] if mask.rank else scores.shape[3]
    require(count <= scores.shape[3], "the mask is longer than the keys")
    covered = scores.sliced(3, 0, count)
    if mask.dtype == "bool":
        covered = _hidden_unless(plan, mask, covered)
    else:
        covered = on_floats(plan, lambda x, mask: x + mask, covered, mask.broadcast(covered.shape))
    return pad(plan, covered, [0] * 4, scores.shape, scalar_like(scores, -inf))


def _probabilities(plan: Plan, scores: View) -> View:
    """Softmax over the keys. A query that sees no key gets zeros."""
    lowest, peak = -FLOAT_MAX[scores.dtype], total(plan, scores, [3], "Max")
    weights = on_floats(
        plan, lambda x, peak: Term("exp", x - Term("clip", peak, p=lowest, q=inf)), scores, peak
    )
    return on_floats(
        plan, lambda x, sums: x / Term("clip", sums, p=1, q=inf), weights, total(plan, weights, [3])
    )


@last_resort(
    "Attention-23", id="native/last_resort/attention",
    takes="plain",
    needs=["c/gemm", "c/pack", "c/reduce", "c/where", "c/accumulate", "c/formula/exp", "c/formula/tanh",
           "c/wide_product", "c/doubles", "c/accumulate_doubles"],
)  # fmt: skip
def lower_attention_with_scores(
    plan: Plan,
    q: View,
    k: View,
    v: View,
    mask: View | None = None,
    past_key: View | None = None,
    past_value: View | None = None,
    lengths: View | None = None,
    /,
    *,
    is_causal: int = 0,
    kv_num_heads: int = 0,
    left_window_size: int = -1,
    q_num_heads: int = 0,
    qk_matmul_output_mode: int = 0,
    right_window_size: int = -1,
    scale: float | None = None,
    softcap: float = 0.0,
    softmax_precision: int = 0,
) -> tuple[View, ...]:
    require((past_key is None) == (past_value is None), "only one of its caches is given")
    require(0 <= qk_matmul_output_mode <= 3, "its qk_matmul_output_mode is unknown")
    queries, keys, values = heads_of(q, q_num_heads), heads_of(k, kv_num_heads), heads_of(v, kv_num_heads)
    if past_key and past_value:
        keys, values = concat(plan, [past_key, keys], 2), concat(plan, [past_value, values], 2)
    factor = default_scale(queries) if scale is None else scale
    raw = _shared_product(plan, on_floats(plan, lambda x: x * factor, queries), keys.permuted([0, 1, 3, 2]))
    capped = on_floats(plan, lambda x: Term("tanh", x / softcap) * softcap, raw) if softcap > 0 else raw

    scores, places = _masked(plan, capped, mask) if mask else capped, progression(plan, 0, keys.shape[2])
    own = on_axis(progression(plan, past_key.shape[2] if past_key else 0, queries.shape[2]), 2, 4)
    if lengths:
        lengths = reshape(plan, lengths, (lengths.size, 1, 1, 1))
        scores = _hidden_unless(plan, compare(plan, "Less", places, lengths), scores)
        if not past_key:
            own = compute(plan, "Add", own, combine(plan, "Sub", lengths, queries.shape[2]))
    for reach, sides in (
        (left_window_size, (own, places)),
        (0 if is_causal else right_window_size, (places, own)),
    ):
        if reach >= 0:
            distances = compute(plan, "Sub", *sides)
            scores = _hidden_unless(
                plan, compare(plan, "LessOrEqual", distances, scalar_like(own, reach)), scores
            )

    wide = cast(plan, scores, "float64") if softmax_precision == _FLOAT64 else scores
    weights = cast(plan, _probabilities(plan, wide), q.dtype)
    y = cast(plan, _shared_product(plan, cast(plan, weights, v.dtype), values), q.dtype)
    kept = (raw, capped, scores, weights)[qk_matmul_output_mode]
    return y if q.rank == 4 else joined_heads(plan, y), keys, values, kept


def _repeated(plan: Plan, x: View, times: int) -> View:
    """With each head that many times in a row."""
    batch, heads, *rest = x.shape
    return reshape(
        plan, with_axis(x, 2).broadcast((batch, heads, times, *rest)), (batch, heads * times, *rest)
    )


@last_resort(
    "LinearAttention-27",
    id="native/last_resort/linear_attention",
    needs=["c/gemm", "c/pack", "c/formula/exp"],
)
def lower_linear_attention(
    plan: Plan,
    query: View,
    key: View,
    value: View,
    past_state: View | None = None,
    decay: View | None = None,
    beta: View | None = None,
    /,
    *,
    kv_num_heads: int,
    q_num_heads: int,
    chunk_size: int = 64,
    scale: float = 0.0,
    update_rule: str = "gated_delta",
    v_num_heads: int = 0,
    outputs: int,
) -> tuple[View, ...]:
    """The plan holds a few calls for each token."""
    rule = ("linear", "gated", "delta", "gated_delta")[bool(decay) + 2 * bool(beta)]
    require(update_rule == rule, "its update_rule does not fit the inputs decay and beta")
    q, k = heads_of(query, q_num_heads), heads_of(key, kv_num_heads)
    if v_num_heads:
        require(
            q_num_heads == kv_num_heads > 0 == v_num_heads % kv_num_heads, "its counts of heads do not fit"
        )
        q, k = [_repeated(plan, x, v_num_heads // kv_num_heads) for x in (q, k)]
    batch, heads, tokens, width = k.shape
    v = heads_of(value, heads)
    kept = decay and on_floats(plan, lambda x: Term("exp", x), heads_of(decay, heads))
    rates = beta and heads_of(beta, beta.shape[-1] if beta.rank else 0)
    require(
        all(x.shape[::2] == (batch, tokens) for x in (q, v, kept, rates) if x), "the inputs' lengths differ"
    )

    shape = batch, heads, width, v.shape[3]
    state = past_state.broadcast(shape) if past_state else filled("float32", 0, shape)
    y = plan.new("float32", (*q.shape[:3], v.shape[3]))
    states = plan.new("float32", (batch, tokens if outputs > 2 else 0, *shape[1:]))
    fade = float_formula("float32", lambda state, kept: state * kept, 2)
    correct = float_formula("float32", lambda rate, v, recalled: rate * (v - recalled), 3)
    learn = float_formula("float32", lambda state, k, v: state + k * v, 3)
    for token in range(tokens):
        row, news = k.sliced(2, token, 1), v.sliced(2, token, 1)
        if kept:
            state = fade(plan, state, kept.sliced(2, token, 1).permuted([0, 1, 3, 2]))
        if rates:
            news = correct(plan, rates.sliced(2, token, 1), news, matrix_product(plan, row, state))
        state = learn(plan, state, row.permuted([0, 1, 3, 2]), news)
        copy(plan, y.sliced(2, token, 1), _shared_product(plan, q.sliced(2, token, 1), state))
        if outputs > 2:
            copy(plan, states.sliced(1, token, 1), with_axis(state, 1))
    factor = scale or default_scale(q)
    return joined_heads(plan, on_floats(plan, lambda y: y * factor, y)), state, states


@last_resort("CausalConvWithState-27", id="native/last_resort/causal_conv", needs=["c/formula/swish"])
def lower_causal_conv(
    plan: Plan,
    x: View,
    weight: View,
    bias: View | None = None,
    past_state: View | None = None,
    /,
    *,
    activation: str = "none",
    dilation: int = 1,
) -> tuple[View, View]:
    require(activation in ("none", "silu", "swish"), "its activation is unknown")
    require(x.rank == weight.rank == 3 and weight.shape[:2] == (x.shape[1], 1), "the weights do not fit")
    (batch, channels, length), taps = x.shape, weight.shape[2]
    history = batch, channels, (taps - 1) * dilation
    require(taps > 0 < dilation and (not past_state or past_state.shape == history), "the state does not fit")
    samples = concat(plan, [past_state or filled("float32", 0, history), x], 2)
    y = with_axis(bias.broadcast((channels,)), 1) if bias else scalar_like(x, 0)
    for tap in range(taps):
        operands = y, samples.sliced(2, tap * dilation, length), weight.sliced(2, tap, 1).permuted([0, 2])
        y = on_floats(plan, lambda y, x, weight: y + x * weight, *operands)
    if activation != "none":
        y = on_floats(plan, lambda y: Term("swish", y, p=1), y)
    return y, samples.sliced(2, length, history[2])
