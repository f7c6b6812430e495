"""Works out which names in a statement are global, and marks each with the symbol that it stands for."""

import ast
import builtins
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ..catalogue.source import imported_symbols, within_scope
from .cleaner import fill_empty_blocks

# A symbol is "module:name". In a statement's text it stands between brackets that no source uses.
MARK = re.compile(r"⟦(.*?)⟧")

# Builtins count as imported, so that they can have short names too, and ours can keep theirs. The compiler
# must see `super` itself, and programs replace `open`.
BUILTINS = {
    name: f"from builtins import {name}:{name}"
    for name in vars(builtins)
    if name[0] != "_" and name not in ("super", "open")
}

_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def bound_names(nodes: Iterable[ast.AST]) -> list[str]:
    names = []
    for node in within_scope(nodes):
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                names.append(node.id)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.arg):
            names.append(node.arg)
        elif name := getattr(node, "name", None) or getattr(node, "rest", None):
            names.append(name)  # a function, a class, `except … as`, or a capture in a pattern
    return names


class SymbolMarker(ast.NodeTransformer):
    """Marks the globals of one top-level statement. Relative imports go: their targets are linked in."""

    def __init__(self, module: str, module_symbols: Mapping[str, str]) -> None:
        self._module = module
        self._globals = module_symbols
        # Innermost last. A local maps to None, and a name that a relative import binds to its symbol.
        self._scopes: list[dict[str, str | None]] = []
        self._class_scope: dict[str, str | None] = {}
        self.locals: set[str] = set()
        self.builtins: set[str] = set()

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(self._marked(node.id), node.ctx)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and (symbol := self._symbol(node.value.id) or "").endswith(":"):
            return ast.Name(f"⟦{symbol}{node.attr}⟧", node.ctx)
        return self.generic_visit(node)

    def visit_Global(self, node: ast.Global) -> ast.AST:
        return ast.Global([self._marked(name) for name in node.names])

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if node.level else self.generic_visit(node)

    def visit_alias(self, node: ast.alias) -> ast.AST:
        name = node.asname or node.name
        return ast.alias(node.name, self._marked(name)) if self._symbol(name) else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.name = self._marked(node.name)
        node.decorator_list = [self.visit(decorator) for decorator in node.decorator_list]
        self.visit(node.args)
        node.body = self._in_scope([node.args], node.body)
        return fill_empty_blocks(node)

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        self.visit(node.args)
        (node.body,) = self._in_scope([node.args], [node.body])
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        body, node.name, node.body = node.body, self._marked(node.name), []
        super().generic_visit(node)
        outer, self._class_scope = self._class_scope, {}
        for statement in body:
            # `x = staticmethod(x)` reads the global, so a name is the class's only once it is bound.
            bound = dict.fromkeys(bound_names([statement]))
            if isinstance(statement, ast.Assign):
                statement.value = self.visit(statement.value)
            self._class_scope |= bound
            node.body.append(statement if isinstance(statement, ast.Assign) else self.visit(statement))
        self.locals.update(self._class_scope)
        self._class_scope = outer
        return node

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, _COMPREHENSIONS):
            return fill_empty_blocks(super().generic_visit(node))
        # The first iterable is evaluated outside the comprehension.
        first = node.generators[0]
        iterable, first.iter = self.visit(first.iter), ast.Constant(None)
        outer = self._enter(dict.fromkeys(bound_names(generator.target for generator in node.generators)))
        super().generic_visit(node)
        self._leave(outer)
        first.iter = iterable
        return node

    def _in_scope(self, parameters: list[ast.AST], body: list[Any]) -> list[Any]:
        scope: dict[str, str | None] = dict.fromkeys(bound_names([*parameters, *body]))
        for node in within_scope(body):
            if isinstance(node, ast.Global):
                scope |= {name: self._globals[name] for name in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level:
                scope |= imported_symbols(self._module, node)
        outer = self._enter(scope)
        visited = [result for result in map(self.visit, body) if result]
        self._leave(outer)
        return visited

    def _enter(self, scope: dict[str, str | None]) -> dict[str, str | None]:
        """Returns the scope of the class around it, which a nested scope cannot see."""
        self._scopes.append(scope)
        self.locals.update(name for name, symbol in scope.items() if not symbol)
        outer, self._class_scope = self._class_scope, {}
        return outer

    def _leave(self, outer: dict[str, str | None]) -> None:
        self._scopes.pop()
        self._class_scope = outer

    def _symbol(self, name: str) -> str | None:
        for scope in (self._class_scope, *reversed(self._scopes), self._globals):
            if name in scope:
                return scope[name]
        if name in BUILTINS:
            return BUILTINS[name]
        self.builtins.add(name)
        return None

    def _marked(self, name: str) -> str:
        symbol = self._symbol(name)
        return f"⟦{symbol}⟧" if symbol else name
