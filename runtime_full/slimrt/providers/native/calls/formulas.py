"""Formulas: elementwise float arithmetic, any amount of it in one pass over memory. formula.c runs them."""

from __future__ import annotations

from .... import components
from ....errors import require
from ..views import ARENA, broadcast_shape, known
from .abi import FIRST_FUNCTION, FORMULA_REGISTERS, INSTRUCTION, MAX_OPERANDS, OPCODE
from .loops import fuse_loop, loop, new_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeAlias

    from ..plan import Plan
    from ..views import Ints, View

    Operand: TypeAlias = "Term | float"

_NOTHING = -0.0  # adding it changes no number, not even a zero's sign


class Term:
    """An operation on other terms, with up to two constants. Arithmetic on terms and floats makes terms.

    Each step of that arithmetic rounds to float32, as a node of its own would: "affine" rounds twice.
    """

    __slots__ = ("operands", "operation", "p", "q")

    def __init__(self, operation: str, *operands: Operand, p: float = 0.0, q: float = _NOTHING) -> None:
        self.operation = operation
        self.operands: list[Term] = [*map(as_term, operands)]
        self.p, self.q = p, q

    def __add__(self, other: Operand) -> Term:
        if isinstance(other, Term):
            return Term("add", self, other)
        if self.operation == "affine" and self.q is _NOTHING:
            return Term("affine", *self.operands, p=self.p, q=other)
        return Term("affine", self, p=1, q=other)

    def __mul__(self, other: Operand) -> Term:
        if isinstance(other, Term):
            return Term("multiply", self, other)
        return self if other == 1 else Term("affine", self, p=other)

    def __sub__(self, other: Operand) -> Term:
        return Term("subtract", self, other) if isinstance(other, Term) else self + -other

    def __rsub__(self, other: float) -> Term:
        return self * -1 + other

    def __truediv__(self, other: Operand) -> Term:
        # Multiplying by the reciprocal could leave 6 / 3 just below 2.
        return Term("divide", self, other) if isinstance(other, Term) else Term("divide_by", self, p=other)

    def __rtruediv__(self, other: float) -> Term:
        return Term("divide", other, self)

    __radd__, __rmul__ = __add__, __mul__


def as_term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else Term("fill", p=operand)


class Formula:
    """A function of `count` terms, compiled once. Its result has at least `rank` axes.

    Make it at load, where the trace sees which functions it has. One made later must have them in `needs`.
    """

    def __init__(self, function: Callable[..., Operand], count: int, rank: int = 0) -> None:
        require(count < MAX_OPERANDS, "too many operands")
        inputs = [Term("input") for _ in range(count)]
        result = as_term(function(*inputs))
        instructions = _compile(Term("affine", result, p=1) if result in inputs else result, inputs)
        self._length = len(instructions)
        self._program = known("uint8", b"".join(instructions))
        self._min_shape = (1,) * rank

    def __call__(self, plan: Plan, *operands: View) -> View:
        """The result. It may overwrite an operand that no later step reads, so use none afterwards."""
        shape, roomy = plan.memoize(_result_shape, operands, self._min_shape)
        spare = [operands[index] for index in roomy if _is_spare(operands[index], operands)]
        for y in spare:
            is_last_result = plan.unfinished and plan.unfinished[0].storage is y.storage
            if is_last_result and fuse_loop(plan, "formula", [y, *operands], self._length, self._program):
                return y
        y = spare[0] if spare else new_like(plan, "float32", shape, operands)
        loop(plan, "formula", [y, *operands], self._length, self._program)
        return y


def _result_shape(operands: Sequence[View], min_shape: Ints) -> tuple[Ints, list[int]]:
    """Also the positions of the operands that are laid out as a result could be."""
    require(all(view.dtype == "float32" for view in operands), "formulas are for float32")
    shape = broadcast_shape([min_shape, *[view.shape for view in operands]])
    return shape, [
        index for index, view in enumerate(operands) if view.shape == shape and view.is_dense(view.order)
    ]


def _is_spare(view: View, operands: tuple[View, ...]) -> bool:
    storage = view.storage
    if storage.base != ARENA or storage.readers > 1 or storage.size != 4 * view.size:
        return False
    return not [other for other in operands if other.storage is storage and other is not view]


def _add_in_order(term: Term, terms: dict[Term, None]) -> None:
    """Add a term that must be computed, after all those that it reads."""
    if term not in terms and term.operation != "input":
        for operand in term.operands:
            _add_in_order(operand, terms)
        terms[term] = None


def _compile(result: Term, inputs: list[Term]) -> list[bytes]:
    """Register 0 is the result, and the inputs follow. Only the last instruction writes to any of those."""
    registers = {term: number for number, term in enumerate([result, *inputs])}
    terms: dict[Term, None] = {}
    _add_in_order(result, terms)
    last_reader = {operand: term for term in terms for operand in term.operands if operand in terms}
    free, instructions = [*range(FORMULA_REGISTERS - 1, len(inputs), -1)], []
    for term in terms:
        free += sorted({registers[operand] for operand in term.operands if last_reader.get(operand) is term})
        if term is not result:
            require(free, "the formula needs too many registers")
            registers[term] = free.pop()
        if (opcode := OPCODE.index(term.operation)) >= FIRST_FUNCTION:
            components.select(f"c/formula/{term.operation}")
        sources = [registers[operand] for operand in term.operands or [term]]
        instructions.append(
            INSTRUCTION.pack(
                operation=opcode,
                result=registers[term],
                x=sources[0],
                y=sources[-1],
                p=term.p,
                q=term.q,
            )
        )
    return instructions
