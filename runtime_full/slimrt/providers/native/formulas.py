"""Formulas: elementwise float arithmetic, any amount of it in one pass over memory. formula.c runs them."""

from __future__ import annotations

import struct

from .loops import MOST_OPERANDS, fuse_loop, loop, new_like
from .views import ARENA, broadcast_shape, known, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeAlias

    from .plan import Plan
    from .views import Ints, View

    Operand: TypeAlias = "Term | float"

# In the order of `operation` in formula.c.
OPERATIONS = (
    "fill", "affine", "add", "subtract", "multiply", "divide", "divide_by", "maximum", "minimum", "clip",
    "abs", "sqrt", "exp", "expm1", "log", "tanh", "erf", "gelu", "fast_gelu", "sigmoid", "swish",
    "hard_swish", "prelu", "leaky_relu", "round", "floor", "sign", "log1p", "sine", "power",
)  # fmt: skip
_REGISTERS = 16
_NOTHING = -0.0  # adding it changes no number, not even a zero's sign


class Term:
    """An operation on other terms, with up to two constants. Arithmetic on terms and floats makes terms."""

    __slots__ = ("operands", "operation", "p", "q")

    def __init__(self, operation: str, *operands: Operand, p: float = 0.0, q: float = _NOTHING) -> None:
        self.operation = operation
        self.operands: list[Term] = [*map(as_term, operands)]
        self.p, self.q = p, q

    def __add__(self, other: Operand) -> Term:
        if isinstance(other, Term):
            return Term("add", self, other)
        if self.operation == "affine" and self.q == 0:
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
    """A function of `count` terms, compiled once. Its result has at least `rank` axes."""

    def __init__(self, function: Callable[..., Operand], count: int, rank: int = 0) -> None:
        require(count < MOST_OPERANDS, "too many operands")
        inputs = [Term("input") for _ in range(count)]
        result = as_term(function(*inputs))
        instructions = _compile(Term("affine", result, p=1) if result in inputs else result, inputs)
        self._length = len(instructions)
        self._program = known("uint8", b"".join(instructions))
        self._least_shape = (1,) * rank

    def __call__(self, plan: Plan, *operands: View) -> View:
        """The result. It may overwrite an operand that no later step reads, so use none afterwards."""
        shape, roomy = plan.recall(_result_shape, operands, self._least_shape)
        spare = [operands[index] for index in roomy if _is_spare(operands[index], operands)]
        for y in spare:
            is_last_result = plan.unfinished and plan.unfinished[0].storage is y.storage
            if is_last_result and fuse_loop(plan, "formula", [y, *operands], self._length, self._program):
                return y
        y = spare[0] if spare else new_like(plan, "float32", shape, operands)
        loop(plan, "formula", [y, *operands], self._length, self._program)
        return y


def _result_shape(operands: Sequence[View], least: Ints) -> tuple[Ints, list[int]]:
    """Also the positions of the operands that are laid out as a result could be."""
    require(all(it.dtype == "float32" for it in operands), "formulas are for float32")
    shape = broadcast_shape([least, *[it.shape for it in operands]])
    return shape, [index for index, it in enumerate(operands) if it.shape == shape and it.is_dense(it.order)]


def _is_spare(view: View, operands: tuple[View, ...]) -> bool:
    storage = view.storage
    if storage.base != ARENA or storage.readers > 1 or storage.size != 4 * view.size:
        return False
    return not [it for it in operands if it.storage is storage and it is not view]


def _compile(result: Term, inputs: list[Term]) -> list[bytes]:
    """Register 0 is the result, and the inputs follow. Only the last instruction writes to any of those."""
    registers = {term: number for number, term in enumerate([result, *inputs])}
    terms: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term not in terms and term not in inputs:
            for operand in term.operands:
                visit(operand)
            terms[term] = None

    visit(result)
    last_reader = {operand: term for term in terms for operand in term.operands if operand in terms}
    free, instructions = [*range(_REGISTERS - 1, len(inputs), -1)], []
    for term in terms:
        free += sorted({registers[it] for it in term.operands if last_reader.get(it) is term})
        if term is not result:
            require(free, "the formula needs too many registers")
            registers[term] = free.pop()
        sources = [registers[it] for it in term.operands or [term]]
        fields = OPERATIONS.index(term.operation), registers[term], sources[0], sources[-1], term.p, term.q
        instructions.append(struct.pack("4B2f", *fields))
    return instructions
