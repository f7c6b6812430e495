"""Type stubs for the public names, from the annotations that stripping removes."""

import ast
import builtins
from collections.abc import Iterator, Mapping

from ..catalogue.source import parse, runtime_modules
from .linker import LINKED_MODULE, Linker
from .scopes import bound_names

# The base of the runtime's enums. In a stub, mypy takes an enum with no members for a mistake.
_ENUM = "Choice"
_IMPORTS = f"""\
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import IntEnum as {_ENUM}
from typing import Any, NoReturn
"""
_DECORATORS = ("classmethod", "property", "staticmethod")


def stubs() -> dict[str, str]:
    """By path within the package. As in the code, one module has the definitions, and the rest re-export."""
    linker = Linker({})
    exports = linker.exports()
    definitions: dict[str, ast.stmt] = {}
    symbols = [symbol for module in exports.values() for symbol in module.values()]
    for symbol in symbols:  # which grows by the classes' bases
        module, _, name = symbol.partition(":")
        if name not in definitions and name != _ENUM:
            statements = parse(runtime_modules()[module]).body
            found = definitions[name] = next(each for each in statements if name in bound_names([each]))
            own = linker.module(module).symbols
            bases = (own.get(ast.unparse(base)) for base in getattr(found, "bases", ()))
            symbols += [base for base in bases if base and base.partition(":")[0] == module]
    writer = _Writer({*definitions, *dir(builtins), *bound_names(parse(_IMPORTS).body)})
    body = [stub for name, statement in definitions.items() for stub in writer.stubs(name, statement)]
    files = {f"{LINKED_MODULE}.pyi": f"{_IMPORTS}\n{ast.unparse(ast.Module(body, []))}\n"}
    for module, names in exports.items():
        files[f"{module.replace('.', '/')}.pyi"] = _reexports(module, names)
    return files


def _reexports(module: str, symbols: Mapping[str, str]) -> str:
    origin = "." * (module.count(".") + 1) + LINKED_MODULE
    lines = [f"from {origin} import {symbol.partition(':')[2]} as {name}" for name, symbol in symbols.items()]
    return "\n".join([*lines, f"__all__ = {[*symbols]!r}", ""])


class _Writer(ast.NodeTransformer):
    """As a transformer of annotations, it turns each name that is not `known` into Any."""

    def __init__(self, known: set[str]) -> None:
        self._known = known

    def visit_Name(self, node: ast.Name) -> ast.Name:
        return node if node.id in self._known else ast.Name("Any")

    def stubs(self, name: str, statement: ast.stmt) -> list[ast.stmt]:
        """For one of the names that a statement binds."""
        match statement:
            case ast.FunctionDef():
                return [self._function(statement)]
            case ast.ClassDef():
                statement.decorator_list = []
                statement.body = [*_docstring(statement), *self._members(statement)] or parse("...").body
                return [statement]
            case _ if name == "__init__":
                return parse("def __init__(self, *args: Any, **kwargs: Any) -> None: ...").body
            case ast.AnnAssign(annotation=annotation):
                kind = ast.unparse(self.visit(annotation))
            case ast.Assign(value=ast.Constant(value) | ast.UnaryOp(operand=ast.Constant(value))) if (
                value is not None
            ):
                kind = type(value).__name__
            case ast.Assign(value=ast.Attribute(ast.Name(enum))) if enum in self._known:
                kind = enum
            case _:
                kind = "Any"
        return parse(f"{name}: {kind}").body

    def _function(self, function: ast.FunctionDef) -> ast.FunctionDef:
        arguments = function.args
        for argument in ast.walk(arguments):
            if isinstance(argument, ast.arg) and argument.annotation:
                argument.annotation = self.visit(argument.annotation)
        arguments.defaults = [*map(_default, arguments.defaults)]
        arguments.kw_defaults = [default and _default(default) for default in arguments.kw_defaults]
        function.returns = function.returns and self.visit(function.returns)
        function.decorator_list = [
            each for each in function.decorator_list if ast.unparse(each) in _DECORATORS
        ]
        function.body = _docstring(function) or parse("...").body
        return function

    def _members(self, owner: ast.ClassDef) -> Iterator[ast.stmt]:
        members: dict[str, ast.stmt] = {}
        for statement in owner.body:
            members |= {name: statement for name in sorted(bound_names([statement])) if name not in members}
        for node in ast.walk(owner):
            match node:
                case ast.Assign([ast.Attribute(ast.Name("self"), name)]) | ast.AnnAssign(
                    ast.Attribute(ast.Name("self"), name)
                ):
                    members.setdefault(name, node)
        is_enum = any(ast.unparse(base) == _ENUM for base in owner.bases)
        for name, statement in members.items():
            if is_enum and isinstance(statement, ast.Assign):
                yield from parse(f"{name} = {ast.unparse(statement.value)}").body
            # A declared __setattr__ would let a misspelt option pass.
            elif not name.startswith("_") or (name.endswith("__") and name not in ("__setattr__", "__str__")):
                yield from self.stubs(name, statement)


def _default(value: ast.expr) -> ast.expr:
    return value if isinstance(value, ast.Constant) else ast.Constant(...)


def _docstring(definition: ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
    return definition.body[:1] if ast.get_docstring(definition) else []
