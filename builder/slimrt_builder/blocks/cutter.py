"""Replaces the branches that never ran with a `raise` that says so.

Two kinds of branch stay although they never ran: those that only report an error, and those that
another platform or numpy might take on the very same inputs. All that they call stays whole.
"""

import ast
import math
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from ..catalogue.source import imported_symbols, parse, runtime_modules, within_scope
from .lines import Lines, block_id, cuttable_modules

Definition = ast.FunctionDef | ast.ClassDef

# A condition that mentions one of these asks about the machine, numpy's choices or the tracer.
_ENVIRONMENT = re.compile(
    r"\b(sys\.|os\.name|itt\.|hasattr\(|np\.(intp|generic|__version__|\w+_memory)\b)|\.(flags|strides)\b"
)


def cut_modules(lines: Lines, whole: Collection[str]) -> dict[str, str]:
    """New source for the modules that can be cut. The blocks in `whole` are spared, with what they call."""
    modules, pending = cuttable_modules(), list(whole)
    # A module that no trace imported is in a build only if it was asked for by hand.
    traced = [module for module in modules if lines.of(module)]
    for module in traced:
        for definition in _definitions(module).values():
            survey = _Survey(lines.of(module))
            survey.visit(definition)
            pending += _mentioned_blocks(module, survey.spared)
    spared: set[str] = set()
    while pending:
        if (block := pending.pop()) not in spared:
            spared.add(block)
            _, module, name = block.split("/")
            if module in modules and name in _definitions(module):
                pending += _mentioned_blocks(module, [_definitions(module)[name]])
    return {module: _cut_module(module, lines.of(module), spared) for module in traced}


def _cut_module(module: str, ran: frozenset[int], spared: Collection[str]) -> str:
    """Edits the text, which is much faster than writing a whole tree out again."""
    text = runtime_modules()[module].split("\n")
    was_cut = False
    for name, definition in _definitions(module).items():
        # A format's entry point only tells a path from bytes, which a trace of one should not decide.
        is_entry = any(
            ast.unparse(decorator).startswith("component(") for decorator in definition.decorator_list
        )
        if is_entry or block_id(module, name) in spared:
            continue
        survey = _Survey(ran)
        survey.visit(definition)
        for block in survey.unused:
            first, last = _first_line(block[0]), block[-1].end_lineno or 0
            indent = text[first - 1][: block[0].col_offset]
            trap = f"raise _cut({f'{module}/{name}'!r}, {first})"
            # Without its only `yield`, a generator would turn into a function.
            if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in within_scope(block)):
                trap += "; yield"
            # To the parser an `elif` is an `if` within an `else`, but its text stands for both.
            if text[first - 1].startswith("elif ", len(indent)):
                trap = f"else: {trap}"
            if indent.isspace() and len(ast.unparse(ast.Module(block, []))) > len(trap):
                text[first - 1 : last] = [indent + trap, *[""] * (last - first)]
                was_cut = True
    trap_import = f"from {'.' * len(module.split('.'))}components import cut_branch as _cut"
    return "\n".join([*text, trap_import] if was_cut else text)


class _Survey:
    """Sorts the code of one definition that never ran into `unused` blocks and `spared` statements."""

    def __init__(self, ran: frozenset[int]) -> None:
        self._ran = ran
        self._spared_from = math.inf
        self.unused: list[list[ast.stmt]] = []
        self.spared: list[ast.AST] = []

    def visit(self, statement: ast.stmt) -> None:
        match statement:
            case ast.ClassDef(body=members):
                for member in members:
                    if isinstance(member, Definition):
                        self.visit(member)
            case ast.FunctionDef(body=body):
                self._function(body)
            case ast.Try(body=body, handlers=handlers, orelse=orelse, finalbody=finalbody):
                self._block(body)
                self.spared += [*handlers, *orelse, *finalbody]
            case ast.Match(cases=cases):
                for case in cases:
                    self._block(case.body)
            case _:
                self._block(getattr(statement, "body", []))
                self._block(getattr(statement, "orelse", []))

    def _function(self, body: list[ast.stmt]) -> None:
        """What follows a question about the environment depends on the answer too, if a branch returns."""
        asking = [
            statement
            for statement in body
            if self._has_run([statement]) and _asks_about_environment(statement)
        ]
        self.spared += [node for node in within_scope(asking) if isinstance(node, ast.IfExp)]
        outer, self._spared_from = self._spared_from, asking[0].lineno if asking else math.inf
        self._block(body)
        self._spared_from = outer

    def _block(self, statements: list[ast.stmt]) -> None:
        """Statements run in order, so those that never ran are at the end."""
        used = len(statements)
        while used and not self._has_run(statements[used - 1 : used]):
            used -= 1
        for statement in statements[:used]:
            self.visit(statement)
        if rest := statements[used:]:
            declares = any(isinstance(node, ast.Global | ast.Nonlocal) for node in within_scope(rest))
            if rest[0].lineno >= self._spared_from or declares or _only_raises(rest):
                self.spared += rest
            else:
                self.unused.append(rest)

    def _has_run(self, statements: list[ast.stmt]) -> bool:
        return not self._ran.isdisjoint(
            range(_first_line(statements[0]), (statements[-1].end_lineno or 0) + 1)
        )


def _first_line(statement: ast.stmt) -> int:
    return min(part.lineno for part in [statement, *getattr(statement, "decorator_list", [])])


def _only_raises(statements: list[ast.stmt]) -> bool:
    return isinstance(statements[-1], ast.Raise) and all(
        isinstance(statement, ast.Assign | ast.Raise) for statement in statements
    )


def _asks_about_environment(statement: ast.stmt) -> bool:
    for node in within_scope([statement]):
        match node:
            case ast.ExceptHandler(type=ast.expr() as caught) if "ImportError" in ast.unparse(caught):
                return True
            case ast.If(test) | ast.IfExp(test) | ast.While(test) | ast.Match(test):
                if _ENVIRONMENT.search(ast.unparse(test)):
                    return True
    return False


def _mentioned_blocks(module: str, nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in (node for root in nodes for node in ast.walk(root)):
        if isinstance(node, ast.Name) and (
            symbol := _symbols(module, runtime_modules()[module]).get(node.id)
        ):
            home, _, name = symbol.partition(":")
            yield from (block_id(home, member) for member in ([name] if name else _definitions(home)))


def _definitions(module: str) -> dict[str, Definition]:
    return {
        statement.name: statement
        for statement in _parse(runtime_modules()[module]).body
        if isinstance(statement, Definition)
    }


@cache
def _parse(source: str) -> ast.Module:
    return parse(source)


@cache
def _symbols(module: str, source: str) -> dict[str, str]:
    """Where each name that the module defines or imports from the runtime is at home."""
    symbols = {name: f"{module}:{name}" for name in _definitions(module)}
    for node in ast.walk(_parse(source)):
        if isinstance(node, ast.ImportFrom) and node.level:
            symbols |= imported_symbols(module, node)
    return symbols
