"""The full runtime as source text. The builder never imports it."""

import ast
import importlib.util
import re
import threading
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

_parsing = threading.Lock()
# Under that name, applications and installers expect the version whose API this is.
ONNXRUNTIME_VERSION = "1.32.0"
# Users import from these. A file costs 0.3 kB, so one for each package re-exports their `__all__`.
PUBLIC_MODULES = (
    "__init__",
    "capi._pybind_state",
    "capi.onnxruntime_inference_collection",
    "capi.onnxruntime_pybind11_state",
)
# Nested scopes, and the commonest nodes, which have nothing below them.
_CLOSED = (ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.Name, ast.Constant)


@cache
def runtime_folder() -> Path:
    spec = importlib.util.find_spec("slimrt")
    assert spec and spec.origin, "the runtime is installed with the builder"
    return Path(spec.origin).parent


@cache
def runtime_modules() -> dict[str, str]:
    """Source by module name within the package, such as "ops.pooling" or "ops.__init__"."""
    root = runtime_folder()
    files = {".".join(path.relative_to(root).with_suffix("").parts): path for path in root.rglob("*.py")}
    return {name: files[name].read_text(encoding="utf-8") for name in sorted(files)}


@cache
def c_kernel_parts() -> dict[str, list[str]]:
    """Each kernel's name, which is that of its file, with its parts. The other C files are in every build."""
    files = sorted(runtime_folder().glob("providers/native/c/*.c"))
    texts = {path.stem: path.read_text(encoding="utf-8") for path in files}
    return {
        name: sorted({*map(str.lower, re.findall(r"\(PART\((\w+)\)", text))})
        for name, text in texts.items()
        if "\nKERNEL(" in text
    }


def runtime_version() -> str:
    return runtime_modules()["build_info"].partition('VERSION = "')[2].partition('"')[0]


def parse(source: str | bytes) -> ast.Module:
    """Some releases of Python 3.11 and 3.12 raise SystemError when two threads parse at once."""
    with _parsing:
        return ast.parse(source)


def resolve_import(importer: str, statement: ast.ImportFrom) -> str:
    """The module or package that a relative import names; the runtime's own package is ""."""
    package = importer.split(".")[: -statement.level]
    return ".".join([*package, *filter(None, [statement.module])])


def module_named(path: str) -> str | None:
    """The source file for a dotted path within the runtime, which may be a package."""
    candidates = path, f"{path}.__init__".lstrip(".")
    return next((name for name in candidates if name in runtime_modules()), None)


def imported_symbols(importer: str, statement: ast.ImportFrom) -> dict[str, str]:
    """The symbols that a relative import binds, by name. A module is "module:"."""
    path, symbols = resolve_import(importer, statement), {}
    for alias in statement.names:
        submodule = module_named(f"{path}.{alias.name}".lstrip("."))
        symbols[alias.asname or alias.name] = (
            f"{submodule}:" if submodule else f"{module_named(path)}:{alias.name}"
        )
    return symbols


def within_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and those below them, short of what nested scopes hold."""
    pending = list(nodes)[::-1]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.comprehension):  # its target is its own, but := binds outside it
            pending += reversed([node.iter, *node.ifs])
        elif not isinstance(node, _CLOSED):
            pending += reversed([*ast.iter_child_nodes(node)])
