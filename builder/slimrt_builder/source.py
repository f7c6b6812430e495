"""The full runtime as source text. The builder never imports it."""

import ast
import importlib.util
import threading
from functools import cache
from pathlib import Path

_parsing = threading.Lock()


@cache
def runtime_folder() -> Path:
    spec = importlib.util.find_spec("slimrt")
    assert spec and spec.origin, "the runtime is installed with the builder"
    return Path(spec.origin).parent


@cache
def runtime_modules() -> dict[str, str]:
    """Source by module name within the package, such as "kernels.conv" or "kernels.__init__"."""
    root = runtime_folder()
    files = {".".join(path.relative_to(root).with_suffix("").parts): path for path in root.rglob("*.py")}
    return {name: files[name].read_text(encoding="utf-8") for name in sorted(files)}


@cache
def c_kernel_names() -> list[str]:
    """Each kernel is one file. The other C files are in every library."""
    files = sorted(runtime_folder().glob("providers/native/c/*.c"))
    return [path.stem for path in files if b"\nKERNEL(" in path.read_bytes()]


def runtime_version() -> str:
    return runtime_modules()["version"].partition('VERSION = "')[2].partition('"')[0]


def parse(source: str | bytes) -> ast.Module:
    """Some releases of Python 3.11 and 3.12 raise SystemError when two threads parse at once."""
    with _parsing:
        return ast.parse(source)


def resolve_import(importer: str, statement: ast.ImportFrom) -> str:
    """The module or package that a relative import names; the runtime's own package is ""."""
    package = importer.split(".")[: -statement.level]
    return ".".join([*package, *filter(None, [statement.module])])
