"""Replaces the branches that never ran with a `raise` that says so.

Two kinds of branch stay although they never ran: those that only report an error, and those that
another platform or numpy might take on the very same inputs. All that they call stays whole.
"""

import ast
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from ..blocks import Lines, block_id, cuttable_modules
from ..source import runtime_modules
from .scopes import imported_symbols, within_scope

Definition = ast.FunctionDef | ast.ClassDef

# A condition that mentions one of these asks about the machine, numpy's choices or the tracer.
_ENVIRONMENT = frozenset(
    {"sys", "os", "hasattr", "__version__", "intp", "flags", "strides", "generic", "may_share_memory", "itt"}
)


def cut_modules(lines: Lines, whole: Collection[str]) -> dict[str, str]:
    """New source for the modules that can be cut. The blocks in `whole` are spared, with what they call."""
    pending = list(whole)
    for module in cuttable_modules():
        for definition in _definitions(module).values():
            survey = _Survey(lines.of(module))
            survey.visit(definition)
            pending += _mentioned_blocks(module, survey.spared)
    spared: set[str] = set()
    while pending:
        if (block := pending.pop()) not in spared:
            spared.add(block)
            _, module, name = block.split("/")
            if module in cuttable_modules() and name in _definitions(module):
                pending += _mentioned_blocks(module, [_definitions(module)[name]])
    return {module: _cut_module(module, lines.of(module), spared) for module in cuttable_modules()}


def _cut_module(module: str, ran: frozenset[int], spared: Collection[str]) -> str:
    """Edits the text, which is much faster than writing a whole tree out again."""
    text = runtime_modules()[module].split("\n")
    was_cut = False
    for name, definition in _definitions(module).items():
        if block_id(module, name) in spared:
            continue
        survey = _Survey(ran)
        survey.visit(definition)
        for block in survey.unused:
            first, last = _first_line(block[0]), block[-1].end_lineno or 0
            indent = text[first - 1][: block[0].col_offset]
            trap = f"raise _cut({f'{module}/{name}'!r}, {first})"
            # Without its only `yield`, a generator would turn into a function.
            if any(isinstance(it, ast.Yield | ast.YieldFrom) for it in within_scope(block)):
                trap += "; yield"
            if indent.isspace() and len(ast.unparse(ast.Module(block, []))) > len(trap):
                text[first - 1 : last] = [indent + trap, *[""] * (last - first)]
                was_cut = True
    trap_import = f"from {'.' * len(module.split('.'))}components import cut_branch as _cut"
    return "\n".join([*text, trap_import] if was_cut else text)


class _Survey:
    """Sorts the code of one definition that never ran into `unused` blocks and `spared` statements."""

    def __init__(self, ran: frozenset[int]) -> None:
        self._ran = ran
        self._sparing = False
        self.unused: list[list[ast.stmt]] = []
        self.spared: list[ast.AST] = []

    def visit(self, statement: ast.stmt) -> None:
        match statement:
            case ast.ClassDef(body=members):
                for member in members:
                    if isinstance(member, Definition):
                        self.visit(member)
            case ast.FunctionDef(body=body):
                # It counts for the whole function: what follows a branch that returns depends on it too.
                outer, self._sparing = self._sparing, self._has_run(body) and _depends_on_environment(body)
                if self._sparing:
                    self.spared += [it for it in within_scope(body) if isinstance(it, ast.IfExp)]
                self._block(body)
                self._sparing = outer
            case ast.Try(body=body, handlers=handlers, orelse=orelse, finalbody=finalbody):
                self._block(body)
                self.spared += [*handlers, *orelse, *finalbody]
            case ast.Match(cases=cases):
                for case in cases:
                    self._block(case.body)
            case _:
                self._block(getattr(statement, "body", []))
                self._block(getattr(statement, "orelse", []))

    def _block(self, statements: list[ast.stmt]) -> None:
        """Statements run in order, so those that never ran are at the end."""
        used = len(statements)
        while used and not self._has_run(statements[used - 1 : used]):
            used -= 1
        for statement in statements[:used]:
            self.visit(statement)
        if rest := statements[used:]:
            declares = any(isinstance(it, ast.Global | ast.Nonlocal) for it in within_scope(rest))
            if self._sparing or declares or _only_raises(rest):
                self.spared += rest
            else:
                self.unused.append(rest)

    def _has_run(self, statements: list[ast.stmt]) -> bool:
        return not self._ran.isdisjoint(
            range(_first_line(statements[0]), (statements[-1].end_lineno or 0) + 1)
        )


def _first_line(statement: ast.stmt) -> int:
    return min(it.lineno for it in [statement, *getattr(statement, "decorator_list", [])])


def _only_raises(statements: list[ast.stmt]) -> bool:
    return isinstance(statements[-1], ast.Raise) and all(
        isinstance(it, ast.Assign | ast.Raise) for it in statements
    )


def _depends_on_environment(body: list[ast.stmt]) -> bool:
    for node in within_scope(body):
        if isinstance(node, ast.ExceptHandler) and node.type and "ImportError" in ast.unparse(node.type):
            return True
        condition = node.subject if isinstance(node, ast.Match) else getattr(node, "test", None)
        for part in ast.walk(condition) if condition else ():
            if getattr(part, "id", getattr(part, "attr", None)) in _ENVIRONMENT:
                return True
    return False


def _mentioned_blocks(module: str, nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in (it for root in nodes for it in ast.walk(root)):
        if isinstance(node, ast.Name) and (symbol := _symbols(module).get(node.id)):
            home, _, name = symbol.partition(":")
            yield from (block_id(home, it) for it in ([name] if name else _definitions(home)))


@cache
def _tree(module: str) -> ast.Module:
    return ast.parse(runtime_modules()[module])


@cache
def _definitions(module: str) -> dict[str, Definition]:
    return {it.name: it for it in _tree(module).body if isinstance(it, Definition)}


@cache
def _symbols(module: str) -> dict[str, str]:
    """Where each name that the module defines or imports from the runtime is at home."""
    symbols = {name: f"{module}:{name}" for name in _definitions(module)}
    for node in ast.walk(_tree(module)):
        if isinstance(node, ast.ImportFrom) and node.level:
            symbols |= imported_symbols(module, node)
    return symbols
