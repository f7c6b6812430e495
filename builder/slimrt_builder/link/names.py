"""Names the symbols of the linked module. A function or a class keeps its own, which tracebacks show."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from itertools import product
from string import ascii_letters, ascii_uppercase
from typing import NamedTuple

from .definitions import Definition


class Names(NamedTuple):
    """By symbol: the name that it is defined under, and the one that code uses, which may be an alias."""

    own: dict[str, str]
    used: dict[str, str]


def choose_names(
    symbols: Sequence[str],
    uses: Mapping[Definition, Sequence[str]],
    roots: Container[str],
    imported: Collection[str],
) -> Names:
    """No name may be taken, hide a builtin, or be hidden by a local. The most used get the shortest."""
    counts = Counter(symbol for used in uses.values() for symbol in used)
    taken = {name for definition in uses for name in definition.builtins}
    hidden_by: dict[str, set[str]] = defaultdict(set)
    for definition, used in uses.items():
        for symbol in used:
            if symbol not in definition.binds or used.count(symbol) > 1:
                hidden_by[symbol].update(definition.locals)
    shown = {symbol for definition in uses if definition.keeps_name for symbol in definition.binds}
    can_have_alias = {*(definition.defines for definition in uses), *imported}

    def claim(symbol: str, candidates: Iterator[str]) -> str:
        name = next(name for name in candidates if name not in taken and name not in hidden_by[symbol])
        taken.add(name)
        return name

    own = {
        symbol: claim(symbol, _spellings(symbol.partition(":")[2]))
        for symbol in symbols
        if symbol in shown or symbol in roots or symbol in imported
    }
    names, short_names = Names(own, dict(own)), _short_names()
    for symbol in sorted(symbols, key=lambda symbol: -counts[symbol]):
        if symbol not in own:
            own[symbol] = names.used[symbol] = claim(symbol, short_names)
        elif symbol in can_have_alias and _repays_an_alias(own[symbol], counts[symbol] - (symbol in shown)):
            names.used[symbol] = claim(symbol, short_names)
    return names


def _repays_an_alias(name: str, uses: int) -> bool:
    return uses * (len(name) - 2) > len(f"\nAb={name}")


def _spellings(name: str) -> Iterator[str]:
    while True:
        yield name
        name += "_"


def _short_names() -> Iterator[str]:
    """Each starts with a capital, as few locals do, and none is long enough to be a keyword."""
    for length in range(3):
        yield from map("".join, product(ascii_uppercase, *[ascii_letters] * length))
