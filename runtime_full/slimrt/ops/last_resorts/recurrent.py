"""RNN, GRU and LSTM with any options. The plan holds a few calls for each step of the sequence."""

from __future__ import annotations

from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.formulas import Formula, Term
from ...providers.native.calls.loops import copy
from ...providers.native.calls.typed import where
from ...providers.native.views import filled
from ..recurrent_core import read_direction
from .activations import named_activation
from .generic import checked_indices, compare, float_formula, on_floats, scalar_like, with_axis
from .products import multiplier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import View
    from .activations import Activation

    # From one step's projected input and the states to the new states, the hidden one first.
    Cell = Callable[..., list[View]]

# For each op: its count of gates, and its usual activations.
_CELLS = {"RNN": (1, ["Tanh"]), "GRU": (3, ["Sigmoid", "Tanh"]), "LSTM": (4, ["Sigmoid", "Tanh", "Tanh"])}


def _clipped(function: Activation, limit: float | None) -> Activation:
    return function if limit is None else lambda x: function(Term("clip", x, p=-limit, q=limit))


def _parts(x: View, count: int) -> list[View]:
    size = x.shape[-1] // count
    return [x.sliced(-1, part * size, size) for part in range(count)]


def _rnn_cell(plan: Plan, r: View, activate: Activation) -> Cell:
    recall, advance = multiplier(plan, r), float_formula(r.dtype, lambda a, b: activate(a + b), 2)
    return lambda projected, h: [advance(plan, recall(h), projected)]


def _gru_cell(plan: Plan, r: View, gate: Activation, propose: Activation, reset_bias: View | None) -> Cell:
    """A reset gate that comes after the product scales a part of the bias too: the `reset_bias`."""
    size = r.shape[0]
    recall_gates, recall = (
        multiplier(plan, r.sliced(1, 0, 2 * size)),
        multiplier(plan, r.sliced(1, 2 * size, size)),
    )
    open_gates = float_formula(r.dtype, lambda a, b: gate(a + b), 2)
    scale = float_formula(r.dtype, lambda reset, x, bias: reset * (x + bias), 3)

    def mix(update: Term, recalled: Term, projected: Term, h: Term) -> Term:
        candidate = propose(recalled + projected)
        return candidate + update * (h - candidate)

    advance, zero = float_formula(r.dtype, mix, 4), scalar_like(r, 0)

    def cell(projected: View, h: View) -> list[View]:
        update, reset = _parts(open_gates(plan, recall_gates(h), projected.sliced(1, 0, 2 * size)), 2)
        recalled = (
            scale(plan, reset, recall(h), reset_bias) if reset_bias else recall(scale(plan, reset, h, zero))
        )
        return [advance(plan, update, recalled, projected.sliced(1, 2 * size, size), h)]

    return cell


def _lstm_cell(
    plan: Plan, r: View, functions: list[Activation], peepholes: View | None, is_coupled: int
) -> Cell:
    gate, propose, emit = functions
    peeps = _parts(peepholes, 3) if peepholes else []

    def peeping(sums: Term, c: Term, peep: Term | None) -> Term:
        return gate(sums + peep * c if peep else sums)

    def keep(c: Term, admit: Term, forget: Term, candidate: Term, *peeps: Term) -> Term:
        admit_peep, forget_peep = peeps or (None, None)
        admitted = peeping(admit, c, admit_peep)
        return (1 - admitted if is_coupled else peeping(forget, c, forget_peep)) * c + admitted * propose(
            candidate
        )

    def release(c: Term, sums: Term, peep: Term | None = None) -> Term:
        return peeping(sums, c, peep) * emit(c)

    recall, add = multiplier(plan, r), float_formula(r.dtype, lambda a, b: a + b, 2)
    next_c = float_formula(r.dtype, keep, 6 if peeps else 4)
    next_h = float_formula(r.dtype, release, 3 if peeps else 2)

    def cell(projected: View, h: View, c: View) -> list[View]:
        admit, output, forget, candidate = _parts(add(plan, recall(h), projected), 4)
        c = next_c(plan, c, admit, forget, candidate, *peeps[::2])
        return [next_h(plan, c, output, *peeps[1:2]), c]

    return cell


def _unroll(
    plan: Plan,
    cell: Cell,
    projected: View,
    states: list[View],
    lengths: View | None,
    y: View,
    backwards: bool,
) -> list[View]:
    """Fill `y` with one direction's hidden states, and return the last of each state."""

    def unless_ended(step: int, running: list[View], ended: list[View]) -> list[View]:
        if not lengths:
            return running
        goes_on = compare(plan, "Less", scalar_like(lengths, step), lengths)
        return [where(plan, goes_on, *choices) for choices in zip(running, ended)]

    zero = scalar_like(y, 0)
    for step in range(y.shape[0])[:: -1 if backwards else 1]:
        updated = cell(projected.at(step), *states)
        # Rows that have ended keep their state, so going backwards each starts at its own end.
        hidden, *states = unless_ended(step, [updated[0], *updated], [zero, *states])
        copy(plan, y.at(step), hidden)
    return unless_ended(0, states, [zero] * len(states))


@last_resort(
    "RNN-7", "GRU-7", "LSTM-7", id="native/last_resort/recurrence",
    takes="float32|float64 float32|float64 float32|float64 float32|float64 int32 float32|float64",
    needs=["c/gemm", "c/pack", "c/where", "c/locate", "c/wide_product", "c/doubles"],
)  # fmt: skip
class UnrolledRecurrenceLowering:
    def __init__(
        self,
        *,
        activation_alpha: Sequence[float] = (),
        activation_beta: Sequence[float] = (),
        activations: Sequence[str] = (),
        clip: float | None = None,
        direction: str = "forward",
        hidden_size: int | None = None,
        input_forget: int = 0,
        layout: int = 0,
        linear_before_reset: int = 0,
        node: Node,
    ) -> None:
        self._op, (self._gates, usual), self._backwards = node.op, _CELLS[node.op], read_direction(direction)
        count, names = len(usual), activations or usual * 2
        require(len(names) >= count * len(self._backwards), "it has too few activations")
        require(layout in (0, 1), "its layout is unknown")
        parameters = iter(activation_alpha), iter(activation_beta)
        # An LSTM's third function, of its cell, is the one whose input is not clipped.
        functions = [
            _clipped(named_activation(name, *parameters), None if index % count == 2 else clip)
            for index, name in enumerate(names)
        ]
        for function in functions:  # now, so that the trace sees which parts of formula.c the cells will use
            Formula(function, 1)
        self._functions = [functions[start : start + count] for start in range(0, len(functions), count)]
        self._size, self._swap = hidden_size, [1, 0, 2] if layout else [0, 1, 2]
        self._is_coupled, self._resets_late = input_forget, linear_before_reset

    def __call__(
        self,
        plan: Plan,
        x: View,
        w: View,
        r: View,
        bias: View | None = None,
        lengths: View | None = None,
        initial_h: View | None = None,
        initial_c: View | None = None,
        peepholes: View | None = None,
        /,
    ) -> tuple[View, ...]:
        require(x.rank == r.rank == 3, "the input and the weights must have three axes")
        x, directions, size = x.permuted(self._swap), len(self._backwards), r.shape[2]
        (steps, batch, depth), columns = x.shape, self._gates * size
        finals = [plan.new(x.dtype, (directions, batch, size)) for _ in range(1 + (self._op == "LSTM"))]
        zeros = filled(x.dtype, 0, finals[0].shape).permuted(self._swap)
        initials = [initial or zeros for initial in (initial_h, initial_c)[: len(finals)]]
        bias = bias or filled(x.dtype, 0, (directions, 2 * columns))
        require(
            (w.shape, r.shape) == ((directions, columns, depth), (directions, columns, size))
            and self._size in (None, size)
            and bias.shape == (directions, 2 * columns)
            and all(initial.shape == zeros.shape for initial in initials)
            and (not lengths or lengths.shape == (batch,))
            and (not peepholes or peepholes.shape == (directions, 3 * size)),
            "the shapes do not fit",
        )
        lengths = lengths and with_axis(checked_indices(plan, lengths, steps + 1), 1)
        y = plan.new(x.dtype, (steps, directions, batch, size))
        for index, backwards in enumerate(self._backwards):
            added, cell = self._cell(plan, index, r, bias, peepholes)
            projected = on_floats(
                plan, lambda x, bias: x + bias, multiplier(plan, w.at(index).permuted([1, 0]))(x), added
            )
            states = [initial.permuted(self._swap).at(index) for initial in initials]
            hidden = y.permuted([1, 0, 2, 3]).at(index)
            for final, state in zip(
                finals, _unroll(plan, cell, projected, states, lengths, hidden, backwards)
            ):
                copy(plan, final.at(index), state)
        return y.permuted([2, 0, 1, 3]) if self._swap[0] else y, *[
            final.permuted(self._swap) for final in finals
        ]

    def _cell(self, plan: Plan, index: int, r: View, bias: View, peepholes: View | None) -> tuple[View, Cell]:
        """For one direction: the bias to add to the projected input, and the cell."""
        matrix, functions, (of_input, of_state) = (
            r.at(index).permuted([1, 0]),
            self._functions[index],
            _parts(bias.at(index), 2),
        )
        added = on_floats(plan, lambda a, b: a + b, of_input, of_state)
        if self._op == "RNN":
            return added, _rnn_cell(plan, matrix, *functions)
        if self._op == "LSTM":
            return added, _lstm_cell(
                plan, matrix, functions, peepholes and peepholes.at(index), self._is_coupled
            )
        reset_bias = None
        if self._resets_late:
            reset_bias = _parts(of_state, 3)[2]
            copy(plan, _parts(added, 3)[2], _parts(of_input, 3)[2])
        return added, _gru_cell(plan, matrix, functions[0], functions[1], reset_bias)
