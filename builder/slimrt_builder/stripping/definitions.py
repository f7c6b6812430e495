"""Splits a module into its top-level definitions, each with the symbols that it binds and uses."""

import ast
from dataclasses import dataclass, field
from functools import cache, cached_property

from ..source import runtime_modules
from .caching import remembered
from .cleaning import clean
from .scopes import MARK, SymbolMarker, bound_names, imported_symbols
from .shrinking import shorten_locals, squeeze
from .unparsing import unparse


@dataclass(frozen=True)
class Definition:
    """One top-level statement, as text in which every global is a marked symbol."""

    text: str
    binds: frozenset[str]
    locals: frozenset[str]
    builtins: frozenset[str]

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
    for statement, binds in statements:
        marker = SymbolMarker(name, module.symbols)
        marked = marker.visit(statement)
        variables = frozenset(marker.locals | shorten_locals(marked, marker.builtins))
        module.definitions.append(
            Definition(squeeze(unparse(marked)), binds, variables, frozenset(marker.builtins))
        )
    return module


def _add_external(module: Module, statement: ast.Import | ast.ImportFrom) -> None:
    origin = f"from {statement.module} " if isinstance(statement, ast.ImportFrom) else ""
    for alias in statement.names:
        assert alias.asname or "." not in alias.name, f"write `import {alias.name} as NAME`"
        name, text = alias.asname or alias.name, f"{origin}import {alias.name}"
        module.symbols[name] = f"{text}:{name}"
        module.external[f"{text}:{name}"] = text
