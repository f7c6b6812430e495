"""Look-ups in a table of embeddings that is quantised in blocks."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Tensor
from ...engine.geometry import ceil_div, normalize_axis
from ...errors import require
from ...markers import lowers, op, shape_rule
from ...providers.native.calls.abi import BLOCK_GATHERING
from ...providers.native.calls.loops import dense
from ...providers.native.views import ITEM_SIZES, View
from ..inference import dims, typed
from ..packing import split_bytes
from ..precision import narrow, widen
from ..quantization import centre

if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints
    from ...providers.native.weights import Packed


@shape_rule("shape/packed_gather")
def infer_packed_gather(node: Node) -> None:
    output = typed(node, 2)
    shape = [*dims(node)]
    axis = normalize_axis(node.attributes.get("gather_axis", 0), len(shape))
    if node.inputs[0] and node.inputs[0].dtype not in ("int4", "uint4"):
        bits, last = node.attributes.get("bits", 4), shape[-1]
        require(bits in (2, 4, 8), "its codes do not fill bytes")
        shape[-1] = last * 8 // bits if node.inputs[0].dtype and isinstance(last, int) else None
    output.shape = (*shape[:axis], *dims(node, 1), *shape[axis + 1 :])


@op("com.microsoft.GatherBlockQuantized", since=1, shape=infer_packed_gather)
def gather_block_quantized(
    data: Tensor,
    indices: Tensor,
    scales: Tensor,
    zero_points: Tensor | None = None,
    /,
    *,
    bits: int = 4,
    block_size: int = 128,
    gather_axis: int = 0,
    quantize_axis: int = 1,
) -> Tensor:
    """Only what is gathered is expanded. An index out of range gives zeros."""
    size, is_packed = data.shape[gather_axis], data.dtype == np.uint8
    gather_axis, quantize_axis = range(data.ndim)[gather_axis], range(data.ndim)[quantize_axis]
    flat = indices.ravel()
    is_valid = (flat >= -size) & (flat < size)
    picks = (np.where(is_valid, flat, 0) % size).astype(np.intp)

    def gathered(x: Tensor, at: Tensor) -> Tensor:
        x = x if x.shape[gather_axis] == 1 and x is not data else x.take(at, gather_axis)
        return split_bytes(x, bits) if x.dtype == np.uint8 else x

    codes = gathered(data, picks)
    block = block_size if block_size else data.shape[quantize_axis]

    def for_each_code(parameter: Tensor) -> Tensor:
        if gather_axis == quantize_axis:
            return gathered(parameter, picks // block)
        return gathered(parameter, picks).take(np.arange(codes.shape[quantize_axis]) // block, quantize_axis)

    if zero_points is None:
        y = centre(codes, np.array(1 << bits - 1) if is_packed else None)
    else:
        y = centre(codes, for_each_code(zero_points))
    y *= widen(for_each_code(scales))
    y.swapaxes(0, gather_axis)[~is_valid] = 0
    return narrow(y.reshape(y.shape[:gather_axis] + indices.shape + y.shape[gather_axis + 1 :]), scales)


class Nibbles:
    """The packing of int4 and uint4 constants, which stay as they are stored."""

    def pack(self, plan: Plan, w: View) -> View:
        return w

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        return packed


@lowers(
    "com.microsoft.GatherBlockQuantized-1",
    id="native/lowers/GatherBlockQuantized",
    takes="uint8|int4|uint4 index float32 uint8|int4|uint4",
    needs=["c/block_gather", "c/copy"],
)
class GatherBlockQuantizedLowering:
    def __init__(
        self,
        *,
        bits: int = 4,
        block_size: int = 128,
        gather_axis: int = 0,
        quantize_axis: int = 1,
        node: Node,
    ) -> None:
        tables = [value for value in node.inputs[::3] if value]
        dtype = tables[0].dtype
        require(tables[-1].dtype == dtype, "its zero points have another dtype")
        require(bits in (2, 4, 8) and block_size >= 0, "its sizes are unusual")
        self._axes, self._block_size = (gather_axis, quantize_axis), block_size
        if dtype == "uint8":
            self._bits, self._flip, self._zero = bits, 0, 1 << bits - 1
        else:
            require(all(value.constant for value in tables), "its 4-bit table is not constant")
            self.packings = dict.fromkeys((0, 3), Nibbles())
            self._bits = 4
            self._flip = self._zero = 8 if dtype == "int4" else 0

    def __call__(
        self,
        plan: Plan,
        data: View | Packed,
        indices: View,
        scales: View,
        zero_points: View | Packed | None = None,
        /,
    ) -> View:
        codes, shape = self._codes(plan, data)
        axis, along = [normalize_axis(axis, len(shape)) for axis in self._axes]
        require(axis < len(shape) - 1 or shape == data.shape, "it gathers along the axis that is packed")
        require(0 not in shape, "its table is empty")
        block_size = min(self._block_size, shape[along]) or shape[along]
        blocks = (*shape[:along], ceil_div(shape[along], block_size), *shape[along + 1 :])
        require(scales.rank == len(blocks), "the scales have another rank")
        zeros, zeros_shape = self._codes(plan, zero_points) if zero_points else (None, blocks)
        is_filled_up = (
            along == len(shape) - 1 and zeros_shape[:-1] == blocks[:-1] and zeros_shape[-1] > blocks[-1]
        )
        require(zeros_shape == blocks or is_filled_up, "the zero points do not fit")

        y = plan.new("float32", (*shape[:axis], *indices.shape, *shape[axis + 1 :]))
        pointers = BLOCK_GATHERING.pointers(
            y=y,
            codes=codes,
            indices=dense(plan, indices),
            scales=dense(plan, scales.broadcast(blocks)),
            zeros=zeros,
        )
        numbers = BLOCK_GATHERING.numbers(
            count=indices.size,
            index_bytes=ITEM_SIZES[indices.dtype],
            size=shape[axis],
            piece=prod(shape[axis + 1 :]),
            length=shape[along],
            inner=prod(shape[along + 1 :]),
            block_size=block_size,
            line_zeros=zeros_shape[along],
            bits=self._bits,
            flip=self._flip,
            zero=self._zero,
        )
        plan.call("block_gather", prod(shape[:axis]) * indices.size, pointers, numbers)
        return y

    def _codes(self, plan: Plan, x: View | Packed) -> tuple[View, Ints]:
        """The bytes, and the shape of the codes in them."""
        require(x.shape, "a table cannot be a scalar")
        if isinstance(x, View):
            return dense(plan, x), (*x.shape[:-1], x.shape[-1] * 8 // self._bits)
        return x.view, x.shape
