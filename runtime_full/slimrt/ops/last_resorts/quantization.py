"""Quantisation by blocks, and to or from the rarer dtypes; and codes that are packed into words."""

from __future__ import annotations

from math import prod

from ...dtypes import from_code
from ...engine.geometry import ceil_div, normalize_axis
from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.formulas import Term
from ...providers.native.calls.halves import cast_with_halves
from ...providers.native.calls.indexing import gather
from ...providers.native.calls.integers import as_int64, compute_integers, from_int64
from ...providers.native.calls.loops import pad, reshape
from ...providers.native.calls.reductions import progression
from ...providers.native.calls.typed import cast, compute
from ...providers.native.views import ITEM_SIZES, known, only_item, swapped_with_last
from ..packing import read_grouping
from .generic import (
    checked_indices,
    combine,
    integer_limits,
    on_axis,
    on_floats,
    scalar_like,
    total,
    with_axis,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


def _spread(plan: Plan, parameter: View | None, x: View, axis: int, block_size: int) -> View:
    """A scale or zero point as float32, in a shape that broadcasts against `x`."""
    if not parameter:
        return known("float32", [0], ())
    parameter = cast_with_halves(plan, parameter, "float32")
    if parameter.size == 1:
        return parameter.strided((), ())
    size = x.shape[axis := normalize_axis(axis, x.rank)]
    needed = x.sliced(axis, 0, ceil_div(size, block_size)).shape if block_size else (size,)
    require(parameter.shape == needed, "a scale or zero point does not fit the tensor")
    if not block_size:
        return on_axis(parameter, axis, x.rank)
    return gather(plan, parameter, combine(plan, "Div", progression(plan, 0, size), block_size), axis)


@last_resort(
    "QuantizeLinear-10", "com.microsoft.QuantizeLinear-1", id="native/last_resort/quantize",
    takes="float16|float32|int32 float16|float32|int32 integer",
    needs=["c/halves", "c/gather", "c/accumulate", "c/formula/round", "c/formula/replace_nan"],
)  # fmt: skip
class AnyQuantizeLowering:
    def __init__(
        self,
        *,
        axis: int = 1,
        block_size: int = 0,
        output_dtype: int = 0,
        precision: int = 0,
        saturate: int = 1,
        node: Node,
    ) -> None:
        self._dtype, self._working = node.output.dtype or "", from_code(precision) if precision else "float32"
        require(self._dtype in ("uint8", "int8", "uint16", "int16"), f"it gives {self._dtype}")
        require(self._working in ("float16", "float32"), f"it divides in {self._working}")
        self._spreading = axis, block_size

    def __call__(self, plan: Plan, x: View, scale: View, zero_point: View | None = None, /) -> View:
        def rounded(view: View) -> View:
            return cast_with_halves(plan, cast_with_halves(plan, view, self._working), "float32")

        def to_code(steps: Term, zero: Term) -> Term:
            return Term("clip", Term("replace_nan", Term("round", steps) + zero, p=low), p=low, q=high)

        low, high = integer_limits(self._dtype)
        scale, zero = [_spread(plan, view, x, *self._spreading) for view in (scale, zero_point)]
        steps = rounded(on_floats(plan, lambda x, scale: x / scale, rounded(x), rounded(scale)))
        return cast(plan, on_floats(plan, to_code, steps, zero), self._dtype)


@last_resort(
    "DequantizeLinear-10", "com.microsoft.DequantizeLinear-1", id="native/last_resort/dequantize",
    takes="integer float16|float32 integer", needs=["c/halves", "c/gather", "c/accumulate"],
)  # fmt: skip
class AnyDequantizeLowering:
    def __init__(self, *, axis: int = 1, block_size: int = 0, output_dtype: int = 0, node: Node) -> None:
        self._dtype, self._spreading = node.output.dtype or "", (axis, block_size)
        require(self._dtype in ("float16", "float32"), f"it gives {self._dtype}")

    def __call__(self, plan: Plan, x: View, scale: View, zero_point: View | None = None, /) -> View:
        parameters = [_spread(plan, view, x, *self._spreading) for view in (scale, zero_point)]
        y = on_floats(plan, lambda x, scale, zero: (x - zero) * scale, cast(plan, x, "float32"), *parameters)
        return cast_with_halves(plan, y, self._dtype)


def _powers(radix: int, count: int) -> View:
    """As int64, in which 2**63 has the bits of the lowest number."""
    return known("int64", [(radix**place + 2**63) % 2**64 - 2**63 for place in range(count)])


def _numbers(plan: Plan, digits: View, radix: int, size: int) -> View:
    """Each `size` digits of a row as one number, the lowest first. The last is filled up with zeros."""
    *outer, length = digits.shape
    count = ceil_div(length, size)
    groups = reshape(
        plan, pad(plan, digits, [0] * digits.rank, (*outer, count * size)), (*outer, count, size)
    )
    sums = total(plan, compute(plan, "Mul", groups, _powers(radix, size)), [digits.rank])
    return sums.permuted(range(digits.rank))


def _digits(plan: Plan, numbers: View, radix: int, size: int) -> View:
    """The reverse. The numbers are unsigned."""
    shifted = compute_integers(
        plan, "unsigned_divide", with_axis(numbers, numbers.rank), _powers(radix, size)
    )
    digits = compute_integers(plan, "unsigned_modulo", shifted, scalar_like(shifted, radix))
    return reshape(plan, digits, (*numbers.shape[:-1], prod(digits.shape[-2:])))


@last_resort(
    "Pack-29", id="native/last_resort/pack", takes="uint8",
    needs=["c/integers", "c/accumulate", "c/locate", "c/where"],
)  # fmt: skip
def lower_pack(
    plan: Plan,
    x: View,
    /,
    *,
    axis: int = -1,
    bits: int | None = None,
    group_size: int | None = None,
    output_type: int = 2,
    radix: int | None = None,
) -> View:
    (radix, size, width), word = read_grouping(bits, radix, group_size), from_code(output_type)
    require("int" in word and word in ITEM_SIZES, "its output_type is no word")
    groups = _numbers(plan, checked_indices(plan, swapped_with_last(x, axis), radix), radix, size)
    words = _numbers(plan, _digits(plan, groups, 2, width), 2, 8 * ITEM_SIZES[word])
    return swapped_with_last(from_int64(plan, words, word), axis)


@last_resort(
    "Unpack-29",
    id="native/last_resort/unpack",
    takes="any index",
    reads=[1],
    needs=["c/integers", "c/accumulate"],
)
def lower_unpack(
    plan: Plan,
    x: View,
    count: View,
    /,
    *,
    axis: int = -1,
    bits: int | None = None,
    group_size: int | None = None,
    radix: int | None = None,
) -> View:
    radix, size, width = read_grouping(bits, radix, group_size)
    codes, word_bits = only_item(count), 8 * ITEM_SIZES[x.dtype]
    length, words = ceil_div(codes, size) * width, x.shape[normalize_axis(axis, x.rank)]
    require(
        codes >= 0 and words == ceil_div(length, word_bits), "the words are not a packing of that many codes"
    )
    stream = _digits(plan, as_int64(plan, swapped_with_last(x, axis)), 2, word_bits).sliced(-1, 0, length)
    digits = _digits(plan, _numbers(plan, stream, 2, width), radix, size).sliced(-1, 0, codes)
    return swapped_with_last(cast(plan, digits, "uint8"), axis)
