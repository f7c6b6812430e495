import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slimrt.errors import Fail, InvalidArgument
from slimrt.ops.attention import attention
from slimrt.ops.contrib.group_query_attention import GroupQueryAttention
from slimrt.ops.contrib.multi_head_attention import multi_head_attention
from slimrt.ops.experts import grouped_matmul
from slimrt.ops.linear_attention import causal_conv_with_state, linear_attention
from slimrt.ops.normalization import rms_normalization
from slimrt.ops.rotary import rotary_embedding
from slimrt.providers.native.calls.attention import attention as attend_natively
from slimrt.providers.native.library import default_library
from slimrt.providers.native.plan import Plan
from slimrt.providers.native.views import filled
from tests.runtime.ops.test_rules_of_other_domains import inferred_outputs
from tests.support.models import parse, single_op
from tests.support.native import (
    assert_op_runs_natively,
    assert_runs_natively,
    briefly,
    native_session,
    needs_native,
)
from tests.support.networks import noise
from tests.support.oracle import assert_matches_onnxruntime, assert_same
from tests.support.samples import Samples, assert_matches_reference, case, contrib

s = Samples()
# A batch of 2, with 3 new tokens and 2 heads of 4 features.
X, W, BIAS = s.reals(2, 3, 8), s.reals(8, 24) / 2, s.reals(24)
QKV = s.reals(2, 3, 8), s.reals(2, 3, 8), s.reals(2, 3, 8)
PAST = s.reals(2, 2, 2, 4, 4)
COS, SIN = s.reals(12, 8), s.reals(12, 8)


def masks(keys):
    """None, lengths, a mask for each entry, one that hides all of an entry, and one for each query."""
    whole = np.int32([[1] * keys, [0] * keys])
    return [
        None,
        np.int32([keys, 2]),
        s.integers(0, 2, 2, keys) | np.eye(2, keys, dtype=np.int32),
        whole,
        s.integers(0, 2, 2, 3, keys) | np.eye(3, keys, dtype=np.int32),
    ]


def group_query(tokens, lengths, cache, *more, packed=False, outputs=3, **attributes):
    """4 query heads on 2 shared ones, of 16 features. `lengths` count the new tokens too."""
    batch = len(lengths)
    qkv = (
        [s.reals(batch, tokens, 128), None, None]
        if packed
        else [s.reals(batch, tokens, n) for n in (64, 32, 32)]
    )
    past = [None, None] if cache is None else s.reals(2, batch, 2, cache, 16)
    counts = np.int32(lengths) - 1, np.int32(max(lengths))
    return contrib(
        "GroupQueryAttention",
        *qkv,
        *past,
        *counts,
        *more,
        num_heads=4,
        kv_num_heads=2,
        outputs=outputs,
        **attributes,
    )


STANDARD = [
    case("Attention", *QKV, opset=23, q_num_heads=2, kv_num_heads=2, is_causal=1, scale=0.3),
    case("Attention", s.reals(2, 4, 3, 4), *PAST, s.reals(3, 4) > -1, opset=23, softcap=1.5),
    *(
        case(
            "Attention",
            *s.reals(3, 2, 2, 3, 4),
            s.reals(2, 1, 3, 7),
            *PAST,
            opset=23,
            outputs=4,
            qk_matmul_output_mode=mode,
        )
        for mode in range(4)
    ),
    case("Attention", s.reals(2, 2, 1, 4), *PAST, None, None, None, np.int64([4, 2]), opset=24),
    case(
        "RotaryEmbedding", s.reals(2, 2, 3, 16), COS, SIN, s.integers(0, 12, 2, 3, dtype=np.int64), opset=23
    ),
    case(
        "RotaryEmbedding",
        X,
        *s.reals(2, 2, 3, 1),
        opset=23,
        num_heads=2,
        rotary_embedding_dim=2,
        interleaved=1,
    ),
]
BERT_AND_GPT = [
    *(contrib("Attention", X, W, BIAS, mask, num_heads=2) for mask in [*masks(3), np.int32([3, 2, 1, 0])]),
    *(
        contrib("Attention", X, W, BIAS, mask, PAST, num_heads=2, unidirectional=1, outputs=2)
        for mask in masks(7)
    ),
    contrib("Attention", X, W, BIAS, num_heads=2, qkv_hidden_sizes=[6, 6, 12], scale=0.2),
    contrib(
        "Attention", X, W, BIAS, masks(3)[2], None, s.reals(1, 2, 3, 3), num_heads=2, mask_filter_value=-2.0
    ),
    contrib(
        "QAttention", s.codes(2, 3, 8), s.weights(8, 24), BIAS, np.float32(0.007), s.scales(), num_heads=2
    ),
    contrib(
        "QAttention",
        s.codes(2, 3, 8),
        s.weights(8, 24),
        BIAS,
        np.float32(0.007),
        s.scales(24),
        masks(7)[2],
        s.codes(),
        s.weights(24),
        PAST,
        num_heads=2,
        unidirectional=1,
        outputs=2,
    ),
    *(contrib("MultiHeadAttention", *QKV, BIAS, mask, num_heads=2) for mask in masks(3)),
    contrib(
        "MultiHeadAttention", X, s.reals(2, 5, 8), s.reals(2, 5, 12), s.reals(28), num_heads=2, scale=0.2
    ),
    contrib("MultiHeadAttention", X, *PAST, BIAS, num_heads=2),
    contrib(
        "MultiHeadAttention", *QKV, None, None, s.reals(2, 1, 3, 3), num_heads=2, unidirectional=1, outputs=3
    ),
    contrib(
        "MultiHeadAttention", *QKV, BIAS, masks(7)[2], None, *PAST, num_heads=2, unidirectional=1, outputs=3
    ),
    contrib(
        "MultiHeadAttention", *QKV, None, masks(7)[2], s.reals(2, 2, 3, 7), *PAST, num_heads=2, outputs=3
    ),
]
LLAMA = [
    *(
        group_query(tokens, lengths, cache, *more, **attributes)
        # Prompts with no cache, an empty one and a buffer; steps; and a prompt's second part.
        for tokens, lengths, cache in [
            (5, [5, 5], None),
            (5, [5, 3], 0),
            (5, [5], 9),
            (1, [7, 7], 6),
            (1, [4, 7], 9),
            (3, [7], 4),
        ]
        for more, attributes in [
            ((), {}),
            ((), {"packed": True, "scale": 0.1, "softcap": 0.8}),
            ((), {"local_window_size": 3, "smooth_softmax": 1}),
            ((COS, SIN), {"do_rotary": 1, "packed": True}),
            ((COS, SIN), {"do_rotary": 1, "rotary_interleaved": 1}),
            ((None, None, None, s.reals(1, 4, tokens, max(lengths)), s.reals(4)), {}),
        ]
        # What a padding token attends to within a window is unspecified.
        if tokens <= min(lengths) or "local_window_size" not in attributes
    ),
    group_query(1, [7, 7], 6, COS, SIN, np.int64([[2], [9]]), do_rotary=1),
    group_query(3, [3], 0, COS, SIN, np.int64([[2, 3, 4]]), do_rotary=1),
    group_query(4, [4], None, causal=0),
    *(group_query(3, [7], 4, qk_output=stage, softcap=0.8, outputs=4) for stage in (1, 2)),
    contrib("RotaryEmbedding", s.reals(2, 3, 32), np.int64([4]), COS, SIN),
    contrib(
        "RotaryEmbedding",
        s.reals(2, 2, 3, 16),
        s.integers(0, 12, 2, 3, dtype=np.int64),
        COS,
        SIN,
        interleaved=1,
    ),
    contrib(
        "RotaryEmbedding", s.reals(2, 3, 48), np.int64([0]), COS, SIN, num_heads=2, rotary_embedding_dim=16
    ),
]
# onnxruntime does not have these yet.
NEWEST = [
    case("Attention", *s.reals(3, 1, 2, 6, 4), opset=25, left_window_size=2, right_window_size=1),
    case("ai.onnx.preview.FlexAttention", s.reals(2, 4, 3, 4), *PAST, scale=0.3),
    case(
        "LinearAttention",
        s.reals(2, 3, 16),
        *QKV[1:],
        opset=27,
        q_num_heads=4,
        kv_num_heads=2,
        update_rule="linear",
        outputs=2,
    ),
    case(
        "LinearAttention",
        *QKV[:2],
        s.reals(2, 3, 12),
        s.reals(2, 4, 4, 3),
        -s.scales(2, 3, 16),
        s.scales(2, 3, 1),
        opset=29,
        q_num_heads=2,
        kv_num_heads=2,
        v_num_heads=4,
        outputs=3,
    ),
    case("CausalConvWithState", X, s.reals(3, 1, 4), opset=27, outputs=2),
    case(
        "CausalConvWithState",
        X,
        s.reals(3, 1, 4),
        s.reals(3),
        s.reals(2, 3, 9),
        opset=29,
        dilation=3,
        activation="silu",
        outputs=2,
    ),
    case(
        "GroupedMatMul",
        s.reals(5, 4),
        s.reals(3, 6, 4),
        s.integers(0, 3, 5, 2),
        s.reals(3, 6),
        opset=29,
        transB=1,
    ),
]


@pytest.mark.parametrize(("model", "feed"), STANDARD + BERT_AND_GPT + LLAMA)
def test_matches_onnxruntime(model, feed):
    assert_matches_onnxruntime(model, feed)


@pytest.mark.parametrize(("model", "feed"), NEWEST)
def test_matches_onnxs_reference(model, feed):
    assert_matches_reference(model, feed)


def test_packed_layouts_are_the_same_attention():
    """onnxruntime has these on GPUs only."""
    heads = np.stack([x.reshape(2, 3, 2, 4) for x in QKV], 3)
    expected = multi_head_attention(*QKV, BIAS, num_heads=2)[0]
    assert_same(multi_head_attention(heads, None, None, BIAS, num_heads=2)[0], expected)
    assert_same(multi_head_attention(QKV[0], heads[..., 1:, :], None, BIAS, num_heads=2)[0], expected)


def test_a_shared_buffer_is_the_same_cache():
    buffers = np.concatenate((PAST, s.reals(2, 2, 2, 5, 4)), 3)
    y, key, *_ = multi_head_attention(
        *QKV, None, None, None, *buffers, np.int32(4), num_heads=2, unidirectional=1
    )
    expected = multi_head_attention(*QKV, None, None, None, *PAST, num_heads=2, unidirectional=1)
    assert_same([y, key[:, :, :7]], expected[:2])


def test_queries_and_keys_are_normalised_by_head():
    """onnxruntime has this on GPUs only."""
    attend, weights = GroupQueryAttention(num_heads=2, kv_num_heads=2), s.reals(2, 4)
    rest = QKV[2], None, None, np.int32([2, 2]), np.int32(3)
    normalised = [
        rms_normalization(x.reshape(2, 3, 2, 4), w, epsilon=1e-6).reshape(x.shape)
        for x, w in zip(QKV, weights)
    ]
    assert_same(attend(*QKV[:2], *rest, *[None] * 7, *weights)[0], attend(*normalised, *rest)[0])


def test_a_query_that_sees_no_key_gets_zeros():
    assert not attention(PAST[0], *PAST, np.zeros((4, 4), bool))[0].any()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: attention(*QKV), "unstated number of heads"),
        (lambda: attention(s.reals(2, 3, 3, 4), *PAST), "cannot share"),
        (lambda: attention(PAST[0], *PAST, None, PAST[0]), "together"),
        (lambda: rotary_embedding(s.reals(1, 1, 1, 16), COS, SIN, np.int64([[-1]])), "outside"),
        (lambda: linear_attention(*QKV, q_num_heads=2, kv_num_heads=2), "update_rule"),
        (lambda: causal_conv_with_state(X, s.reals(3, 1, 4), None, s.reals(2, 3, 2)), "does not fit"),
        (lambda: grouped_matmul(s.reals(1, 4), s.reals(3, 4, 2), np.int32([[-1]])), "group -1"),
        (
            lambda: GroupQueryAttention(num_heads=2, kv_num_heads=2, k_quant_type="PER_TENSOR"),
            "not supported",
        ),
        (
            lambda: GroupQueryAttention(num_heads=2, kv_num_heads=2)(
                *QKV, *PAST, np.int32([8, 8]), np.int32(9)
            ),
            "cache holds 4",
        ),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises((ValueError, IndexError), match=cause):
        call()


sizes = st.one_of(st.integers(1, 20), st.sampled_from([24, 33, 64, 100, 401]))


@needs_native
@briefly
@given(
    st.integers(1, 3), sizes, sizes, st.sampled_from([4, 15, 32]), st.sampled_from(["keys", "pairs", "rows"])
)
def test_native_attention_from_primitive_ops(batch, rows, length, depth, masked):
    text = f"""net (float[b, r, 2, {depth}] q, float[b, n, 2, {depth}] k, float[b, n, 2, {depth}] v,
                    float[b, 1, down, across] mask) => (y) {{
        scale = Constant<value_float=0.25>()
        queries = Transpose<perm=[0,2,1,3]>(q)
        keys = Transpose<perm=[0,2,3,1]>(k)
        values = Transpose<perm=[0,2,1,3]>(v)
        scores = MatMul(queries, keys)
        scaled = Mul(scores, scale)
        logits = Add(scaled, mask)
        weights = Softmax<axis=-1>(logits)
        heads = MatMul(weights, values)
        y = Transpose<perm=[0,2,1,3]>(heads)
    }}"""
    mask = {"keys": (1, length), "pairs": (rows, length), "rows": (rows, 1)}[masked]
    feed = {"q": noise(batch, rows, 2, depth), "mask": noise(batch, 1, *mask)}
    feed |= {name: noise(batch, length, 2, depth, seed=seed) for seed, name in enumerate("kv", 1)}
    assert_runs_natively(parse(text), feed)


@needs_native
@pytest.mark.parametrize("mask", [None, np.int32([5, 2]), np.int32([[1, 0, 1, 1, 0], [0, 1, 1, 1, 1]])])
@pytest.mark.parametrize("scale", [0.0, 0.2])
def test_native_self_attention(mask, scale):
    inputs = [noise(2, 5, 10), noise(10, 36) / 3, noise(36), mask]
    assert_op_runs_natively("com.microsoft.Attention", inputs, opset=1, num_heads=3, scale=scale)


def keeps_scores(model):
    return len(model.graph.output) > 3


@needs_native
@pytest.mark.parametrize(
    ("model", "feed"),
    [row for row in [*STANDARD, *BERT_AND_GPT, *LLAMA, NEWEST[0]] if not keeps_scores(row.values[0])]
    + [
        case(
            "Attention", *s.reals(3, 2, 2, 3, 4), s.reals(2, 1, 3, 5), *PAST, opset=23, outputs=3, is_causal=1
        ),
        case(
            "Attention", s.reals(2, 2, 3, 4), *PAST, None, None, None, np.int64([4, 1]), opset=24, is_causal=1
        ),
        contrib("Attention", X, W, BIAS, s.integers(0, 2, 2, 1, 9, 9), PAST, num_heads=2),
        contrib(
            "Attention",
            X,
            W,
            BIAS,
            None,
            PAST,
            None,
            np.int32(1),
            num_heads=2,
            past_present_share_buffer=1,
            outputs=2,
        ),
        contrib("MultiHeadAttention", s.reals(2, 3, 2, 3, 4), None, None, BIAS, num_heads=2),
        contrib("MultiHeadAttention", X, s.reals(2, 5, 2, 2, 4), None, BIAS, num_heads=2),
        contrib("MultiHeadAttention", *QKV, None, None, None, *PAST, np.int32(1), num_heads=2, outputs=3),
        group_query(3, [7], 4, *[None] * 7, *s.reals(2, 16)),
        contrib(
            "RotaryEmbedding",
            s.reals(2, 3, 90),
            np.int64([1]),
            *s.reals(2, 4, 21),
            num_heads=2,
            rotary_embedding_dim=40,
        ),
        case("slimrt.Rotary", s.reals(1, 3, 5, 42), s.reals(2, 1, 5, 42), s.reals(5, 1)),
    ],
)
def test_native_ops(model, feed):
    assert_runs_natively(model, feed, level=0)


def sparse_mask(rows, keys, hidden):
    """Causal, so that some blocks of keys are clear and others hidden; and padded on the left."""
    mask = np.triu(np.full((rows, keys), hidden, np.float32), keys - rows + 1)
    mask[rows // 2 :, : keys // 2] = hidden
    return mask


@needs_native
@pytest.mark.parametrize(
    ("rows", "keys", "depth", "width"),
    [(1, 601, 64, 80), (1, 258, 19, 5), (3, 129, 19, 5), (17, 200, 8, 33), (70, 140, 33, 1)],
)
@pytest.mark.parametrize(
    ("hidden", "attributes"),
    [
        (None, {"is_causal": 1, "left_window_size": 70, "softcap": 2.0}),
        (-np.inf, {}),
        (np.finfo(np.float32).min, {"right_window_size": 9}),
        (-3.0, {}),
    ],
)
def test_native_attention_over_several_blocks_of_keys(rows, keys, depth, width, hidden, attributes):
    new = [
        noise(2, heads, rows, size, seed=seed)
        for seed, (heads, size) in enumerate([(6, depth), (2, depth), (2, width)])
    ]
    past = [noise(2, 2, keys - rows, size, seed=size) * 2 for size in (depth, width)]
    model, feed = single_op(
        "Attention", [*new, hidden and sparse_mask(rows, keys, hidden), *past], opset=25, **attributes
    )
    (y,) = assert_runs_natively(model, feed, level=0)
    np.testing.assert_array_equal(native_session(model, 0, threads=3)[0].run(None, feed)[0], y)


@needs_native
def test_native_attention_takes_no_memory_for_its_scores():
    library, tokens = default_library(), 4096
    plan, x = Plan(library, 1), filled("float32", 0, (tokens, 1))
    attend_natively(plan, x, x.permuted([1, 0]), x)
    assert plan.finish().arena_size < 16 * tokens


@needs_native
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (group_query(1, [7], 4), "a sequence length is out of range"),
        (group_query(1, [13], 12, COS, SIN, do_rotary=1), "an index is out of range"),
        (contrib("RotaryEmbedding", s.reals(1, 3, 16), np.int64([-1]), COS, SIN), "an index is out of range"),
        (contrib("RotaryEmbedding", s.reals(1, 3, 16), np.int64([10]), COS, SIN), "an index is out of range"),
        (case("Attention", s.reals(2, 3, 3, 4), *PAST, opset=23), "cannot be shared out"),
        (contrib("MultiHeadAttention", *QKV, None, None, None, *PAST, np.int32(2), num_heads=2), "no room"),
    ],
)
def test_native_kernels_refuse_bad_input(row, cause):
    model, feed = row.values
    session, provider = native_session(model, level=0)
    with pytest.raises((Fail, InvalidArgument)):
        session.run(None, feed)
    assert cause in provider.refusals[0]


def test_flex_attention_has_the_dtype_of_its_queries():
    model, _ = single_op("ai.onnx.preview.FlexAttention", [np.float16(PAST[0])] * 3, opset=1)
    assert inferred_outputs(model)[0][0] == "float16"
