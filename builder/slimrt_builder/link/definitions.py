"""Splits a module into its top-level definitions, each with the symbols that it binds and uses."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property

from ..catalogue.cache import remembered
from ..catalogue.source import imported_symbols, runtime_modules, within_scope
from .attributes import short_attributes, shorten_attributes
from .cleaner import clean
from .minifier import drop_slashes, shorten_locals, squeeze
from .parameters import Callers, find_callers, make_positional
from .scopes import MARK, SymbolMarker, bound_names
from .unparser import unparse

_INTERNAL = (
    "arrays", "buffers", "components", "dtypes", "plain_values", "system", "engine.", "formats.", "ops.",
    "passes.", "providers.", "session.", "tuning.",
)  # fmt: skip


@dataclass(frozen=True)
class Definition:
    """One top-level statement, as text in which every global is a marked symbol."""

    text: str
    binds: frozenset[str]
    locals: frozenset[str]
    builtins: frozenset[str]
    # Whether there is a function or a class among what it binds; and its symbol, if that is all that it is.
    keeps_name: bool
    defines: str

    @cached_property
    def uses(self) -> list[str]:
        return MARK.findall(self.text)


@dataclass
class Module:
    definitions: list[Definition] = field(default_factory=list)
    # The symbol behind each top-level name: its own, or for an import, the one that it imports.
    symbols: dict[str, str] = field(default_factory=dict)
    # Imports from outside the runtime, by symbol. Modules that import the same thing share a symbol.
    external: dict[str, str] = field(default_factory=dict)
    public_names: list[str] = field(default_factory=list)


@cache
def split_module(name: str, source: str) -> Module:
    is_unchanged = source == runtime_modules().get(name)
    return remembered(name, lambda: _split(name, source)) if is_unchanged else _split(name, source)


def _split(name: str, source: str) -> Module:
    module, statements = Module(), []
    for statement in clean(source).body:
        match statement:
            case ast.ImportFrom(level=level) if level:
                module.symbols |= imported_symbols(name, statement)
            case ast.Import() | ast.ImportFrom():
                _add_external(module, statement)
            case ast.Assign([ast.Name("__all__")], names):
                module.public_names = ast.literal_eval(names)
            case _:
                own = {bound: f"{name}:{bound}" for bound in bound_names([statement])}
                module.symbols |= own
                statements.append((statement, frozenset(own.values())))
    if module.public_names and "__getattr__" in module.symbols:  # which `import *` must not take
        module.public_names.append("__getattr__")
    named = ast.ClassDef | ast.FunctionDef
    for statement, binds in statements:
        keeps_name = any(isinstance(node, named) for node in within_scope([statement]))
        defines = min(binds) if isinstance(statement, named) else ""
        if name in runtime_modules():
            make_positional(statement, _callers(), is_internal=_is_internal(name))
            shorten_attributes(statement, _attributes())
        marker = SymbolMarker(name, module.symbols)
        marked = marker.visit(statement)
        variables = frozenset(marker.locals | shorten_locals(marked, marker.builtins))
        if _is_internal(name):
            drop_slashes(marked)
        text, builtins = squeeze(unparse(marked)), frozenset(marker.builtins)
        module.definitions.append(Definition(text, binds, variables, builtins, keeps_name, defines))
    return module


@cache
def _callers() -> Callers:
    return remembered("callers", lambda: find_callers(map(clean, runtime_modules().values())))


@cache
def _attributes() -> dict[str, str]:
    def trees(are_internal: bool) -> Iterator[ast.Module]:
        return (clean(text) for name, text in runtime_modules().items() if _is_internal(name) == are_internal)

    return remembered("attributes", lambda: short_attributes(trees(True), trees(False)))


def _is_internal(module: str) -> bool:
    """Whether users of a wheel never get hold of its classes."""
    return module.startswith(_INTERNAL) and module not in ("engine.options", "providers.protocol")


def _add_external(module: Module, statement: ast.Import | ast.ImportFrom) -> None:
    origin = f"from {statement.module} " if isinstance(statement, ast.ImportFrom) else ""
    for alias in statement.names:
        assert alias.asname or "." not in alias.name, f"write `import {alias.name} as NAME`"
        name, text = alias.asname or alias.name, f"{origin}import {alias.name}"
        module.symbols[name] = f"{text}:{name}"
        module.external[f"{text}:{name}"] = text
