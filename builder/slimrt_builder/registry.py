"""Writes registry.py, for the full runtime and for every slim one.

`python -m slimrt_builder.registry` refreshes the full runtime's after a marker has changed.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from .catalogue import Catalogue, Component, Kernel, Lowering, Pass, ShapeRule, Variant, full_catalogue
from .selection import has_numpy
from .source import runtime_folder

_HEADER = '''\
"""The components of this build. Generated from their markers by slimrt_builder.registry: do not edit."""

from __future__ import annotations
'''


def generate_registry(catalogue: Catalogue, selected: Collection[str]) -> str:
    kept = [component for component in catalogue.values() if component.id in selected]
    defaults, tuned = [it for it in kept if not it.tuned], [it for it in kept if it.tuned]
    passes = {it.id: (it.level, it.on, it.aliases) for it in kept if isinstance(it, Pass)}
    shape_rules = {op: it.id for it in kept if isinstance(it, ShapeRule) for op in it.ops}
    sections = [
        _HEADER,
        "# The opset ranges of every kernel in the full runtime, kept or not.",
        # They name the kernels that a model lacks, which without numpy it cannot be given anyway.
        _opset_ranges(catalogue.values() if has_numpy(selected) else kept),
        _variants("VARIANTS", defaults),
        _table("PASSES: dict[str, tuple[str, tuple[str, ...], tuple[str, ...]]]", passes),
        _table("SHAPE_RULES: dict[str, str]", dict(sorted(shape_rules.items()))),
        _lowerings("NATIVE", defaults),
        "# What only a dispatch table chooses.",
        _variants("TUNED_VARIANTS", tuned),
        _lowerings("TUNED_NATIVE", tuned),
        _loader(kept),
    ]
    return "\n".join(sections)


def _table(declaration: str, entries: Mapping[str, object]) -> str:
    rows = "".join(f"    {key!r}: {value!r},\n" for key, value in entries.items())
    return f"{declaration} = {{\n{rows}}}\n"


def _variants(name: str, components: Iterable[Component]) -> str:
    by_kernel = defaultdict(list)
    for variant in components:
        if isinstance(variant, Variant):
            by_kernel[variant.general].append(variant.id)
    return _table(f"{name}: dict[str, list[str]]", by_kernel)


def _lowerings(name: str, components: Iterable[Component]) -> str:
    by_op = defaultdict(list)
    for lowering in components:
        if isinstance(lowering, Lowering):
            for op in lowering.ops:
                by_op[op].append((lowering.id, lowering.marker, lowering.takes, lowering.reads))
    declaration = f"{name}: dict[str, list[tuple[str, str, str, tuple[int, ...]]]]"
    return _table(declaration, dict(sorted(by_op.items())))


def _opset_ranges(components: Iterable[Component]) -> str:
    domains: dict[str, dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for kernel in sorted(
        (it for it in components if isinstance(it, Kernel)), key=lambda it: (it.op, it.first)
    ):
        domains[kernel.domain][kernel.op].append((kernel.first, kernel.last))
    lines = ["KERNELS: dict[str, dict[str, list[tuple[int, int]]]] = {"]
    for domain, ops in sorted(domains.items()):
        lines += [
            f"    {domain!r}: {{",
            *(f"        {op!r}: {spans}," for op, spans in ops.items()),
            "    },",
        ]
    return "\n".join([*lines, "}\n"])


def _loader(kept: list[Component]) -> str:
    """Plain import statements, which freezers such as PyInstaller can follow, run only when asked for."""
    by_module: dict[str, dict[str, str]] = defaultdict(dict)
    for component in sorted(kept, key=lambda it: (it.module, it.id)):
        by_module[component.module][component.id] = component.definition
        if isinstance(component, Variant):
            by_module[component.module][f"{component.id}?"] = component.guard
    lines = [
        "",
        "def load(component: str) -> object:",
        '    """The component with this id, or None. A variant\'s id followed by "?" gives its guard."""',
    ]
    for module, definitions in by_module.items():
        for name, definition in definitions.items():
            alias = f"{module.replace('.', '_')}_{definition}"
            found = [f"from .{module} import {definition} as {alias}", f"return {alias}"]
            # A C kernel has no Python, and is listed so that a wheel can tell what it holds.
            body = found if module else ["return True"]
            lines += [f"    if component == {name!r}:", *(f"        {line}" for line in body)]
    return "\n".join([*lines, "    return None\n"])


def full_registry() -> str:
    return generate_registry(full_catalogue(), full_catalogue())


if __name__ == "__main__":
    (runtime_folder() / "registry.py").write_text(full_registry(), encoding="utf-8")
