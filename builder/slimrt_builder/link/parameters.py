"""Finds the parameters that no caller names, so that they can be shortened like any other variable."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple


class Callers(NamedTuple):
    """By the names of functions, methods and classes: namesakes count as one, which errs on the safe side."""

    # Those that are exported or handed on as values, so that not all of their callers are in sight.
    unknown: set[str]
    # With "**" for one that is given any.
    keywords: Mapping[str, set[str]]
    # Those that may reach any function: through `partial`, a variable, or a parameter with `**`.
    stray_keywords: set[str]


def find_callers(trees: Iterable[ast.Module]) -> Callers:
    unknown, defined = set[str](), set[str]()
    keywords: dict[str, set[str]] = defaultdict(set)
    for tree in trees:
        understood: set[ast.AST] = set()
        for node in ast.walk(tree):  # which meets a parent before its children
            match node:
                case ast.Call(ast.Name("isinstance"), [_, kinds]) | ast.MatchClass(kinds):
                    understood.update(ast.walk(kinds))
                case ast.Call(callee, _, given):
                    name = getattr(callee, "id", "") or getattr(callee, "attr", "")
                    keywords[name].update(keyword.arg or "**" for keyword in given)
                    understood.add(callee)
                case ast.Name(name, ast.Load()) | ast.Attribute(_, name) if node not in understood:
                    unknown.add(name)
                case ast.Constant(str(name)) | ast.alias(name, str()):  # __all__, getattr, import ... as
                    unknown.add(name)
                case ast.FunctionDef(name, ast.arguments(kwarg=None)) | ast.ClassDef(name):
                    defined.add(name)
    stray = (keywords[name] for name in keywords.keys() - defined | keywords.keys() & {"__init__"})
    return Callers(unknown, dict(keywords), set[str]().union(*stray))


def make_positional(statement: ast.stmt, callers: Callers, *, is_internal: bool = False) -> None:
    """Put a `/` after the parameters that no caller names, in a function or in the methods of a class.

    Unless it `is_internal`, users can call any method that is not private, and any function that is handed
    on. What the runtime passes to those with `**` is a node's attributes, which are keyword-only.
    """
    for name, function in _functions(statement, is_internal):
        named, parameters = callers.keywords.get(name, set()), function.args.args
        is_handed_on = name in callers.unknown or not all(map(_is_staticmethod, function.decorator_list))
        if "**" in named or (is_handed_on and not is_internal):
            continue
        if is_handed_on:
            named = named | callers.stray_keywords
        first = next((index for index, each in enumerate(parameters) if each.arg in named), None)
        function.args.posonlyargs += parameters[:first]
        del parameters[:first]


def _functions(statement: ast.stmt, is_internal: bool) -> Iterator[tuple[str, ast.FunctionDef]]:
    """Each with the name that it is called by."""
    if isinstance(statement, ast.FunctionDef):
        yield statement.name, statement
    elif isinstance(statement, ast.ClassDef):
        for method in statement.body:
            match method:
                case ast.FunctionDef("__init__") if is_internal:
                    yield statement.name, method
                case ast.FunctionDef(name) if not name.endswith("__") and (is_internal or name[0] == "_"):
                    yield name, method


def _is_staticmethod(decorator: ast.expr) -> bool:
    """Any other decorator may hand the function to anyone."""
    return ast.unparse(decorator) == "staticmethod"
