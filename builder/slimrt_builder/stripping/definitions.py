"""Splits a module into top-level definitions, and finds what each refers to."""

import ast
import symtable
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from ..source import resolve_import, runtime_modules
from .cleaning import clean

# A module and one of its top-level names. The name "*" stands for all of them.
Reference = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Definition:
    """One top-level statement, or one name of an import."""

    module: str
    statement: ast.stmt
    imported_modules: dict[str, str]

    @cached_property
    def text(self) -> str:
        return ast.unparse(self.statement)

    @cached_property
    def names(self) -> frozenset[str]:
        """What it binds. A statement that binds nothing stays with its module."""
        match self.statement:
            case ast.FunctionDef(name) | ast.ClassDef(name):
                return frozenset([name])
        return frozenset(
            it.get_name() for it in self._symbols.get_symbols() if it.is_assigned() or it.is_imported()
        )

    @cached_property
    def references(self) -> frozenset[Reference]:
        used = set(_globals_read(self._symbols))
        references = {(self.module, name) for name in used}
        # Of an imported module, only the attributes that are named count, unless it is passed around whole.
        named = set()
        for node in ast.walk(self.statement):
            match node:
                case ast.ImportFrom(level=level) if level:
                    references.update(imported(self.module, node, alias.name) for alias in node.names)
                case ast.Attribute(ast.Name(name) as base, attribute) if (
                    name in used & self.imported_modules.keys()
                ):
                    references.add((self.imported_modules[name], attribute))
                    named.add(base)
                case ast.Name(name) if name in used & self.imported_modules.keys() and node not in named:
                    references.add((self.imported_modules[name], "*"))
        return frozenset(references)

    @cached_property
    def _symbols(self) -> symtable.SymbolTable:
        return symtable.symtable(self.text, self.module, "exec")


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    """Going by scopes keeps a local variable from holding on to a kernel of the same name."""
    for symbol in scope.get_symbols():
        # A class body may read a global and then bind the same name.
        if symbol.is_referenced() and (symbol.is_global() or not isinstance(scope, symtable.Function)):
            yield symbol.get_name()
    for child in scope.get_children():
        yield from _globals_read(child)


def module_named(path: str) -> str | None:
    """The source file for a dotted path within the runtime, which may be a package."""
    candidates = path, f"{path}.__init__".lstrip(".")
    return next((name for name in candidates if name in runtime_modules()), None)


def imported(importer: str, statement: ast.ImportFrom, name: str) -> Reference:
    """What `from … import name` asks for. A submodule is asked for with the name ""."""
    path = resolve_import(importer, statement)
    source = module_named(path)
    assert source, f"{importer} imports {path}, which does not exist"
    submodule = source.endswith("__init__") and module_named(f"{path}.{name}".lstrip("."))
    return (submodule, "") if submodule else (source, name)


@cache
def definitions(module: str, source: str) -> tuple[Definition, ...]:
    statements: list[ast.stmt] = []
    imported_modules = {}
    for statement in clean(source).body:
        if isinstance(statement, ast.Import):
            statements += [ast.Import([alias]) for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            for alias in statement.names if statement.module != "__future__" else ():
                statements.append(ast.ImportFrom(statement.module, [alias], statement.level))
                if statement.level and not (target := imported(module, statement, alias.name))[1]:
                    imported_modules[alias.asname or alias.name] = target[0]
        else:
            statements.append(statement)
    return tuple(Definition(module, statement, imported_modules) for statement in statements)
