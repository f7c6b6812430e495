"""Who may import what. docs/design.md gives the reasons."""

import ast
import subprocess
import sys

import pytest

from tests.support.workloads import ROOT

RUNTIME, TRACER, BUILDER = "runtime_full/slimrt", "tracer/slimrt_tracer", "builder/slimrt_builder"
SERVICE = "runtime_full/slimrt_driver"


def imports(package):
    """Each file with each module that it imports when it runs; a relative one starts with its dots."""

    def walk(node):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = "." * node.level + (f"{node.module}." if node.module else "")
            yield from (prefix + alias.name for alias in node.names)
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            for child in ast.iter_child_nodes(node):
                yield from walk(child)

    files = sorted((ROOT / package).rglob("*.py"))
    assert files
    return [
        (path.relative_to(ROOT / package).as_posix(), module)
        for path in files
        for module in walk(ast.parse(path.read_text(encoding="utf-8")))
    ]


def outside(package, allowed):
    """Imports of anything but the package itself, the standard library and `allowed`."""
    known = {"", *sys.stdlib_module_names, *allowed}
    return {(file, module) for file, module in imports(package) if module.partition(".")[0] not in known}


def test_runtime_needs_only_numpy_and_what_components_declare():
    assert outside(RUNTIME, {"numpy", "ml_dtypes", "PIL"}) == {
        ("itt.py", "slimrt_tracer.trace_process"),  # for SLIMRT_TRACE; it is stripped with the rest of itt
        ("api/modules/type_helper.py", "torch"),  # only when a program asks for one of torch's types
    }


def test_runtime_has_nothing_that_the_stripper_cannot_follow():
    modules = {module for _, module in imports(RUNTIME)} - {"importlib.machinery.ModuleSpec"}  # a mere record
    assert not [module for module in modules if module.endswith("*") or module.startswith("importlib")]
    for path in (ROOT / RUNTIME).rglob("*.py"):
        calls = [node.func for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        names = {function.id for function in calls if isinstance(function, ast.Name)}
        assert not names & {"eval", "exec", "globals", "locals", "__import__"}, path


def test_tracer_needs_only_itt():
    assert {module for _, module in outside(TRACER, {"coverage"})} == {"slimrt.itt"}


def test_builder_never_imports_the_runtime():
    assert not [it for it in imports(BUILDER) if it[1].partition(".")[0] in ("slimrt", "slimrt_driver")]


def test_service_unpickles_nothing_and_only_back_ends_need_a_vendor():
    foreign = outside(SERVICE, {"numpy", "slimrt", "slimrt_driver"})
    assert all(file.startswith("backends/") for file, _ in foreign)
    assert not [it for it in imports(SERVICE) + imports(RUNTIME) if it[1].startswith(("pickle", "marshal"))]


@pytest.mark.parametrize("package", [RUNTIME, SERVICE, TRACER, BUILDER])
def test_nothing_imports_generated_files_scripts_or_tests(package):
    assert not [it for it in imports(package) if it[1].partition(".")[0] in ("generated", "scripts", "tests")]


def test_reading_a_model_imports_no_numpy_and_nothing_slow():
    program = f"""
import sys
sys.path.insert(0, {str(ROOT / "runtime_full")!r})
import slimrt, slimrt.formats.detection
slimrt.formats.detection.read_model({str(ROOT / BUILDER / "data/digits/model.onnx")!r})
print(*sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", program], capture_output=True, text=True, check=True
    )
    assert not set(done.stdout.split()) & {"numpy", "dataclasses", "typing", "pathlib", "warnings"}
