"""Removes from one module all that only people, type checkers, the builder and the tracer read."""

import ast
from functools import cache

from ..catalogue.markers import is_marker
from ..catalogue.registry import named_ids
from ..catalogue.source import parse, runtime_modules

_FIELD_NUMBERS_MODULE = "formats.onnx_fields"


def clean(source: str) -> ast.Module:
    tree = parse(source)
    inlined = {
        alias.name
        for statement in tree.body
        if isinstance(statement, ast.ImportFrom) and statement.module == _FIELD_NUMBERS_MODULE.split(".")[-1]
        for alias in statement.names
    }
    _Cleaner(inlined).visit(tree)
    return tree


def fill_empty_blocks(node: ast.AST) -> ast.AST:
    """Keep a statement valid after all of a block has been removed from it."""
    if getattr(node, "body", None) == [] and not isinstance(node, ast.Module):
        node.body = [ast.Pass()]  # type: ignore[attr-defined]
    if isinstance(node, ast.Try) and not (node.handlers or node.finalbody):
        node.finalbody = [ast.Pass()]
    return node


@cache
def _field_numbers() -> dict[str, ast.expr]:
    return {
        f"{message.name}.{ast.unparse(field.targets[0])}": field.value
        for message in parse(runtime_modules()[_FIELD_NUMBERS_MODULE]).body
        if isinstance(message, ast.ClassDef)
        for field in message.body
        if isinstance(field, ast.Assign)
    }


def _is_named(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _is_instrumentation(node: ast.expr) -> bool:
    """Whether the expression starts with `itt.`."""
    while isinstance(node, ast.Call | ast.Attribute):
        node = node.func if isinstance(node, ast.Call) else node.value
    return _is_named(node, "itt")


class _Cleaner(ast.NodeTransformer):
    def __init__(self, inlined: set[str]) -> None:
        self._inlined = inlined

    def generic_visit(self, node: ast.AST) -> ast.AST:
        return fill_empty_blocks(super().generic_visit(node))

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        is_docstring = isinstance(node.value, ast.Constant)
        return None if is_docstring or _is_instrumentation(node.value) else self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if node.module == "__future__" else node

    def visit_Assert(self, node: ast.Assert) -> None:
        """In the runtime these only inform the type checker."""

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        if _is_named(node.test, "TYPE_CHECKING") or _is_instrumentation(node.test):
            return self._visit_all(node.orelse)
        return self.generic_visit(node)

    def visit_With(self, node: ast.With) -> ast.AST | list[ast.stmt]:
        node.items = [item for item in node.items if not _is_instrumentation(item.context_expr)]
        return self.generic_visit(node) if node.items else self._visit_all(node.body)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST | None:
        if any(_is_named(decorator, "overload") for decorator in node.decorator_list):
            return None
        node.decorator_list = [decorator for decorator in node.decorator_list if not is_marker(decorator)]
        node.returns = None
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.decorator_list = [decorator for decorator in node.decorator_list if not is_marker(decorator)]
        if node.decorator_list or any(_is_named(base, "NamedTuple") for base in node.bases):
            # Here the annotations are what declares the fields.
            for field in node.body:
                if isinstance(field, ast.AnnAssign):
                    field.annotation = _FIELD
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if node.annotation is _FIELD:
            return self.generic_visit(node)
        return node.value and ast.Assign([node.target], self.visit(node.value), lineno=node.lineno)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_typing_cast = _is_named(node.func, "cast") and node.args and isinstance(node.args[0], ast.Constant)
        result: ast.AST = self.visit(node.args[1]) if is_typing_cast else self.generic_visit(node)
        return result

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self._inlined:
            return _field_numbers()[ast.unparse(node)]
        if _is_named(node.value, "registry") and node.attr in named_ids():
            return ast.Constant(named_ids()[node.attr])
        return self.generic_visit(node)

    def _visit_all(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        block = ast.Module(statements, [])
        self.generic_visit(block)
        return block.body


_FIELD = ast.Name("object", ast.Load())
