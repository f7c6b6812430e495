"""Works out which of numpy's optional modules some code can import, on any input and any branch.

It reads source and runs nothing, so it serves any version of numpy for any platform. Importing a module
reaches what its top level imports. Mentioning a name reaches every function and class of numpy that is
so called, and whatever those import or mention: that is how `np.unique` comes to need numpy.ma.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set

from ...catalogue.source import parse
from ...recipe import OPTIONAL_MODULES

# np.pad mentions np.median, which needs numpy.ma, but only for a mode that ONNX does not have.
_NOT_MEANT = {"pad": {"np.median"}}


def reachable_modules(
    numpy: Mapping[str, bytes], users: Iterable[bytes], imported: Iterable[str]
) -> set[str]:
    """Those that the sources `users` can import, those `imported`, and those that they need in turn."""
    search = _Search(numpy)
    for name in "numpy", *(f"numpy.{name}" for name in imported):
        search.load(name)
    for source in users:
        search.follow(parse(source), "")
    # Of an optional module, a program may call anything.
    for name in imported:
        search.mention_all_of(f"numpy.{name}")
    search.finish()
    return {name for name in OPTIONAL_MODULES if f"numpy.{name}" in search.loaded}


class _Search:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self.loaded: set[str] = set()
        self._mentioned: set[str] = set()
        # What has not been followed yet, by name: a definition, and the package that it imports from.
        self._definitions: defaultdict[str, list[tuple[ast.AST, str]]] = defaultdict(list)

    def load(self, module: str) -> None:
        if module in self.loaded or module.partition(".")[0] != "numpy":
            return
        stem = module.replace(".", "/")
        is_package = f"{stem}/__init__.py" in self._files
        source = self._files.get(f"{stem}/__init__.py" if is_package else f"{stem}.py")
        if source is None:  # an extension, or a name within a module
            return
        self.loaded.add(module)
        parent = module.rpartition(".")[0]
        self.load(parent)
        package = module if is_package else parent
        for node in _run_at_import(parse(source)):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                # A module's __getattr__ names every lazy module; asking for one is what counts.
                if node.name != "__getattr__":
                    self._definitions[node.name].append((node, package))
            else:
                self._follow_import(node, package)

    def mention_all_of(self, module: str) -> None:
        self._mentioned.update(
            name
            for name, found in self._definitions.items()
            if any(name.startswith(module) for _, name in found)
        )

    def follow(self, node: ast.AST, package: str, ignored: Set[str] = frozenset()) -> None:
        """`ignored` names stand for nothing of numpy's, as local variables do."""
        self._follow_import(node, package)
        match node:
            case ast.FunctionDef(args=parameters, body=body, decorator_list=decorators):
                for outside in parameters, *decorators:
                    self.follow(outside, package, ignored)
                inside = ignored | {*_local_names(node)}
                for statement in body:
                    self.follow(statement, package, inside)
                return
            case ast.Attribute(ast.Name("self")):  # its class is being followed whole
                return
            case ast.Name() | ast.Attribute(ast.Name()) if _dotted(node) in ignored:
                return
            case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name):
                self._mentioned.add(name)
        for child in ast.iter_child_nodes(node):
            self.follow(child, package, ignored)

    def finish(self) -> None:
        while names := self._mentioned & self._definitions.keys():
            for name in names:
                for definition, package in self._definitions.pop(name):
                    self.follow(definition, package, _NOT_MEANT.get(name, frozenset()))

    def _follow_import(self, node: ast.AST, package: str) -> None:
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    self.load(alias.name)
            case ast.ImportFrom("numpy", [ast.alias("*")]):
                for name in OPTIONAL_MODULES:
                    self.load(f"numpy.{name}")
            case ast.ImportFrom(module, aliases, level):
                base = package.rsplit(".", level - 1)[0] if level else ""
                origin = ".".join(filter(None, [base, module]))
                for name in origin, *(f"{origin}.{alias.name}" for alias in aliases):
                    self.load(name)
            # By the attribute alone, since numpy itself goes by many names.
            case ast.Attribute(ast.Name(), name) if name in OPTIONAL_MODULES:
                self.load(f"numpy.{name}")


def _local_names(function: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(function):
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                yield name


def _dotted(node: ast.AST) -> str:
    return (
        f"{_dotted(node.value)}.{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "")
    )


def _run_at_import(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a module, less the insides of its definitions and what only type checkers see."""
    for child in ast.iter_child_nodes(node):
        match child:
            case ast.FunctionDef() | ast.ClassDef():
                yield child
            case ast.If(ast.Name("TYPE_CHECKING") | ast.Compare(ast.Name("__name__")), orelse=otherwise):
                yield from _run_at_import(ast.Module(otherwise, []))
            case _:
                yield child
                yield from _run_at_import(child)
