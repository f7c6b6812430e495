"""onnxruntime's own ops, as its optimisers and skl2onnx write them."""

from __future__ import annotations

from itertools import chain, product, starmap
from math import inf

from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.formulas import Formula, Term
from ...providers.native.calls.indexing import gather
from ...providers.native.calls.loops import reshape, with_contiguous_rows
from ...providers.native.calls.normalization import normalize_rows
from ...providers.native.calls.quantization import dequantize
from ...providers.native.calls.reductions import progression
from ...providers.native.calls.typed import cast
from ...providers.native.views import filled, known, swapped_with_last
from ..activations import selu_formula
from ..contrib.block_quantized import bnb4_levels
from ..contrib.inputs import required_view
from ..linear_algebra import GemmLowering
from .activations import named_activation
from .generic import checked_indices, compare, on_floats, scalar_like, total
from .products import lower_matmul, matrix_product

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import View
    from ...providers.native.weights import Packed


def _look_up(plan: Plan, table: View | None, ids: View) -> View:
    table = required_view(table)
    require(table.rank == 2, "a table of embeddings must be a matrix")
    return gather(plan, table, checked_indices(plan, ids, table.shape[0]))


def _embeddings(
    plan: Plan, tables: Sequence[View | None], words: View, positions: View | None, segments: View | None
) -> list[View]:
    """The rows that each kind of id picks from its table."""
    require(words.rank == 2, "the ids must be a matrix")
    positions = positions or progression(plan, 0, words.shape[1])
    return [_look_up(plan, table, ids) for table, ids in zip(tables, (words, positions, segments)) if ids]


def _normalized_sum(
    plan: Plan, parts: list[View], gamma: View, beta: View | None, mask: View | None, epsilon: float
) -> tuple[View, ...]:
    """Also the length of each sequence, and the sum itself."""
    sums = on_floats(plan, lambda first, *others: sum(others, first), *parts)
    weights = [with_contiguous_rows(plan, view) for view in (gamma, beta) if view]
    require(all(view.shape == sums.shape[-1:] for view in weights), "the weights do not fit")
    rows = with_contiguous_rows(plan, sums)
    y = normalize_rows(plan, rows, *weights, centres=True, epsilon=known("float32", [epsilon]))
    if not mask:
        return y, filled("int32", 0, parts[0].shape[:1]), sums
    require(mask.rank == 2, "the mask must be a matrix")
    is_token = cast(plan, compare(plan, "Equal", mask, scalar_like(mask, 1)), "int64")
    return y, cast(plan, total(plan, is_token, [1]).permuted([0]), "int32"), sums


@last_resort(
    "com.microsoft.EmbedLayerNormalization-1", id="native/last_resort/embed_layer_normalization",
    takes="int32 int32 float32 float32 float32 float32 float32 int32",
    needs=["c/gather", "c/locate", "c/where", "c/accumulate", "c/normalize"],
)  # fmt: skip
def lower_embed_layer_normalization(
    plan: Plan,
    input_ids: View,
    segment_ids: View | None = None,
    words: View | None = None,
    places: View | None = None,
    segments: View | None = None,
    gamma: View | None = None,
    beta: View | None = None,
    mask: View | None = None,
    position_ids: View | None = None,
    /,
    *,
    epsilon: float = 1e-12,
    mask_index_type: int = 1,
) -> tuple[View, ...]:
    parts = _embeddings(plan, [words, places, segments], input_ids, position_ids, segment_ids)
    return _normalized_sum(plan, parts, required_view(gamma), beta, mask, epsilon)


@last_resort(
    "com.microsoft.QEmbedLayerNormalization-1", id="native/last_resort/quantized_embed_layer_normalization",
    takes="int32 int32 byte byte byte byte byte int32 float32 float32 float32 float32 float32 byte",
    needs=["c/gather", "c/locate", "c/where", "c/accumulate", "c/normalize", "c/dequantize"],
)  # fmt: skip
def lower_quantized_embed_layer_normalization(
    plan: Plan,
    input_ids: View,
    segment_ids: View | None = None,
    /,
    *rest: View | None,
    epsilon: float = 1e-12,
) -> tuple[View, ...]:
    require(len(rest) == 16, "a required input is omitted")
    tables, mask, scales, zero_points = rest[:5], rest[5], rest[6:11], rest[11:]

    def real(index: int, codes: View | None) -> View:
        codes, scale, zero = map(required_view, (codes, scales[index], zero_points[index]))
        require(
            scale.size == zero.size == 1 and zero.dtype == codes.dtype, "a scale or zero point does not fit"
        )
        return dequantize(plan, codes, scale.strided((), ()), zero.strided((), ()))

    parts = [*starmap(real, enumerate(_embeddings(plan, tables, input_ids, None, segment_ids)))]
    return _normalized_sum(plan, parts, real(3, tables[3]), real(4, tables[4]), mask, epsilon)[:2]


@last_resort(
    "com.microsoft.MatMulBnb4-1", id="native/last_resort/matmul_bnb4", takes="float32 uint8 float32",
    needs=["c/gather", "c/gemm", "c/pack"],
)  # fmt: skip
def lower_matmul_bnb4(
    plan: Plan,
    a: View,
    b: View,
    absmax: View,
    /,
    *,
    K: int,
    N: int,
    block_size: int,
    quant_type: int,
    training_mode: int = 0,
    transB: int = 1,
) -> View:
    """The weights are expanded on every run."""
    fits = min(K, N, block_size) > 0 and min(2 * b.size, absmax.size * block_size) >= N * K
    require(fits, "the weights do not fit")
    pairs = known("float32", [*chain.from_iterable(product(bnb4_levels(quant_type), repeat=2))], (256, 2))
    levels = reshape(plan, gather(plan, pairs, cast(plan, b, "int32")), (2 * b.size,))
    scales = reshape(plan, absmax, (absmax.size, 1)).broadcast((absmax.size, block_size))
    factors = [reshape(plan, view, (view.size,)).sliced(0, 0, N * K) for view in (levels, scales)]
    weights = reshape(plan, on_floats(plan, lambda level, scale: level * scale, *factors), (N, K))
    return lower_matmul(plan, a, weights.permuted([1, 0]) if transB else weights)


def _oriented(x: View, transpose: int, rows_first: int) -> View:
    """`rows_first` says that the matrices' rows are the first axis, ahead of the batch."""
    if rows_first and x.rank > 2:
        x = x.permuted([*range(1, x.rank - 1), 0, -1])
    return swapped_with_last(x, -2) if transpose and x.rank > 1 else x


@last_resort(
    "com.microsoft.FusedMatMul-1", "com.microsoft.TransposeMatMul-1", id="native/last_resort/fused_matmul",
    takes="float32|float64", needs=["c/gemm", "c/pack", "c/wide_product", "c/doubles"],
)  # fmt: skip
def lower_transposing_matmul(
    plan: Plan,
    a: View,
    b: View,
    /,
    *,
    alpha: float = 1.0,
    transA: int = 0,
    transB: int = 0,
    transBatchA: int = 0,
    transBatchB: int = 0,
) -> View:
    y = lower_matmul(plan, _oriented(a, transA, transBatchA), _oriented(b, transB, transBatchB))
    return y if alpha == 1 else on_floats(plan, lambda y: y * alpha, y)


@last_resort("com.microsoft.FusedGemm-1", id="native/last_resort/fused_gemm", needs=["c/gemm", "c/pack"])
class RareFusedGemmLowering:
    """onnxruntime gives a Gemm more activations than a Conv."""

    def __init__(
        self,
        *,
        activation: str = "",
        activation_alpha: float = 1.0,
        activation_beta: float = 1.0,
        activation_gamma: float = 1.0,
        alpha: float = 1.0,
        beta: float = 1.0,
        transA: int = 0,
        transB: int = 0,
        node: Node,
    ) -> None:
        self._multiply = GemmLowering(alpha=alpha, beta=beta, transA=transA, transB=transB, node=node)
        self.packings = self._multiply.packings
        if activation == "Selu":
            self._activate = Formula(
                lambda y: selu_formula(y, alpha=activation_alpha, gamma=activation_gamma), 1
            )
        else:
            self._activate = Formula(
                named_activation(activation, iter([activation_alpha]), iter([activation_beta])), 1
            )

    def __call__(self, plan: Plan, a: View, b: Packed, c: View | None = None, /) -> View:
        return self._activate(plan, self._multiply(plan, a, b, c))


@last_resort(
    "com.microsoft.CDist-1", id="native/last_resort/cdist", takes="float32|float64",
    needs=["c/wide_product", "c/doubles", "c/accumulate_doubles"],
)  # fmt: skip
def lower_cdist(plan: Plan, a: View, b: View, /, *, metric: str = "sqeuclidean") -> View:
    """In float64: for near points, |a|^2 - 2ab + |b|^2 cancels most of its digits."""
    require(metric in ("sqeuclidean", "euclidean"), "its metric is unknown")
    require(a.rank == b.rank == 2, "the inputs must be matrices")
    rows, columns = cast(plan, a, "float64"), cast(plan, b, "float64").permuted([1, 0])
    squares = [
        total(plan, on_floats(plan, lambda x: x * x, x), [axis]) for x, axis in ((rows, 1), (columns, 0))
    ]

    def distance(dot: Term, left: Term, right: Term) -> Term:
        square = Term("clip", dot * -2 + left + right, p=0, q=inf)
        return Term("sqrt", square) if metric == "euclidean" else square

    return cast(plan, on_floats(plan, distance, matrix_product(plan, rows, columns), *squares), a.dtype)
