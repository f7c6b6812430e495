"""Reads the catalogue from the markers in the runtime's source."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from ..errors import BuildError
from .cache import remembered
from .components import (
    NATIVE_PROVIDER,
    NUMPY,
    OPTIMISER,
    PLAIN_ARRAYS,
    Catalogue,
    CKernel,
    Component,
    Kernel,
    Lowering,
    Pass,
    PlainKernel,
    ShapeRule,
    Variant,
)
from .source import c_kernel_parts, parse, resolve_import, runtime_modules

MARKERS = frozenset(
    {
        "op",
        "variant",
        "shape_rule",
        "lowers",
        "formula",
        "folds",
        "last_resort",
        "plain",
        "rewrite",
        "component",
    }
)
# The newest opset of each domain whose meaning the kernels follow. A newer model is refused, not guessed at.
NEWEST_OPSETS = {"ai.onnx": 29, "ai.onnx.ml": 5, "ai.onnx.preview": 1, "com.microsoft": 1, "slimrt": 1}


class Symbol(NamedTuple):
    module: str
    definition: str


@dataclass(frozen=True)
class Marker:
    """One use of a marker. An argument is a literal, with tuples for lists, or the `Symbol` that it names."""

    name: str
    on: Symbol
    statement: ast.stmt
    arguments: list[Any]
    keywords: dict[str, Any]


@cache
def full_catalogue() -> Catalogue:
    declared = remembered("catalogue", lambda: read_catalogue(runtime_modules()))
    catalogue = {**declared, **{kernel.id: kernel for kernel in _c_kernels()}}
    for component in catalogue.values():
        served = component.kernels if isinstance(component, Lowering | PlainKernel) else ()
        if unknown := {*component.needs, *served, component.part_of or component.id} - catalogue.keys():
            raise BuildError(f"the marker of {component.id} names {min(unknown)}, which is no component")
    return catalogue


def _c_kernels() -> Iterator[CKernel]:
    for name, parts in c_kernel_parts().items():
        whole = f"c/{name}"
        yield CKernel(id=whole, needs=(NATIVE_PROVIDER,))
        yield from (CKernel(id=f"{whole}/{part}", needs=(whole,), part_of=whole) for part in parts)


def read_catalogue(modules: Mapping[str, str]) -> Catalogue:
    """Components by id, in the order in which they are tried: by priority, then by id."""
    markers = [marker for module, text in modules.items() for marker in _read_markers(module, text)]
    rules = {marker.on: marker.arguments[0] for marker in markers if marker.name == "shape_rule"}
    kernels = _with_closed_ranges([_kernel(marker, rules) for marker in markers if marker.name == "op"])
    others = [component for marker in markers for component in _components(marker, kernels)]
    catalogue: dict[str, Component] = {}
    for component in sorted([*kernels, *others], key=lambda component: (-component.priority, component.id)):
        if (twin := catalogue.setdefault(component.id, component)) is not component:
            raise BuildError(f"{component.id} is declared in {twin.module} and {component.module}")
    return catalogue


def is_marker(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and ast.unparse(decorator.func) in MARKERS


def _read_markers(module: str, text: str) -> Iterator[Marker]:
    if "markers import" not in text:
        return
    statements = parse(text).body
    imported = {
        alias.asname or alias.name: Symbol(resolve_import(module, statement), alias.name)
        for statement in statements
        if isinstance(statement, ast.ImportFrom) and statement.level
        for alias in statement.names
    }

    def evaluate(argument: ast.expr) -> Any:
        if isinstance(argument, ast.Name):
            return imported.get(argument.id, Symbol(module, argument.id))
        literal = ast.literal_eval(argument)
        return tuple(literal) if isinstance(literal, list) else literal

    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            for call in statement.decorator_list:
                if isinstance(call, ast.Call) and is_marker(call):
                    keywords = {str(keyword.arg): evaluate(keyword.value) for keyword in call.keywords}
                    arguments, marked = [*map(evaluate, call.args)], Symbol(module, statement.name)
                    yield Marker(ast.unparse(call.func), marked, statement, arguments, keywords)


def _kernel_id(op: str, since: int | str) -> str:
    domain, _, name = op.rpartition(".")
    return f"kernel/{domain or 'ai.onnx'}/{name}/{since}"


def _kernel(marker: Marker, shape_rules: Mapping[Symbol, str]) -> Kernel:
    keywords = marker.keywords
    kernel_id = _kernel_id(marker.arguments[0], keywords["since"])
    _, domain, op, _ = kernel_id.split("/")
    if "shape" in keywords and keywords["shape"] not in shape_rules:
        raise BuildError(f"the shape of {kernel_id} must be a function that is marked as a shape_rule")
    return Kernel(
        id=kernel_id,
        **marker.on._asdict(),
        needs=keywords.get("needs", (NUMPY,)),
        requires=keywords.get("requires", ""),
        domain=domain,
        op=op,
        first=keywords["since"],
        last=keywords.get("until", NEWEST_OPSETS[domain]),
        shape_rule=shape_rules.get(keywords.get("shape")),  # type: ignore[arg-type]
    )


def _with_closed_ranges(kernels: list[Kernel]) -> list[Kernel]:
    """End each range where the op's next kernel starts, so that stripping one never widens another."""
    ordered = sorted(kernels, key=lambda kernel: (kernel.qualified_op, kernel.first))
    return [
        replace(kernel, last=min(kernel.last, following.first - 1))
        if following.qualified_op == kernel.qualified_op
        else kernel
        for kernel, following in pairwise(ordered)
    ] + ordered[-1:]


def _components(marker: Marker, kernels: list[Kernel]) -> Iterator[Component]:
    """What any marker but `op` declares. Its keywords are the component's fields."""
    fields: dict[str, Any] = {**marker.on._asdict(), **marker.keywords}
    needs = fields.pop("needs", ())
    match marker.name, marker.arguments:
        case "component", [component_id]:
            yield Component(id=component_id, needs=needs, **fields)
        case "shape_rule", [component_id]:
            yield ShapeRule(id=component_id, **fields)
        case "rewrite", [component_id]:
            fields = {"on": (), "creates": (), "aliases": (), "tuned": fields["level"] == "tuned"} | fields
            matches = tuple(sorted(_matched_ops(marker.statement)))
            yield Pass(id=component_id, needs=(OPTIMISER, *needs), matches=matches, **fields)
        case "lowers" | "formula" | "folds", names:
            takes, reads = ("any", (-1,)) if marker.name == "folds" else ("float32", ())
            fields = {"takes": takes, "reads": reads} | fields
            yield Lowering(
                marker=marker.name,
                kernels=tuple(_kernel_id(*name.split("-")) for name in names),
                needs=(NATIVE_PROVIDER, *(["c/formula"] if marker.name == "formula" else needs)),
                **fields,
            )
        case "last_resort", names:
            fields = {"takes": "float32", "reads": (), "priority": -1, **fields}
            yield Lowering(
                marker=marker.name,
                kernels=tuple(_kernel_id(*name.split("-")) for name in names),
                needs=(PLAIN_ARRAYS, "c/formula", "c/typed", *needs),
                **fields,
            )
        case "plain", names:
            served_ids = tuple(_kernel_id(*name.split("-")) for name in names)
            yield PlainKernel(kernels=served_ids, needs=(PLAIN_ARRAYS, *needs), **fields)
        case "variant", [general]:
            # One definition may be the general kernel of several ops.
            served = [kernel.id for kernel in kernels if (kernel.module, kernel.definition) == general]
            name, guard = fields.pop("id"), fields.pop("when")
            if not served or guard.module != marker.on.module:
                raise BuildError(f"the variant {name} must name a general kernel, and a guard beside itself")
            for kernel in served:
                yield Variant(
                    id=f"{kernel}/{name}", needs=(kernel,), general=kernel, guard=guard.definition, **fields
                )


def _matched_ops(rule: ast.stmt) -> set[str]:
    ops = set()
    for node in ast.walk(rule):
        match node:
            case ast.MatchClass(ast.Name("Node"), [ast.MatchValue(ast.Constant(str(op))), *_]):
                ops.add(op)
    return ops
