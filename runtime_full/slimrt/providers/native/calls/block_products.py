"""Calls of the products whose weights are quantised in blocks, and the packing of those weights."""

from __future__ import annotations

from math import prod

from .... import components
from ....engine.geometry import ceil_div
from ....errors import require
from ..views import ITEM_SIZES, View, dense_strides
from .abi import (
    BLOCK_PANEL_VECTORS,
    BLOCK_PRODUCT,
    BLOCK_ROUNDING,
    BLOCK_RUN_HEADER,
    BLOCK_TASK_ROWS,
    STREAMS,
)
from .loops import dense, pad, reshape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import Ints
    from ..weights import Packed

_WORD = 4  # bytes
_TASK_WEIGHTS = 1 << 20  # at most, so that the streams are long


def _retyped(x: View, dtype: str) -> View:
    """The rows of a dense tensor that starts its storage, as items of another size."""
    shape = *x.shape[:-1], x.shape[-1] * ITEM_SIZES[x.dtype] // ITEM_SIZES[dtype]
    return View(dtype, shape, dense_strides(shape), x.storage)


class WordPanels:
    """The packing of codes, scales and zero points alike: each column's words go down a lane of a panel."""

    def __init__(self, columns: int) -> None:
        self.columns = columns

    def pack(self, plan: Plan, w: View) -> View:
        require(w.size and not w.size % self.columns, "the weights do not fit N")
        width, length = BLOCK_PANEL_VECTORS * plan.library.lanes, w.size // self.columns
        panels, per_word = ceil_div(self.columns, width), _WORD // ITEM_SIZES[w.dtype]
        words = ceil_div(length, per_word)
        whole = pad(
            plan, reshape(plan, w, (self.columns, length)), (0, 0), (panels * width, words * per_word)
        )
        lanes = reshape(plan, _retyped(whole, "int32"), (panels, width, words))
        return _retyped(dense(plan, lanes.permuted([0, 2, 1])), w.dtype)

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        panels, words, items = packed.shape
        width = items * ITEM_SIZES[packed.dtype] // _WORD
        lanes = reshape(plan, packed, (panels, words, width, items // width)).permuted([0, 2, 1, 3])
        whole = reshape(plan, lanes, (panels * width, words * items // width))
        return whole.sliced(0, 0, self.columns).sliced(1, 0, prod(shape) // self.columns)


class BlockProduct:
    """x (..., depth) times weights of `bits` each, whose columns are cut into blocks.

    If it `rounds`, each block of x becomes int8.
    """

    def __init__(self, depth: int, columns: int, bits: int, block_size: int, rounds: bool) -> None:
        require(bits in (2, 4, 8), "its codes are not of 2, 4 or 8 bits")
        require(min(depth, columns, block_size) > 0 and not block_size % 16, "its sizes are unusual")
        self._depth, self._columns, self._bits, self._block_size = depth, columns, bits, block_size
        self._blocks = ceil_div(depth, block_size)
        self._run = 16 if block_size % 32 else 32
        self._rounds, self._kernel = rounds, "block_byte_gemm" if rounds else "block_gemm"
        components.select(f"c/{self._kernel}/bits_{bits}")

    def __call__(
        self, plan: Plan, x: View, codes: Packed, scales: Packed, zeros: Packed | None, bias: View | None
    ) -> View:
        columns, padded = self._columns, self._blocks * self._block_size
        require(x.shape[-1:] == (self._depth,), "the input's features are not K")
        has_zero_codes = zeros is not None and zeros.view.dtype == "uint8"
        self._check(codes, padded * self._bits // 8)
        self._check(scales, self._blocks)
        self._check(zeros, ceil_div(self._blocks * self._bits, 8) if has_zero_codes else self._blocks)

        y, rows = plan.new("float32", (*x.shape[:-1], columns)), prod(x.shape[:-1])
        x = reshape(plan, x, (rows, self._depth))
        x = dense(plan, x) if padded == self._depth else pad(plan, x, (0, 0), (rows, padded))
        width = BLOCK_PANEL_VECTORS * plan.library.lanes
        shares = 1 if plan.threads == 1 else 4 * plan.threads
        task_weights = min(_TASK_WEIGHTS, ceil_div(padded * columns, shares))
        task_panels = ceil_div(task_weights, STREAMS * padded * width) * STREAMS
        pointers = BLOCK_PRODUCT.pointers(
            y=y,
            scratch=None if self._rounds else plan.new("float32", (plan.threads, padded, width)),
            x=self._rounded(plan, x) if self._rounds else x,
            codes=codes.view,
            scales=scales.view,
            zero_codes=zeros.view if zeros and has_zero_codes else None,
            zeros=zeros.view if zeros and not has_zero_codes else None,
            bias=bias and dense(plan, bias.broadcast((columns,))),
        )
        numbers = BLOCK_PRODUCT.numbers(rows=rows, columns=columns, task_panels=task_panels, **self._layout())
        tasks = ceil_div(rows, BLOCK_TASK_ROWS) * ceil_div(columns, task_panels * width)
        plan.call(self._kernel, tasks, pointers, numbers)
        plan.offer_epilogue(y, columns)
        return y

    def _check(self, weights: Packed | None, length: int) -> None:
        require(
            not weights or prod(weights.shape) == self._columns * length, "the weights do not fit K and N"
        )

    def _layout(self) -> dict[str, int]:
        return {"blocks": self._blocks, "block_size": self._block_size, "bits": self._bits, "run": self._run}

    def _rounded(self, plan: Plan, x: View) -> View:
        rows, depth = x.shape
        y = plan.new("uint8", (rows, depth // self._run, BLOCK_RUN_HEADER + self._run))
        numbers = BLOCK_ROUNDING.numbers(**self._layout())
        plan.call("block_quantize", rows, BLOCK_ROUNDING.pointers(y=y, x=x), numbers)
        return y
