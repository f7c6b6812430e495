"""Finds the attributes that only their own object touches, so that they can be shortened like variables."""

import ast
from collections.abc import Iterable, Mapping
from itertools import count, product
from string import ascii_letters


def short_attributes(internal: Iterable[ast.Module], public: Iterable[ast.Module]) -> dict[str, str]:
    """A short name for each attribute that is no method, and is only ever named as `self._name`.

    Libraries read the private attributes of onnxruntime's classes, so none in a `public` module counts.
    """
    stored, taken = set(), set()
    for is_internal, trees in (True, internal), (False, public):
        for node in (node for tree in trees for node in ast.walk(tree)):
            match node:
                case ast.Attribute(ast.Name("self"), name) if is_internal and name.startswith("_"):
                    if isinstance(node.ctx, ast.Store):
                        stored.add(name)
                case ast.Attribute(_, name) | ast.FunctionDef(name) | ast.keyword(str(name)):
                    taken.add(name)
                case ast.Constant(str(text)):
                    taken.update(text.split())
                case ast.MatchClass(kwd_attrs=names):
                    taken.update(names)
                case ast.ClassDef(body=members):
                    taken.update(_class_variables(members))
    words = ("".join(word) for length in count(1) for word in product(ascii_letters, repeat=length))
    return dict(
        zip(sorted(stored - taken), (word for word in words if word[0].isupper() and word not in taken))
    )


def _class_variables(members: Iterable[ast.stmt]) -> Iterable[str]:
    variables = (member for member in members if not isinstance(member, ast.FunctionDef))
    return (node.id for member in variables for node in ast.walk(member) if isinstance(node, ast.Name))


def shorten_attributes(statement: ast.stmt, names: Mapping[str, str]) -> None:
    for node in ast.walk(statement):
        if isinstance(node, ast.Attribute):
            node.attr = names.get(node.attr, node.attr)
