"""RNN, GRU and LSTM with their usual activations: one product for all the inputs, then a loop in C."""

from __future__ import annotations

from ....markers import lowers
from ..loops import copy, dense, reshape
from ..products import multiply, pack_panels, unpack_panels
from ..views import known, parts, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ....graph import Node
    from ..plan import Plan
    from ..views import Ints, View
    from ..weights import Packed

_VECTORS, _TILE_ROWS = 4, 3  # as in recur.c
_MOST_TASK_ROWS = 24
# For each op: its `cell` in recur.c, its count of gates, and its activations.
_CELLS = {
    "RNN": (0, 1, ["tanh"]),
    "GRU": (1, 3, ["sigmoid", "tanh"]),
    "LSTM": (3, 4, ["sigmoid", "tanh", "tanh"]),
}


class GatePanels:
    """The packing of weights (directions, rows, depth), whose rows are cut into `gates` matrices."""

    def __init__(self, gates: int = 1, vectors: int = 0) -> None:
        self.gates = gates
        self.vectors = vectors

    def pack(self, plan: Plan, w: View) -> View:
        directions, rows, depth = w.shape
        matrices = reshape(plan, w, (directions, self.gates, rows // self.gates, depth))
        return pack_panels(plan, matrices.permuted([0, 1, 3, 2]), self.vectors)

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        matrices = unpack_panels(plan, packed, shape[1] // self.gates)
        return reshape(plan, matrices.permuted([0, 1, 3, 2]), shape)


@lowers(
    "RNN",
    "GRU",
    "LSTM",
    takes="float32 float32 float32 float32 int32 float32",
    kernels=["recur", "gemm", "pack", "copy"],
)
class Recurrence:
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
        cell, self._gates, usual = _CELLS[node.op]
        require(direction in ("forward", "reverse", "bidirectional"), "unknown direction")
        self._directions, self._reversed = 1 + (direction == "bidirectional"), direction == "reverse"
        names = [it.lower() for it in activations]
        require(names in ([], usual * 2, usual * self._directions), "its activations are not the usual ones")
        require(len(node.inputs) < 8 and not input_forget, "it has peepholes or coupled gates")
        self._cell = cell + (node.op == "GRU" and linear_before_reset != 0)
        self._states = 1 + (node.op == "LSTM")
        self._size, self._swap = hidden_size, [1, 0, 2] if layout else [0, 1, 2]
        self.packings = {1: GatePanels(), 2: GatePanels(self._gates, _VECTORS)}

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
            and (not lengths or lengths.shape == (batch,))
            and x.size * size,
            "the shapes do not fit, or are empty",
        )
        bias = bias and dense(plan, bias)
        projected = plan.new("float32", (directions, steps * batch, columns))
        inputs, weights = x.broadcast((directions, *x.shape)), w.view.permuted([0, 2, 3, 4])
        multiply(plan, projected, inputs, weights, bias and bias.sliced(1, 0, columns))

        states = [self._state(plan, it, batch, size) for it in (initial_h, initial_c)[: self._states]]
        y = plan.new("float32", (steps, directions, batch, size))
        tiles = parts(batch, _TILE_ROWS * parts(plan.threads, directions))
        task_rows = min(batch, _MOST_TASK_ROWS, tiles * _TILE_ROWS)
        padded = r.view.shape[-3] * r.view.shape[-1]
        scratch = plan.new("float32", (plan.threads, self._gates, task_rows, padded))
        views = [*[*states, None][:2], y, scratch, projected, r.view, bias, lengths and dense(plan, lengths)]
        numbers = (self._cell, self._gates, steps, directions, batch, size, self._reversed, task_rows)
        plan.call("recur", directions * parts(batch, task_rows), views, numbers)
        return y.permuted([2, 0, 1, 3]) if self._swap[0] else y, *[it.permuted(self._swap) for it in states]

    def _state(self, plan: Plan, initial: View | None, batch: int, size: int) -> View:
        """A copy for the kernel to update."""
        state = plan.new("float32", (self._directions, batch, size))
        if not initial:
            return copy(plan, state, known("float32", [0], ()))
        require(
            initial.rank == 3 and initial.permuted(self._swap).shape == state.shape, "a state does not fit"
        )
        return copy(plan, state, initial.permuted(self._swap))
