"""The full runtime as source text. The builder never imports it."""

import ast
import importlib.util
from functools import cache
from pathlib import Path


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


def runtime_version() -> str:
    return runtime_modules()["version"].partition('VERSION = "')[2].partition('"')[0]


def resolve_import(importer: str, statement: ast.ImportFrom) -> str:
    """The module or package that a relative import names; the runtime's own package is ""."""
    package = importer.split(".")[: -statement.level]
    return ".".join([*package, *filter(None, [statement.module])])
