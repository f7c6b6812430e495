"""The layers of docs/design.md. A module imports only from its own and those below, in annotations too."""

import ast

import pytest

from slimrt_builder.catalogue.components import NUMPY, Lowering, ShapeRule
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.catalogue.registry import generate_registry
from slimrt_builder.catalogue.selection import needs_of
from slimrt_builder.link.linker import Linker
from slimrt_builder.link.package import replaced_modules
from slimrt_builder.lock import Lock
from tests.support.workloads import ROOT

RUNTIME, BUILDER = ROOT / "runtime_full/slimrt", ROOT / "builder/slimrt_builder"
# The lowest first. Those on one line may import each other.
LAYERS = {
    RUNTIME: [
        "errors dtypes markers build_info system graph itt registry",
        "components",
        "arrays buffers plain_values",
        "engine formats",
        "providers",
        "ops passes",
        "tuning",
        "session",
        "api",
        "capi backend quantization tools transformers __init__",
    ],
    BUILDER: [
        "__init__ errors signals console text",
        "workers cleanup processes targets",
        "catalogue",
        "recipe instruction_sets table blocks lock settings",
        "sources link",
        "outputs",
        "verify",
        "report",
        "tracing build",
        "api",
        "cli __main__",
    ],
}


def modules(package):
    """Each module's path within the package, as parts, with its syntax. The registry is generated."""
    for path in sorted(package.rglob("*.py")):
        if path != RUNTIME / "registry.py":
            yield path.relative_to(package).with_suffix("").parts, ast.parse(path.read_bytes())


def imported(package, module, tree):
    """The top-level names in the package that a module imports from."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.level or node.module.split(".")[0] == package.name):
            source = node.module.split(".") if node.module else []
            path = [*module[: -node.level], *source] if node.level else source[1:]
            for alias in node.names:
                top = [*path, alias.name][0]
                yield top if (package / top).is_dir() or (package / f"{top}.py").exists() else "__init__"


@pytest.mark.parametrize("package", LAYERS, ids=lambda package: package.name)
def test_nothing_imports_upwards(package):
    layer = {name: height for height, names in enumerate(LAYERS[package]) for name in names.split()}
    upwards = {
        (".".join(module), name)
        for module, tree in modules(package)
        for name in imported(package, module, tree)
        if layer[name] > layer[module[0]]
    }
    assert not upwards


def test_only_passes_and_tuning_candidates_import_ops():
    importers = {module for module, tree in modules(RUNTIME) if "ops" in imported(RUNTIME, module, tree)}
    assert all(
        module[0] in ("ops", "passes") or module[:2] == ("tuning", "candidates") for module in importers
    )


def test_only_the_load_and_the_choice_of_a_last_resort_ask_whether_numpy_is_there():
    askers = {module for module, tree in modules(RUNTIME) if "ARRAYS_NUMPY" in ast.dump(tree)}
    assert askers == {("session", "load"), ("session", "convert"), ("providers", "native", "match")}


@pytest.fixture(scope="module")
def reaches_numpy():
    linker = Linker(
        replaced_modules(Lock(frozenset({NUMPY}))) | {"registry": generate_registry(full_catalogue(), ())}
    )

    def reaches(*symbols):
        return any(" numpy" in symbol.partition(":")[0] for symbol in linker.reached(symbols))

    return reaches


def test_shape_rules_lowerings_and_readers_need_no_numpy():
    for component in full_catalogue().values():
        if isinstance(component, ShapeRule | Lowering) or component.kind == "format":
            assert NUMPY not in needs_of(component.id), component.id


def test_a_component_that_reaches_numpy_says_so(reaches_numpy):
    assert reaches_numpy("arrays:NumpyArrays")
    for component in full_catalogue().values():
        if component.module and NUMPY not in needs_of(component.id):
            assert not reaches_numpy(f"{component.module}:{component.definition}"), component.id


def test_the_engine_reaches_no_numpy(reaches_numpy):
    for module, tree in modules(RUNTIME):
        if module[0] == "engine":
            names = [node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
            assert not reaches_numpy(*(f"{'.'.join(module)}:{name}" for name in names)), module


def test_the_engine_names_no_op_but_those_of_control_flow():
    ops = {
        component.op
        for component in full_catalogue().values()
        if component.kind == "kernel" and hasattr(component, "op")
    }
    for module, tree in modules(RUNTIME):
        if module[0] == "engine":
            texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
            assert texts & ops <= {"If", "Loop", "Scan"}, module
