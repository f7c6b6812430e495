"""Symbolic sizes: numbers that act as ints, and write all that is done with them to a tape.

Evaluating the tape on other sizes gives the numbers that the same code would compute from those. That holds
only while the code would take the same branches, so each comparison leaves a guard. Any use that a tape
cannot follow, such as `range(size)`, specialises the symbol: it leaves a guard on its very value.
"""

from __future__ import annotations

import operator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeAlias

    Operation: TypeAlias = Callable[[Any, Any], Any]
    # An operation, the slots of its operands, and the slot of its result. Where that is full, it is a guard.
    Instruction: TypeAlias = tuple[Operation, int, int, int]

_COMPARISONS = operator.lt, operator.le, operator.eq
_LARGE, _SCRAMBLER = 1 << 28, 2654435761


def _method(operation: Operation, swapped: bool = False) -> Operation:
    def method(self: Symbol, other: Any) -> Any:
        tape = self.tape
        if tape and (isinstance(other, int) or (type(other) is float and operation in _COMPARISONS)):
            return tape.apply(operation, other, self) if swapped else tape.apply(operation, self, other)
        if other is None:
            return NotImplemented
        return operation(other, int(self)) if swapped else operation(int(self), other)

    return method


class Symbol:
    """`value` is what it is now. `witness` is what it would be if the open sizes were large and unrelated.

    It is no subclass of int, since C code would then read its value unseen. With no `tape`, it is a constant.
    """

    __slots__ = ("slot", "tape", "value", "witness")
    __class__ = int  # type: ignore[assignment]  # for `isinstance`

    def __init__(self, tape: Tape, slot: int, value: Any, witness: int) -> None:
        self.tape: Tape | None = tape
        self.slot, self.value, self.witness = slot, value, witness

    def __index__(self) -> Any:
        if self.tape:
            self.tape.apply(operator.eq, self, self.value)
            self.tape = None
        return self.value

    __add__ = __radd__ = _method(operator.add)
    __mul__ = __rmul__ = _method(operator.mul)
    __sub__, __rsub__ = _method(operator.sub), _method(operator.sub, swapped=True)
    __floordiv__, __rfloordiv__ = _method(operator.floordiv), _method(operator.floordiv, swapped=True)
    __mod__, __rmod__ = _method(operator.mod), _method(operator.mod, swapped=True)
    __lt__, __gt__ = _method(operator.lt), _method(operator.lt, swapped=True)
    __le__, __ge__ = _method(operator.le), _method(operator.le, swapped=True)
    __eq__ = _method(operator.eq)

    def __bool__(self) -> bool:
        return self != 0

    def __neg__(self) -> Any:
        return 0 - self

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __divmod__(self, other: int) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: int) -> Any:
        return other // self, other % self

    def __hash__(self) -> int:
        return hash(int(self))

    def __repr__(self) -> str:
        return repr(int(self))

    def __format__(self, spec: str) -> str:
        return format(int(self), spec)

    def __getattr__(self, name: str) -> Any:
        return getattr(int(self), name)


def _appended(items: tuple[Any, ...], item: object) -> tuple[Any, ...]:
    return (*items, item)


def _called(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    return function(*arguments)


class Tape:
    """Straight-line code over slots. `constants` has a value for each slot, or None where it is computed."""

    def __init__(self) -> None:
        self.constants: list[Any] = []
        self.instructions: list[Instruction] = []
        self._slots: dict[object, int] = {}  # of constants
        self._results: dict[object, Any] = {}  # layers repeat, and so each instruction is written once
        self._symbols: dict[tuple[object, int], Symbol] = {}

    def symbol(self, value: object, witness: int = 0) -> Any:
        """A new one. With no `witness`, it is taken to be unrelated to all others."""
        slot = len(self.constants)
        self.constants.append(None)
        witness = witness or (slot + 1) * _SCRAMBLER % _LARGE + _LARGE
        symbol = self._symbols[value, witness] = Symbol(self, slot, value, witness)
        return symbol

    def slot(self, operand: Any) -> int:
        if type(operand) is Symbol:
            if operand.tape is self:
                return operand.slot
            operand = operand.__index__()
        slot = self._slots.setdefault((type(operand), operand), len(self.constants))
        if slot == len(self.constants):
            self.constants.append(operand)
        return slot

    def apply(self, operation: Operation, a: Any, b: Any) -> Any:
        """Arithmetic or a comparison. Where the result is not a new symbol, the instruction is a guard."""
        key = operation, self.slot(a), self.slot(b)
        result = self._results.get(key)
        if result is None:
            result = operation(_value(a), _value(b))
            if operation not in _COMPARISONS:
                result = self._symbol_for(operation, result, _witness(a), _witness(b))
            self._results[key] = result
            self.instructions.append((*key, self.slot(result)))
        return result

    def _symbol_for(self, operation: Operation, value: int, a: int, b: int) -> Any:
        """A result that agrees with a constant or a symbol both in value and as a witness is most likely the
        same function of the open sizes, as 64 * n // 64 is n. Using that one keeps the layers alike."""
        is_division = operation in (operator.floordiv, operator.mod)
        if operation is operator.mod or (is_division and (not b or a % b)):
            return self.symbol(value)  # rounding would make it agree by chance
        witness = operation(a, b)
        twin = value if witness == value else self._symbols.get((value, witness))
        return self.symbol(value, 0 if is_division else witness) if twin is None else twin

    def compute(self, operation: Operation, a: Any, b: Any) -> Any:
        """Any pure function, whose branches leave no guards."""
        key = operation, self.slot(a), self.slot(b)
        if key not in self._results:
            self._results[key] = self.symbol(operation(_value(a), _value(b)))
            self.instructions.append((*key, self._results[key].slot))
        return self._results[key]

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """For a function under `opaque`."""
        results = self.compute(_called, function, self._tuple(arguments))
        if type(results.value) is not tuple:
            return results
        return tuple([self.compute(operator.getitem, results, index) for index in range(len(results.value))])

    def _tuple(self, items: tuple[Any, ...]) -> Any:
        built = ()
        for item in items:
            built = self.compute(_appended, built, self._tuple(item) if type(item) is tuple else item)
        return built

    @staticmethod
    def integers(items: Sequence[int], width: int) -> tuple[int, ...]:
        """For `known`, which cannot pack symbols. They must fit in `width` bytes."""
        limit = 1 << 8 * width - 1
        if not all(-limit <= item < limit for item in items):
            raise OverflowError
        return tuple(items)

    def close(self) -> None:
        """Make its symbols constants: some may live on in a lowering's cache."""
        for symbol in self._symbols.values():
            symbol.tape = None
        del self._slots, self._results, self._symbols


def _value(operand: Any) -> Any:
    return operand.value if type(operand) is Symbol else operand


def _witness(operand: Any) -> Any:
    return operand.witness if type(operand) is Symbol and operand.tape else _value(operand)


def evaluate(instructions: Sequence[Instruction], slots: list[Any]) -> bool:
    """Fill the empty slots, and say whether all guards hold."""
    try:
        for operation, a, b, to in instructions:
            result = operation(slots[a], slots[b])
            if slots[to] is None:
                slots[to] = result
            elif slots[to] != result:
                return False
    except ZeroDivisionError:
        return False
    return True
