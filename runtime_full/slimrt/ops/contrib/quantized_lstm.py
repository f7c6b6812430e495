"""The LSTM that onnxruntime's dynamic quantiser writes."""

from __future__ import annotations

from ...arrays import Tensor
from ...errors import require
from ...markers import lowers, op, shape_rule
from ...providers.native.calls.byte_panels import BytePanels
from ...providers.native.calls.byte_products import Codes, multiply_bytes
from ...providers.native.calls.formulas import Formula, Term
from ...providers.native.calls.loops import copy, reshape
from ...providers.native.calls.quantization import quantize_dynamically
from ...providers.native.views import known
from ..quantization import centre, dequantize, dynamic_quantize
from ..recurrent import lstm_cells
from ..recurrent_core import read_direction, recur
from ..shape_rules import same_dtypes
from .inputs import required

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import View
    from ...providers.native.weights import Packed
    from ..recurrent_core import Cell, Floats


def _real_weights(codes: Tensor, scale: Tensor | None, zero_point: Tensor | None) -> Tensor:
    """In LSTM's layout. Scales are one for each direction, or one for each of its columns."""
    shape = len(codes), 1, -1
    weights = centre(codes, required(zero_point, "zero point").reshape(shape))
    weights *= required(scale, "scale").reshape(shape)
    return weights.swapaxes(1, 2)


def _rounded(x: Tensor) -> Tensor:
    return dequantize(*dynamic_quantize(x))


@shape_rule("shape/quantized_lstm")
def infer_quantized_lstm(node: Node) -> None:
    same_dtypes(node)
    for output in node.outputs:
        output.shape = (None,) * (4 if output is node.output else 3)


@op("com.microsoft.DynamicQuantizeLSTM", since=1, shape=infer_quantized_lstm)
def dynamic_quantize_lstm(
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None = None,
    lengths: Tensor | None = None,
    initial_h: Tensor | None = None,
    initial_c: Tensor | None = None,
    peepholes: Tensor | None = None,
    w_scale: Tensor | None = None,
    w_zero_point: Tensor | None = None,
    r_scale: Tensor | None = None,
    r_zero_point: Tensor | None = None,
    /,
    *,
    activation_alpha: Floats = (),
    activation_beta: Floats = (),
    activations: tuple[str, ...] = (),
    clip: float | None = None,
    direction: str = "forward",
    hidden_size: int | None = None,
    input_forget: int = 0,
) -> tuple[Tensor, ...]:
    """A float LSTM whose two products see the input and each hidden state rounded to 8 bits."""
    float_cells = lstm_cells(
        len(w), peepholes, activation_alpha, activation_beta, activations, clip, input_forget
    )

    def make_cell(index: int, r: Tensor) -> Cell:
        cell = float_cells(index, r)
        return lambda projected, h, c: cell(projected, _rounded(h), c)

    w, r = _real_weights(w, w_scale, w_zero_point), _real_weights(r, r_scale, r_zero_point)
    return recur(
        make_cell, _rounded(x), w, r, bias, lengths, [initial_h, initial_c], direction, hidden_size, 0
    )


def _stacked(plan: Plan, views: list[View]) -> View:
    y = plan.new(views[0].dtype, (len(views), *views[0].shape))
    for index, view in enumerate(views):
        copy(plan, y.at(index), view)
    return y


def _product(plan: Plan, x: View, w: Codes, columns: int, bias: View | None) -> View:
    codes, scale, zero = quantize_dynamically(plan, x)
    return multiply_bytes(plan, Codes(codes, zero, scale), w, columns, bias)


@lowers(
    "com.microsoft.DynamicQuantizeLSTM-1",
    id="native/lowers/QuantizedRecurrence",
    takes="float32 byte byte float32 int32 float32 float32 float32 float32 byte float32 byte",
    needs=["c/byte_gemm", "c/byte_pack", "c/calibrate", "c/quantize", "c/formula", "c/copy"],
)
class DynamicQuantizeLSTMLowering:
    def __init__(
        self, *, direction: str = "forward", hidden_size: int | None = None, input_forget: int = 0, node: Node
    ) -> None:
        self._backwards = read_direction(direction)
        require(len(node.inputs) == 12 and all(node.inputs[8:]), "it lacks a scale or a zero point")
        is_plain = not (node.inputs[4] or node.inputs[7] or input_forget)
        require(is_plain, "it has lengths, peepholes or coupled gates")
        self.packings = dict.fromkeys((1, 2), BytePanels())
        self._size = hidden_size
        self._add = Formula(lambda a, b: a + b, 2)
        self._remember = Formula(
            lambda c, i, f, g: c * Term("sigmoid", f) + Term("sigmoid", i) * Term("tanh", g), 4
        )
        self._emit = Formula(lambda c, o: Term("sigmoid", o) * Term("tanh", c), 2)

    def __call__(self, plan: Plan, x: View, w: Packed, r: Packed, /, *rest: View | None) -> tuple[View, ...]:
        bias, _, initial_h, initial_c, _, *parameters = rest
        require(x.rank == len(r.shape) == 3, "the input and the weights must have three axes")
        (steps, batch, depth), directions, size = x.shape, len(self._backwards), r.shape[1]
        require(
            (w.shape, r.shape) == ((directions, depth, 4 * size), (directions, size, 4 * size))
            and self._size in (None, size)
            and all(state.shape == (directions, batch, size) for state in (initial_h, initial_c) if state)
            and all(view.shape[:1] == (directions,) for view in (bias, *parameters) if view),
            "the shapes do not fit",
        )
        y, zeros = plan.new("float32", (directions, steps, batch, size)), known("float32", [0], ())
        last_h, last_c = [], []
        for index, backward in enumerate(self._backwards):
            w_scale, w_zero, r_scale, r_zero = [view.at(index) for view in parameters if view]
            halves = bias and reshape(plan, bias.at(index), (2, 4 * size))
            w_codes = Codes(w.view.at(index), w_zero, w_scale)
            r_codes = Codes(r.view.at(index), r_zero, r_scale)
            projected = _product(plan, x, w_codes, 4 * size, halves and halves.at(0))
            h, c = [
                copy(plan, plan.new("float32", (batch, size)), state.at(index) if state else zeros)
                for state in (initial_h, initial_c)
            ]
            for step in range(steps)[:: -1 if backward else 1]:
                sums = _product(plan, h, r_codes, 4 * size, halves and halves.at(1))
                sums = self._add(plan, sums, projected.at(step))
                admit, release, forget, candidate = [sums.sliced(1, gate * size, size) for gate in range(4)]
                c = self._remember(plan, c, admit, forget, candidate)
                c.storage.readers = 2  # the next step reads it too, so h must not take its place
                h = copy(plan, y.at(index).at(step), self._emit(plan, c, release))
                c.storage.readers = 0
            last_h.append(h)
            last_c.append(c)
        return y.permuted([1, 0, 2, 3]), _stacked(plan, last_h), _stacked(plan, last_c)
