"""The LSTM that onnxruntime's dynamic quantiser writes. Each step is an 8-bit product and two formulas."""

from __future__ import annotations

from ....markers import lowers
from ..byte_products import BytePanels, Codes, multiply_bytes
from ..formulas import Formula, Term
from ..loops import copy, reshape
from ..views import known, require
from .quantization import quantize_dynamically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Node
    from ..plan import Plan
    from ..views import Ints, View
    from ..weights import Packed


def _at(x: View, index: int) -> View:
    return x.sliced(0, index, 1).permuted(range(1, x.rank))


class StackedBytePanels(BytePanels):
    """The packing of a matrix for each direction."""

    def pack(self, plan: Plan, w: View) -> View:
        return _stacked(plan, [BytePanels.pack(self, plan, _at(w, it)) for it in range(w.shape[0])])

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        return _stacked(
            plan, [BytePanels.unpack(self, plan, _at(packed, it), shape[1:]) for it in range(shape[0])]
        )


def _stacked(plan: Plan, views: list[View]) -> View:
    y = plan.new(views[0].dtype, (len(views), *views[0].shape))
    for index, view in enumerate(views):
        copy(plan, _at(y, index), view)
    return y


def _product(plan: Plan, x: View, w: Codes, columns: int, bias: View | None) -> View:
    codes, scale, zero = quantize_dynamically(plan, x)
    return multiply_bytes(plan, Codes(codes, zero, scale), w, columns, bias)


@lowers(
    "com.microsoft.DynamicQuantizeLSTM",
    takes="float32 byte byte float32 int32 float32 float32 float32 float32 byte float32 byte",
    kernels=["byte_gemm", "byte_pack", "calibrate", "quantize", "formula", "copy"],
)
class QuantizedRecurrence:
    def __init__(
        self, *, direction: str = "forward", hidden_size: int | None = None, input_forget: int = 0, node: Node
    ) -> None:
        self._backwards = {"forward": [False], "reverse": [True], "bidirectional": [False, True]}[direction]
        require(len(node.inputs) == 12 and all(node.inputs[8:]), "it lacks a scale or a zero point")
        require(
            not (node.inputs[4] or node.inputs[7] or input_forget),
            "it has lengths, peepholes or coupled gates",
        )
        self.packings = dict.fromkeys((1, 2), StackedBytePanels())
        self._size = hidden_size
        self._add = Formula(lambda a, b: a + b, 2)
        self._remember = Formula(
            lambda c, i, f, g: c * Term("sigmoid", f) + Term("sigmoid", i) * Term("tanh", g), 4
        )
        self._emit = Formula(lambda c, o: Term("sigmoid", o) * Term("tanh", c), 2)

    def __call__(self, plan: Plan, x: View, w: Packed, r: Packed, /, *rest: View | None) -> tuple[View, ...]:
        bias, _, initial_h, initial_c, _, *parameters = rest
        (steps, batch, depth), directions, size = x.shape, len(self._backwards), r.shape[1]
        require(
            (w.shape, r.shape) == ((directions, depth, 4 * size), (directions, size, 4 * size))
            and self._size in (None, size)
            and all(it.shape == (directions, batch, size) for it in (initial_h, initial_c) if it)
            and all(it.shape[0] == directions for it in (bias, *parameters) if it),
            "the shapes do not fit",
        )
        y, zeros = plan.new("float32", (directions, steps, batch, size)), known("float32", [0], ())
        last_h, last_c = [], []
        for index, backward in enumerate(self._backwards):
            w_scale, w_zero, r_scale, r_zero = [_at(it, index) for it in parameters if it]
            halves = bias and reshape(plan, _at(bias, index), (2, 4 * size))
            w_codes, r_codes = (
                Codes(_at(w.view, index), w_zero, w_scale),
                Codes(_at(r.view, index), r_zero, r_scale),
            )
            projected = _product(plan, x, w_codes, 4 * size, halves and _at(halves, 0))
            h, c = [
                copy(plan, plan.new("float32", (batch, size)), _at(it, index) if it else zeros)
                for it in (initial_h, initial_c)
            ]
            for step in range(steps)[:: -1 if backward else 1]:
                sums = _product(plan, h, r_codes, 4 * size, halves and _at(halves, 1))
                sums = self._add(plan, sums, _at(projected, step))
                admit, release, forget, candidate = [sums.sliced(1, it * size, size) for it in range(4)]
                c = self._remember(plan, c, admit, forget, candidate)
                c.storage.readers = 2  # the next step reads it too, so h must not take its place
                h = copy(plan, _at(_at(y, index), step), self._emit(plan, c, release))
                c.storage.readers = 0
            last_h.append(h)
            last_c.append(c)
        return y.permuted([1, 0, 2, 3]), _stacked(plan, last_h), _stacked(plan, last_c)
