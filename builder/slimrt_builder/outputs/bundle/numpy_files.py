"""Takes files out of numpy. Every licence notice stays, and a module that goes leaves word of why."""

import re
from collections.abc import Collection, Mapping

_NOTICE = re.compile(r"(.*/)?(LICEN[CS]E|COPYING|NOTICE)[^/]*", re.IGNORECASE)
# f2py is not among them, because `from numpy import *` imports it.
_UNUSED_AT_RUN_TIME = re.compile(
    r"""numpy/(
        (.*/)?(tests|_examples)/.* | conftest\.py
        | _?core/(_simd|_(umath|rational|struct_ufunc|operand_flag)_tests)\..*
        | .*\.(pyi|pxd|pyx|c|h|a|lib|rst) | py\.typed
        | (_?core/(include|lib)|distutils|_pyinstaller|doc)/.*
    )""",
    re.VERBOSE,
)
_BUILD_TOOL = "it is a build tool. Install numpy itself to use it."
_PRIVATE = "it is private, and numpy does not use it. To get it back, rebuild with --bundle-numpy whole"
_NOT_TRACED = (
    "the traced program did not import it. To get it back, rebuild with: "
    "{rebuild} --numpy-module {name} (or --bundle-numpy whole, for every module)"
)


def without_development_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Without tests, stubs, headers and build tools."""
    kept = {
        path: content
        for path, content in files.items()
        if _NOTICE.fullmatch(path) or not _UNUSED_AT_RUN_TIME.fullmatch(path)
    }
    # Older versions import this extension as they start, only to give it docstrings.
    if not any(
        b"_multiarray_tests" in file for path, file in files.items() if path.endswith("/_add_newdocs.py")
    ):
        kept = {path: content for path, content in kept.items() if "core/_multiarray_tests." not in path}
    if "numpy/distutils/__init__.py" in files:
        kept["numpy/distutils/__init__.py"] = _refusal("distutils", _BUILD_TOOL)
    return kept


def without_modules(
    files: Mapping[str, bytes], names: Collection[str], rebuild: str = "slimrt build slimrt.lock"
) -> dict[str, bytes]:
    kept = {}
    for path, content in files.items():
        name = path.removeprefix("numpy/").split("/")[0].removesuffix(".py")
        if path.startswith("numpy/linalg/lapack_lite."):  # a private second copy of LAPACK's bindings
            kept["numpy/linalg/lapack_lite.py"] = _refusal("linalg.lapack_lite", _PRIVATE)
        elif name not in names or _NOTICE.fullmatch(path):
            kept[path] = content
        elif path in (f"numpy/{name}.py", f"numpy/{name}/__init__.py"):
            kept[path] = _refusal(name, _NOT_TRACED.format(name=name, rebuild=rebuild))
    return kept


def _refusal(name: str, reason: str) -> bytes:
    message = f"slimrt left numpy.{name} out of this bundle, because {reason}"
    return f"raise ImportError({message!r}, name=__name__)\n".encode()
