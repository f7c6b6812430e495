"""Makes a definition's text shorter without touching a name that a caller or a traceback shows."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from string import ascii_letters

from .scopes import MARK

_STRING = r"""'''.*?'''|\"\"\".*?\"\"\"|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_MAX_LINE = 120
_WORD = r"\w⟦⟧"
# What must stay is matched first: symbols, strings, and a space between two words or within `1 .real`.
_SPACES = re.compile(rf"({MARK.pattern}|{_STRING}|(?<=[{_WORD}]) (?=[{_WORD}])|(?<=\d) (?=\.))| ")


def shorten_locals(statement: ast.AST, builtins: Collection[str]) -> set[str]:
    """Give each function's variables single letters, and return those. Globals must be marked already."""
    if isinstance(statement, ast.ClassDef):
        methods = [member for member in statement.body if isinstance(member, ast.FunctionDef)]
        return {name for method in methods for name in _rename(method, builtins)}
    return _rename(statement, builtins) if isinstance(statement, ast.FunctionDef) else set()


def _rename(function: ast.FunctionDef, builtins: Collection[str]) -> set[str]:
    """One mapping serves the function and all that is nested in it, so scopes need not be told apart."""
    # Decorators and defaults belong to the scope outside.
    nodes = [
        *_parameters(function.args),
        *(node for statement in function.body for node in ast.walk(statement)),
    ]
    if any(isinstance(node, ast.ClassDef) for node in nodes):
        return set()
    fixed = {*builtins, *(name for node in (function.args, *nodes) for name in _fixed_names(node))}
    places = [(node, field) for node in nodes if (field := _name_field(node)) and getattr(node, field)]
    names = dict.fromkeys(getattr(node, field) for node, field in places)
    letters = (letter for letter in ascii_letters if letter not in fixed and letter not in names)
    renamed = dict(
        zip((name for name in names if name not in fixed and name.isidentifier() and len(name) > 1), letters)
    )
    for node, field in places:
        setattr(node, field, renamed.get(getattr(node, field), getattr(node, field)))
    return set(renamed.values())


def _parameters(arguments: ast.arguments) -> list[ast.arg]:
    return [node for node in ast.iter_child_nodes(arguments) if isinstance(node, ast.arg)]


def _fixed_names(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.arguments(args=named, kwonlyargs=keywords):
            yield from (parameter.arg for parameter in (*named, *keywords) if parameter.arg != "self")
        case ast.alias(name, alias):
            yield alias or name.partition(".")[0]
        case ast.Nonlocal(names):
            yield from names
        case ast.FunctionDef(name):
            yield name


def _name_field(node: ast.AST) -> str | None:
    match node:
        case ast.Name():
            return "id"
        case ast.arg():
            return "arg"
        case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
            return "name"
        case ast.MatchMapping():
            return "rest"
    return None


def drop_slashes(statement: ast.stmt) -> None:
    """For functions whose signatures no user sees. Only beside `**` does a `/` change what a call means."""
    for node in ast.walk(statement):
        if isinstance(node, ast.arguments) and not node.kwarg:
            node.posonlyargs, node.args = [], node.posonlyargs + node.args


def _joined(lines: Iterable[tuple[int, str]]) -> list[tuple[int, str]]:
    """Simple statements that follow each other share a line, as long as a traceback can show it whole."""
    joined: list[tuple[int, str]] = []
    for indent, code in lines:
        last_indent, last = joined[-1] if joined else (-1, "")
        are_simple = not any(each.startswith("@") or each.endswith(":") for each in (last, code))
        if indent == last_indent and are_simple and len(MARK.sub("Ab", last + code)) <= _MAX_LINE:
            joined[-1] = indent, f"{last};{code}"
        else:
            joined.append((indent, code))
    return joined


def squeeze(text: str) -> str:
    """Tabs for indentation, and no needless space or line. ast.unparse keeps each string on one line."""
    lines = _joined(
        (len(line) - len(line.lstrip(" ")), line.lstrip(" ")) for line in text.split("\n") if line
    )
    indents = [-1, *(indent for indent, _ in lines), -1]
    parts = []
    for before, (indent, code), after in zip(indents, lines, indents[2:]):
        # A block of one line goes on its header's line.
        is_alone = 0 <= before < indent > after
        parts += [
            "" if is_alone else "\n" + "\t" * (indent // 4),
            _SPACES.sub(lambda space: space[1] or "", code),
        ]
    return "".join(parts[1:])
