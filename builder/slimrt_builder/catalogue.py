"""Every component of the full runtime, read from the markers in its source."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from typing import Any

from .errors import BuildError
from .source import c_kernel_names, parse, resolve_import, runtime_modules, runtime_version

MARKERS = frozenset({"op", "variant", "rewrite", "infers", "lowers", "formula", "folds", "component"})
# The newest opset of each domain whose meaning the kernels follow. A newer model is refused, not guessed at.
NEWEST_OPSETS = {"ai.onnx": 29, "ai.onnx.ml": 5, "ai.onnx.preview": 1, "com.microsoft": 1, "slimrt": 1}
# Ids are stored in users' traces and lock files, so one that is renamed stays here, mapped to its new name.
ALIASES: dict[str, str] = {}
_STORED_ID_ADVICE = " If a newer slimrt wrote it, upgrade; otherwise trace the workload again."


@dataclass(frozen=True)
class Component:
    id: str
    module: str
    definition: str
    requires: str = ""
    tuned: bool = False  # never a default: only a dispatch table chooses it

    @property
    def kind(self) -> str:
        """The trace's domain: "kernel", "pass", "format" and so on."""
        return self.id.partition("/")[0]


@dataclass(frozen=True, kw_only=True)
class Kernel(Component):
    domain: str
    op: str
    first: int
    last: int

    @property
    def qualified_op(self) -> str:
        """The op as nodes, passes and shape rules spell it."""
        return self.op if self.domain == "ai.onnx" else f"{self.domain}.{self.op}"


@dataclass(frozen=True, kw_only=True)
class Variant(Component):
    general: str
    guard: str


@dataclass(frozen=True, kw_only=True)
class Pass(Component):
    level: str
    on: tuple[str, ...]
    aliases: tuple[str, ...]
    creates: tuple[str, ...]
    # The ops that its `Node("Op", …)` patterns name: a hint, for sources that say only which ops exist.
    matches: tuple[str, ...]

    def applies_to(self, ops: Set[str]) -> bool:
        return not self.on or not ops.isdisjoint(self.on)


@dataclass(frozen=True, kw_only=True)
class ShapeRule(Component):
    ops: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Lowering(Component):
    """How the native provider runs some ops. `marker` is "lowers", "formula" or "folds"."""

    marker: str
    ops: tuple[str, ...]
    takes: str
    reads: tuple[int, ...]
    kernels: tuple[str, ...]


@dataclass(frozen=True)
class CKernel(Component):
    """A file of the native provider's C. It has no module or definition."""

    @property
    def name(self) -> str:
        return self.id.partition("/")[2]


Catalogue = Mapping[str, Component]


@cache
def full_catalogue() -> Catalogue:
    c_kernels = {f"c/{name}": CKernel(f"c/{name}", "", "") for name in c_kernel_names()}
    return {**read_catalogue(runtime_modules()), **c_kernels}


def resolve_id(component: str, origin: object, advice: str = _STORED_ID_ADVICE) -> str:
    """Today's id for one that `origin` names. An unknown id is refused, never dropped."""
    resolved = ALIASES.get(component, component)
    if resolved not in full_catalogue():
        siblings = [it for it in full_catalogue() if it.rpartition("/")[0] == component.rpartition("/")[0]]
        close = get_close_matches(component, siblings or full_catalogue(), 1, 0.8)
        similar = "".join(f" Did you mean {it}?" for it in close)
        raise BuildError(
            f"{origin} names {component!r}, which is no component of slimrt {runtime_version()}."
            f"{similar}{advice}"
        )
    return resolved


def read_catalogue(modules: Mapping[str, str]) -> Catalogue:
    """Components by id, in source order, which is the order in which passes and variants are tried."""
    trees = {name: parse(text) for name, text in modules.items() if "markers import" in text}
    marked = [(module, *found) for module, tree in trees.items() for found in _markers(tree)]
    components = [_declared(*item) for item in marked if _marker_name(item[2]) != "variant"]
    kernels = [component for component in components if isinstance(component, Kernel)]
    for module, definition, marker in marked:
        if _marker_name(marker) == "variant":
            components += _variants(module, definition.name, marker, trees[module], kernels)
    catalogue: dict[str, Component] = {}
    for component in components:
        if component.id in catalogue:
            raise BuildError(
                f"{component.id} is declared in {catalogue[component.id].module} and {component.module}"
            )
        catalogue[component.id] = component
    return catalogue | _with_closed_ranges(kernels)


def is_marker(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and _marker_name(decorator) in MARKERS


def _marker_name(call: ast.Call) -> str:
    return call.func.id if isinstance(call.func, ast.Name) else ""


def _markers(tree: ast.Module) -> Iterator[tuple[ast.FunctionDef | ast.ClassDef, ast.Call]]:
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            for decorator in statement.decorator_list:
                if isinstance(decorator, ast.Call) and is_marker(decorator):
                    yield statement, decorator


def _declared(module: str, statement: ast.FunctionDef | ast.ClassDef, marker: ast.Call) -> Component:
    definition = statement.name
    names = [ast.literal_eval(argument) for argument in marker.args]
    options: dict[Any, Any] = {keyword.arg: ast.literal_eval(keyword.value) for keyword in marker.keywords}
    requires = options.get("requires", "")
    match _marker_name(marker):
        case "op":
            domain, _, op = names[0].rpartition(".")
            domain, first = domain or "ai.onnx", options["since"]
            last = options.get("until", NEWEST_OPSETS[domain])
            name = f"kernel/{domain}/{op}/{first}"
            return Kernel(name, module, definition, requires, domain=domain, op=op, first=first, last=last)
        case "rewrite":
            lists: dict[str, Any] = {key: tuple(options.get(key, ())) for key in ("on", "creates", "aliases")}
            matches = tuple(sorted(_matched_ops(statement)))
            name, level = f"pass/{definition}", options["level"]
            return Pass(
                name, module, definition, tuned=level == "tuned", level=level, matches=matches, **lists
            )
        case "infers":
            return ShapeRule(f"shape/{definition}", module, definition, ops=tuple(names))
        case "lowers" | "formula" | "folds" as kind:
            return _lowering(module, definition, kind, tuple(names), options)
    return Component(names[0], module, definition, requires)


def _lowering(
    module: str, definition: str, marker: str, ops: tuple[str, ...], options: dict[str, Any]
) -> Lowering:
    folds = marker == "folds"
    return Lowering(
        f"native/{marker}/{definition.rstrip('_')}",
        module,
        definition,
        tuned=options.get("tuned", False),
        marker=marker,
        ops=ops,
        takes=options.get("takes", "any" if folds else "float32"),
        reads=tuple(options.get("reads", [-1] if folds else [])),
        kernels=tuple(options.get("kernels", ["formula"] if marker == "formula" else [])),
    )


def _matched_ops(rule: ast.stmt) -> set[str]:
    ops = set()
    for node in ast.walk(rule):
        match node:
            case ast.MatchClass(ast.Name("Node"), [ast.MatchValue(ast.Constant(str(op))), *_]):
                ops.add(op)
    return ops


def _variants(
    module: str, definition: str, marker: ast.Call, tree: ast.Module, kernels: list[Kernel]
) -> list[Variant]:
    """One variant for each op that the general kernel serves."""
    options = {keyword.arg: ast.unparse(keyword.value) for keyword in marker.keywords}
    general, guard, tuned = ast.unparse(marker.args[0]), options["when"], options.get("tuned") == "True"
    home = module
    for statement in tree.body:
        if isinstance(statement, ast.ImportFrom) and any(alias.name == general for alias in statement.names):
            home = resolve_import(module, statement)
    served = [kernel for kernel in kernels if (kernel.module, kernel.definition) == (home, general)]
    if not served or not guard.isidentifier():
        raise BuildError(f"the variant {module}.{definition} must name a general kernel and a guard function")
    return [
        Variant(f"{it.id}/{definition}", module, definition, tuned=tuned, general=it.id, guard=guard)
        for it in served
    ]


def _with_closed_ranges(kernels: list[Kernel]) -> dict[str, Kernel]:
    """End each range where the op's next kernel starts, so that stripping one never widens another."""
    by_op = defaultdict(list)
    for kernel in sorted(kernels, key=lambda kernel: kernel.first):
        by_op[kernel.domain, kernel.op].append(kernel)
    return {
        kernel.id: replace(kernel, last=min(kernel.last, following.first - 1))
        for versions in by_op.values()
        for kernel, following in pairwise(versions)
    }
