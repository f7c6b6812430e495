"""Follows names from the public API, through a registry, and keeps the definitions that they reach."""

import ast
from collections.abc import Iterable, Mapping
from itertools import groupby

from ..source import runtime_modules
from .definitions import Definition, Reference, definitions

# Users import from these, so every name in them stays.
PUBLIC_MODULES = ("__init__", "capi.onnxruntime_pybind11_state")


def strip(generated: Mapping[str, str]) -> dict[str, str]:
    """The source to ship, by path within the package. `generated` replaces modules, such as the registry."""
    sources = runtime_modules() | dict(generated)
    kept = reach(sources, [(module, "*") for module in PUBLIC_MODULES])
    return {
        f"{module.replace('.', '/')}.py": _render(
            it for it in definitions(module, sources[module]) if it in reached
        )
        for module, reached in sorted(kept.items())
    }


def reach(sources: Mapping[str, str], roots: Iterable[Reference]) -> dict[str, set[Definition]]:
    """The definitions that the roots need, by module."""
    kept: dict[str, set[Definition]] = {}
    pending = list(roots)
    seen = set(pending)
    while pending:
        module, name = pending.pop()
        reached = kept.setdefault(module, set())
        found = {(_package_of(module), "")}
        for definition in definitions(module, sources[module]):
            if definition not in reached and (
                name == "*" or name in definition.names or not definition.names
            ):
                reached.add(definition)
                found |= definition.references
        pending += found - seen
        seen |= found
    return kept


def _package_of(module: str) -> str:
    return ".".join([*module.removesuffix(".__init__").split(".")[:-1], "__init__"])


def _render(kept: Iterable[Definition]) -> str:
    lines = []
    for source, run in groupby(kept, _import_source):
        if source:
            lines.append(f"from {source} import {', '.join(it.text.partition(' import ')[2] for it in run)}")
        else:
            lines += [definition.text for definition in run]
    return "".join(f"{line}\n" for line in lines)


def _import_source(definition: Definition) -> str:
    statement = definition.statement
    return "." * statement.level + (statement.module or "") if isinstance(statement, ast.ImportFrom) else ""
