"""Reads and writes onnxruntime's required_operators.config: lines of `domain;opset,...;op,...`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..catalogue.components import Kernel, Pass
from ..catalogue.markers import full_catalogue
from ..catalogue.selection import companions, ops_of
from ..errors import BuildError
from ..text import read_text

_MAX_CONFIG_BYTES = 16 * 2**20
_ALL_OPS = "!no_ops_specified_means_all_ops_are_required"
_TYPES = "!globally_allowed_types;"
# A config names kernels alone, but no model runs without these.
_BASE = ("format/onnx", "arrays/numpy")
_NARROW_TYPES = re.compile(r"bfloat16|float[48]|int[24](?!\d)", re.IGNORECASE)
_ENTRY = re.compile(r"([\w.-]*)\s*;\s*(\d{1,9}(?:\s*,\s*\d{1,9})*)\s*;(.*)")
_OP = re.compile(r"\s*(\w+)\s*")


class Operator(NamedTuple):
    domain: str
    opset: int
    op: str


def looks_like_config(start: str) -> bool:
    return bool(re.search(r"^(?:(?:ai\.onnx|com\.microsoft)[\w.]* ?; ?\d|!no_ops_|!globally_)", start, re.M))


def read_config(path: Path) -> frozenset[str]:
    """The components that any model of the listed ops could need."""
    lines = [line.strip() for line in read_text(path, _MAX_CONFIG_BYTES).splitlines()]
    operators: set[Operator] = set()
    has_narrow_types = False
    for number, line in enumerate(lines, 1):
        if not line or line.startswith("#") or line == _ALL_OPS:
            continue
        types = line if line.startswith(_TYPES) else line.partition("{")[2]
        has_narrow_types |= bool(_NARROW_TYPES.search(types))
        if not line.startswith(_TYPES):
            operators.update(_entry(line, f"{path}, line {number}"))
    if not operators:
        if _ALL_OPS in lines:
            return frozenset(full_catalogue())
        raise BuildError(f"{path} names no op")
    operators = {
        operator for operator in operators if (operator.domain, operator.op) != ("ai.onnx", "Constant")
    }  # the reader's job
    if unsupported := sorted(operator for operator in operators if not _kernel(operator)):
        listed = ", ".join(
            f"{operator.domain}.{operator.op} (opset {operator.opset})" for operator in unsupported
        )
        raise BuildError(f"{path} names ops that slimrt does not support: {listed}")
    kernels = set(filter(None, map(_kernel, _with_what_passes_create(operators))))
    return frozenset([*_BASE, *kernels, *companions(kernels), *["dtype/ml_dtypes"] * has_narrow_types])


def write_config(operators: Iterable[Operator]) -> str:
    by_opset = defaultdict(list)
    for domain, opset, op in sorted(set(operators)):
        by_opset[domain, opset].append(op)
    entries = (f"{domain};{opset};{','.join(ops)}\n" for (domain, opset), ops in by_opset.items())
    return "# The ops that a reduced build of onnxruntime needs. Written by slimrt.\n" + "".join(entries)


def operators_of(components: Iterable[str]) -> Iterator[Operator]:
    """Every version that these kernels serve: traces have no opsets, and onnxruntime's ranges are finer."""
    from onnx import defs

    versions = defaultdict(set)
    for schema in defs.get_all_schemas_with_history():
        versions[schema.domain or "ai.onnx", schema.name].add(schema.since_version)
    for kernel in map(full_catalogue().get, components):
        if isinstance(kernel, Kernel) and kernel.domain != "slimrt":
            for opset in {kernel.first, *versions[kernel.domain, kernel.op]}:
                if kernel.first <= opset <= kernel.last:
                    yield Operator(kernel.domain, opset, kernel.op)


def _entry(line: str, place: str) -> list[Operator]:
    try:
        if match := _ENTRY.fullmatch(line):
            domain, opsets, ops = match[1] or "ai.onnx", match[2].split(","), list(_op_names(match[3]))
            return [Operator(domain, int(opset), op) for opset in opsets for op in ops]
    except (ValueError, RecursionError):
        pass
    raise BuildError(f"{place}: expected an entry such as ai.onnx;17;Add,Conv but found {line[:60]!r}")


def _op_names(text: str) -> Iterator[str]:
    """An op may be followed by its types in JSON, which numpy's generic kernels have no use for."""
    position = 0
    while match := _OP.match(text, position):
        yield match[1]
        position = match.end()
        if text.startswith("{", position):
            _, position = json.JSONDecoder().raw_decode(text, position)
        rest = text[position:].lstrip()
        if not rest.startswith(","):
            break
        position = len(text) - len(rest) + 1
    if text[position:].strip():
        raise ValueError(text)


def _with_what_passes_create(operators: set[Operator]) -> set[Operator]:
    """Add the results of each pass that finds its ops here, at each opset, until no more can follow."""
    opsets = defaultdict(set)
    for operator in operators:
        opsets[operator.domain].add(operator.opset)
    ops = ops_of(filter(None, map(_kernel, operators)))
    created: set[Operator] = set()
    for rule in full_catalogue().values():
        if isinstance(rule, Pass) and not rule.tuned and rule.applies_to(ops) and ops >= {*rule.matches}:
            for domain, _, op in (name.rpartition(".") for name in rule.creates):
                domain = domain or "ai.onnx"
                created.update(Operator(domain, opset, op) for opset in opsets.get(domain, [1]))
    return operators if created <= operators else _with_what_passes_create(operators | created)


def _kernel(operator: Operator) -> str | None:
    for kernel in full_catalogue().values():
        match kernel:
            case Kernel(domain=operator.domain, op=operator.op) if (
                kernel.first <= operator.opset <= kernel.last
            ):
                return kernel.id
    return None
