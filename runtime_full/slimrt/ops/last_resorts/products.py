"""Matrix products of any dtype, and the ops that are made of them."""

from __future__ import annotations

from math import prod

from ...errors import InvalidArgument, require
from ...markers import last_resort, plain
from ...plain_values import element_type, items_of, shape_of, tensor_of
from ...providers.native.calls.doubles import compute_doubles
from ...providers.native.calls.indexing import gather, scatter
from ...providers.native.calls.integers import as_int64, from_int64, wide_product
from ...providers.native.calls.loops import dense, reshape
from ...providers.native.calls.products import batched_product, pack_panels
from ...providers.native.calls.typed import cast, compute
from ...providers.native.views import broadcast_shape, filled, known, swapped_with_last
from .generic import combine, on_floats, with_axis

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...plain_values import Plain
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


def multiplier(plan: Plan, b: View) -> Callable[[View], View]:
    """What multiplies a stack of matrices by this one, which is laid out once. The batches are broadcast."""
    if b.dtype == "float32":
        right = pack_panels(plan, b)
    else:
        right = dense(plan, b if b.dtype == "float64" else as_int64(plan, b))

    def multiply(a: View) -> View:
        require(a.dtype == b.dtype and a.shape[-1] == b.shape[-2], "the dtypes or the inner sizes differ")
        if a.dtype == "float32":
            return batched_product(plan, a, right, b.shape[-1])
        if a.dtype == "float64":
            return wide_product(plan, a, right)
        return from_int64(plan, wide_product(plan, as_int64(plan, a), right), a.dtype)

    return multiply


def matrix_product(plan: Plan, a: View, b: View) -> View:
    return multiplier(plan, b)(a)


def _added(plan: Plan, a: View, b: View) -> View:
    if "float" in a.dtype:
        return on_floats(plan, lambda a, b: a + b, a, b)
    return from_int64(plan, compute(plan, "Add", as_int64(plan, a), as_int64(plan, b)), a.dtype)


@last_resort(
    "MatMul-1", id="native/last_resort/matmul", takes="float64|int32|uint32|int64|uint64",
    needs=["c/wide_product"],
)  # fmt: skip
def lower_matmul(plan: Plan, a: View, b: View, /) -> View:
    require(a.rank and b.rank, "a scalar is no matrix")
    y = matrix_product(plan, a if a.rank > 1 else with_axis(a, 0), b if b.rank > 1 else with_axis(b, 1))
    return y.permuted([*range(y.rank - 2), *[axis for axis, side in ((-2, a), (-1, b)) if side.rank > 1]])


def _times(plan: Plan, x: View, factor: float) -> View:
    """A whole factor keeps large integers exact."""
    if factor == 1:
        return x
    if x.dtype == "int64" and factor % 1 == 0 and abs(factor) < 2**63:
        return combine(plan, "Mul", x, int(factor))
    return compute_doubles(plan, lambda x: x * factor, cast(plan, x, "float64"))


@last_resort(
    "Gemm-7", id="native/last_resort/gemm", takes="float64|int32|uint32|int64|uint64",
    needs=["c/wide_product", "c/doubles"],
)  # fmt: skip
def lower_gemm(
    plan: Plan,
    a: View,
    b: View,
    c: View | None = None,
    /,
    *,
    alpha: float = 1.0,
    beta: float = 1.0,
    transA: int = 0,
    transB: int = 0,
) -> View:
    require(b.rank == 2, "the right side must be a matrix")

    def wide(x: View) -> View:
        return x if x.dtype == "float64" else as_int64(plan, x)

    left = swapped_with_last(a, -2) if transA and a.rank > 1 else a
    y = _times(plan, wide(lower_matmul(plan, left, b.permuted([1, 0]) if transB else b)), alpha)
    if c and beta:
        terms = y, _times(plan, wide(c.broadcast(y.shape)), beta)
        dtype = "int64" if y.dtype == terms[1].dtype == "int64" else "float64"
        y = _added(plan, *[cast(plan, term, dtype) for term in terms])
    return y if a.dtype == "float64" else from_int64(plan, cast(plan, y, "int64"), a.dtype)


def _labels(term: str, rank: int) -> list[str]:
    """A label for each axis. Those of an ellipsis are counted from its end, as broadcasting aligns them."""
    head, ellipsis, tail = term.partition("...")
    count = rank - len(head + tail)
    require((head + tail + "a").isalpha() and (count >= 0 if ellipsis else not count), "a term does not fit")
    return [*head, *[f".{place:02}" for place in range(count)][::-1], *tail]


def _aligned(x: View, labels: list[str], order: list[str]) -> View:
    """With an axis for each label of `order`. A label that repeats takes the diagonal."""
    shape, strides = [], []
    for label in order:
        axes = [axis for axis, own in enumerate(labels) if own == label]
        require(all(x.shape[axis] == x.shape[axes[0]] for axis in axes), "a diagonal's sizes differ")
        shape.append(x.shape[axes[0]] if axes else 1)
        strides.append(sum([x.strides[axis] for axis in axes]))
    return x.strided(tuple(shape), tuple(strides))


def _contracted(plan: Plan, a: View, b: View, summed: list[int]) -> View:
    """The product of aligned operands, summed over some axes, which stay with size 1."""
    shape = broadcast_shape([a.shape, b.shape])
    kept = [axis for axis in range(a.rank) if axis not in summed]
    rows = [axis for axis in kept if b.shape[axis] == 1]
    columns = [axis for axis in kept if a.shape[axis] == 1 and axis not in rows]
    batch = [axis for axis in kept if axis not in rows + columns]

    def matrices(x: View, *groups: list[int]) -> View:
        order = [axis for group in groups for axis in group]
        sizes = tuple([prod([shape[axis] for axis in group]) for group in groups])
        return reshape(plan, x.permuted(order).broadcast(tuple([shape[axis] for axis in order])), sizes)

    y = matrix_product(plan, matrices(a, batch, rows, summed), matrices(b, batch, summed, columns))
    order = [*batch, *rows, *columns, *summed]
    y = reshape(plan, y, tuple([1 if axis in summed else shape[axis] for axis in order]))
    return y.permuted([*map(order.index, range(a.rank))])


@last_resort(
    "Einsum-12", id="native/last_resort/einsum", takes="any", needs=["c/gemm", "c/pack", "c/wide_product"]
)
def lower_einsum(plan: Plan, /, *operands: View, equation: str) -> View:
    """From left to right, and each axis is summed as soon as no later operand has it."""
    left, arrow, result = equation.replace(" ", "").partition("->")
    require(left.count(",") + 1 == len(operands), "the equation has another number of terms")
    terms = [_labels(term, x.rank) for term, x in zip(left.split(","), operands)]
    every = [label for term in terms for label in term]
    order = sorted({*every})
    if not arrow:
        result = "..." + "".join([label for label in order if label.isalpha() and every.count(label) == 1])
    spread = len([label for label in order if not label.isalpha()]) - 3 if "..." in result else 0
    wanted = _labels(result, len(result) + spread)
    require(len({*wanted} & {*order}) == len(wanted), "the result's labels are repeated or unknown")
    y, *others = [_aligned(x, term, order) for x, term in zip(operands, terms)]
    for index, x in enumerate(others or [filled(y.dtype, 1, (1,) * y.rank)], 2):
        needed = {*wanted, *[label for term in terms[index:] for label in term]}
        summed = [axis for axis, label in enumerate(order) if label not in needed]
        if others or summed:
            y = _contracted(plan, y, x, summed)
    return y.permuted([*map(order.index, wanted)])


@last_resort(
    "GroupedMatMul-29", id="native/last_resort/grouped_matmul",
    takes="float32|float64 float32|float64 index float32|float64", reads=[2],
    needs=["c/gemm", "c/pack", "c/wide_product", "c/gather", "c/scatter", "c/doubles"],
)  # fmt: skip
def lower_grouped_matmul(
    plan: Plan, x: View, weights: View, groups: View, bias: View | None = None, /, *, transB: int = 0
) -> View:
    """One product for each expert in use, so each choice of experts has a plan of its own."""
    require(
        (x.rank, weights.rank, groups.rank) == (2, 3, 2) and x.shape[0] == groups.shape[0],
        "the shapes do not fit",
    )
    weights = weights.permuted([0, 2, 1]) if transB else weights
    experts, _, columns = weights.shape
    require(not bias or bias.shape == (experts, columns), "the bias does not fit")
    slots: dict[int, list[int]] = {}
    for slot, group in enumerate(groups.items()):
        require(0 <= group < experts, "an index is out of range", InvalidArgument)
        slots.setdefault(group, []).append(slot)
    y = plan.new(x.dtype, (*groups.shape, columns))
    for group, own in slots.items():
        tokens = gather(plan, x, known("int64", [slot // groups.shape[1] for slot in own]))
        rows = matrix_product(plan, tokens, weights.at(group))
        rows = _added(plan, rows, bias.at(group)) if bias else rows
        scatter(plan, y, known("int64", own), rows, (groups.size, columns), adds=False)
    return y


def _determinant(rows: list[Sequence[float]]) -> float:
    """Gaussian elimination, on the largest pivot of each column."""
    result = 1.0
    while rows:
        index = max(range(len(rows)), key=lambda index: abs(rows[index][0]))
        pivot, *rest = rows.pop(index)
        if not pivot:
            return 0.0
        result *= -pivot if index % 2 else pivot
        rows = [[item - row[0] / pivot * other for item, other in zip(row[1:], rest)] for row in rows]
    return result


@plain("Det-11", id="plain/det")
def plain_det(x: Plain, /) -> Plain:
    items, shape = items_of(x), shape_of(x)
    require(len(shape) > 1 and shape[-1] == shape[-2], "the matrices must be square")
    size = shape[-1]
    rows = [items[row * size : (row + 1) * size] for row in range(prod(shape[:-1]))]
    matrices = [rows[matrix * size : (matrix + 1) * size] for matrix in range(prod(shape[:-2]))]
    return tensor_of(element_type(x), map(_determinant, matrices), shape[:-2])
