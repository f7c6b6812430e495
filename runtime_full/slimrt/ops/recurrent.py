"""RNN, GRU and LSTM. In numpy each is a cell for the loop in recurrent_core; in C they are one kernel."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..errors import require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls import recurrence
from ..providers.native.calls.abi import RECUR_VECTORS
from ..providers.native.calls.loops import copy, dense, reshape
from ..providers.native.calls.products import multiply, pack_panels, unpack_panels
from ..providers.native.views import known
from .inference import dims, typed
from .precision import widen
from .recurrent_core import clipped, read_activations, read_direction, recur

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import Ints, View
    from ..providers.native.weights import Packed
    from .recurrent_core import Cell, Floats

# For each op: its count of gates, and its activations.
_CELLS = {
    "RNN": (1, ["tanh"]),
    "GRU": (3, ["sigmoid", "tanh"]),
    "LSTM": (4, ["sigmoid", "tanh", "tanh"]),
}


@shape_rule("shape/recurrent")
def infer_recurrent(node: Node) -> None:
    sequence, batch_first = typed(node), node.attributes.get("layout")
    for output in node.outputs:
        output.dtype, output.shape = sequence.dtype, (None,) * (4 if output is sequence else 3)
    (first, second, *_), (directions, *_, hidden) = dims(node, min_rank=3), dims(node, 2, min_rank=3)
    if batch_first:
        sequence.shape, state = (first, second, directions, hidden), (first, directions, hidden)
    else:
        sequence.shape, state = (first, directions, second, hidden), (directions, second, hidden)
    for output in node.outputs[1:]:
        output.shape = state


@op("RNN", since=7, shape=infer_recurrent)
def rnn(
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None = None,
    lengths: Tensor | None = None,
    initial_h: Tensor | None = None,
    /,
    *,
    activation_alpha: Floats = (),
    activation_beta: Floats = (),
    activations: tuple[str, ...] = ("Tanh", "Tanh"),
    clip: float | None = None,
    direction: str = "forward",
    hidden_size: int | None = None,
    layout: int = 0,
) -> tuple[Tensor, ...]:
    functions = read_activations(activations, 1, len(w), activation_alpha, activation_beta)

    def make_cell(index: int, r: Tensor) -> Cell:
        activate = clipped(functions[index][0], clip)
        return lambda projected, h: (activate(r.dot(h) + projected),)

    return recur(make_cell, x, w, r, bias, lengths, [initial_h], direction, hidden_size, layout)


@op("GRU", since=7, shape=infer_recurrent)
def gru(
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None = None,
    lengths: Tensor | None = None,
    initial_h: Tensor | None = None,
    /,
    *,
    activation_alpha: Floats = (),
    activation_beta: Floats = (),
    activations: tuple[str, ...] = (),
    clip: float | None = None,
    direction: str = "forward",
    hidden_size: int | None = None,
    layout: int = 0,
    linear_before_reset: int = 0,
) -> tuple[Tensor, ...]:
    names = activations or ("Sigmoid", "Tanh") * len(w)
    functions = read_activations(names, 2, len(w), activation_alpha, activation_beta)
    size = r.shape[-1]
    reset_bias = np.zeros((len(w), 1), np.float32)
    if linear_before_reset and bias is not None:
        # The reset gate scales this part of the bias, so it cannot join the projected input.
        reset_bias, bias = widen(bias[:, -size:]), bias.copy()
        bias[:, -size:] = 0

    def make_cell(index: int, r: Tensor) -> Cell:
        gate, propose = (clipped(function, clip) for function in functions[index])
        r_gates, r_hidden, offset = r[:-size], r[-size:], reset_bias[index, :, None]

        def cell(projected: Tensor, h: Tensor) -> Sequence[Tensor]:
            gates = gate(r_gates.dot(h) + projected[:-size])
            update, reset = gates[:size], gates[size:]
            recalled = reset * (r_hidden.dot(h) + offset) if linear_before_reset else r_hidden.dot(reset * h)
            candidate = propose(recalled + projected[-size:])
            return (candidate + update * (h - candidate),)

        return cell

    return recur(make_cell, x, w, r, bias, lengths, [initial_h], direction, hidden_size, layout)


def lstm_cells(
    directions: int,
    peepholes: Tensor | None,
    activation_alpha: Floats,
    activation_beta: Floats,
    activations: tuple[str, ...],
    clip: float | None,
    input_forget: int,
) -> Callable[[int, Tensor], Cell]:
    names = activations or ("Sigmoid", "Tanh", "Tanh") * directions
    functions = read_activations(names, 3, directions, activation_alpha, activation_beta)

    def make_cell(index: int, r: Tensor) -> Cell:
        gate, propose, emit = functions[index]
        gate, propose = clipped(gate, clip), clipped(propose, clip)
        peep = None if peepholes is None else widen(peepholes[index]).reshape(3, -1, 1)

        def cell(projected: Tensor, h: Tensor, c: Tensor) -> Sequence[Tensor]:
            sums = r.dot(h)
            sums += projected
            sums = sums.reshape(4, *h.shape)  # the input, output and forget gates, and the candidate
            if peep is not None:
                sums[::2] += peep[::2] * c
            gates = gate(sums[:3])
            admit = gates[0]
            c = (1 - admit if input_forget else gates[2]) * c
            c += admit * propose(sums[3])
            release = gates[1] if peep is None else gate(sums[1] + peep[1] * c)
            return release * emit(c), c

        return cell

    return make_cell


@op("LSTM", since=7, shape=infer_recurrent)
def lstm(
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None = None,
    lengths: Tensor | None = None,
    initial_h: Tensor | None = None,
    initial_c: Tensor | None = None,
    peepholes: Tensor | None = None,
    /,
    *,
    activation_alpha: Floats = (),
    activation_beta: Floats = (),
    activations: tuple[str, ...] = (),
    clip: float | None = None,
    direction: str = "forward",
    hidden_size: int | None = None,
    input_forget: int = 0,
    layout: int = 0,
) -> tuple[Tensor, ...]:
    make_cell = lstm_cells(
        len(w), peepholes, activation_alpha, activation_beta, activations, clip, input_forget
    )
    return recur(make_cell, x, w, r, bias, lengths, [initial_h, initial_c], direction, hidden_size, layout)


class GatePanels:
    """The packing of weights (directions, rows, depth), whose rows are cut into `gates` matrices."""

    def __init__(self, gates: int = 1, vectors: int = 0) -> None:
        self.gates = gates
        self.vectors = vectors

    def pack(self, plan: Plan, w: View) -> View:
        require(w.rank == 3, "the weights must have three axes")
        directions, rows, depth = w.shape
        matrices = reshape(plan, w, (directions, self.gates, rows // self.gates, depth))
        return pack_panels(plan, matrices.permuted([0, 1, 3, 2]), self.vectors)

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        matrices = unpack_panels(plan, packed, shape[1] // self.gates)
        return reshape(plan, matrices.permuted([0, 1, 3, 2]), shape)


@lowers(
    "RNN-7",
    "GRU-7",
    "LSTM-7",
    id="native/lowers/Recurrence",
    takes="float32 float32 float32 float32 int32 float32",
    needs=["c/recur", "c/gemm", "c/pack", "c/copy"],
)
class RecurrenceLowering:
    def __init__(
        self,
        *,
        activation_alpha: Sequence[float] = (),
        activation_beta: Sequence[float] = (),
        activations: Sequence[str] = (),
        direction: str = "forward",
        hidden_size: int | None = None,
        input_forget: int = 0,
        layout: int = 0,
        linear_before_reset: int = 0,
        node: Node,
    ) -> None:
        self._gates, usual = _CELLS[node.op]
        backwards = read_direction(direction)
        self._directions, self._reversed = len(backwards), backwards[0]
        names = [name.lower() for name in activations]
        require(names in ([], usual * 2, usual * self._directions), "its activations are not the usual ones")
        require(len(node.inputs) < 8 and not input_forget, "it has peepholes or coupled gates")
        require(layout in (0, 1), "its layout is unknown")
        self._cell = "gru_linear_before_reset" if linear_before_reset else node.op.lower()
        self._size, self._swap = hidden_size, [1, 0, 2] if layout else [0, 1, 2]
        self.packings = {1: GatePanels(), 2: GatePanels(self._gates, RECUR_VECTORS)}

    def __call__(
        self,
        plan: Plan,
        x: View,
        w: Packed,
        r: Packed,
        bias: View | None = None,
        lengths: View | None = None,
        initial_h: View | None = None,
        initial_c: View | None = None,
        /,
    ) -> tuple[View, ...]:
        require(x.rank == 3, "the input must have three axes")
        x, directions, size = x.permuted(self._swap), self._directions, r.shape[-1]
        (steps, batch, depth), columns = x.shape, self._gates * size
        require(
            (w.shape, r.shape) == ((directions, columns, depth), (directions, columns, size))
            and self._size in (None, size)
            and (not bias or bias.shape == (directions, 2 * columns))
            and (not lengths or lengths.shape == (batch,)),
            "the shapes do not fit",
        )
        bias = bias and dense(plan, bias)
        projected = plan.new("float32", (directions, steps * batch, columns))
        inputs, weights = x.broadcast((directions, *x.shape)), w.view.permuted([0, 2, 3, 4])
        multiply(plan, projected, inputs, weights, bias and bias.sliced(1, 0, columns))

        initials = (initial_h, initial_c) if self._cell == "lstm" else (initial_h,)
        states = [self._state(plan, initial, batch, size) for initial in initials]
        y = plan.new("float32", (steps, directions, batch, size))
        recurrence.recur(
            plan, self._cell, y, states, projected, r.view, bias, lengths, reverse=self._reversed
        )
        finals = [state.permuted(self._swap) for state in states]
        return y.permuted([2, 0, 1, 3]) if self._swap[0] else y, *finals

    def _state(self, plan: Plan, initial: View | None, batch: int, size: int) -> View:
        """A copy for the kernel to update."""
        state = plan.new("float32", (self._directions, batch, size))
        if not initial:
            return copy(plan, state, known("float32", [0], ()))
        require(
            initial.rank == 3 and initial.permuted(self._swap).shape == state.shape, "a state does not fit"
        )
        return copy(plan, state, initial.permuted(self._swap))
