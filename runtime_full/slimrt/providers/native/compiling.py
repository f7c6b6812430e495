"""Compiles the C kernels at first use, into the user's cache."""

from __future__ import annotations

import os

_SOURCES = os.path.join(os.path.dirname(__file__), "c")
_FLAGS = (
    "-O2", "-std=gnu11", "-shared", "-fPIC", "-fvisibility=hidden", "-ffp-contract=fast", "-fno-math-errno",
    "-fno-strict-aliasing", "-Wno-psabi",
)  # fmt: skip


def compiled_library(flags: tuple[str, ...] = ("-march=native",)) -> str:
    """The path of a library with every kernel. Raises OSError where none can be made."""
    import hashlib

    names = sorted(os.listdir(_SOURCES))
    digest = hashlib.sha256(repr((_FLAGS, flags)).encode())
    for name in names:
        with open(os.path.join(_SOURCES, name), "rb") as file:
            digest.update(file.read())
    cache = os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "slimrt")
    path = os.path.join(cache, f"kernels-{digest.hexdigest()[:16]}.so")
    if not os.path.exists(path):
        os.makedirs(cache, exist_ok=True)
        _compile([name.removesuffix(".c") for name in names if name.endswith(".c")], flags, path)
    return path


def _compile(kernels: list[str], flags: tuple[str, ...], path: str) -> None:
    import subprocess
    import tempfile

    with tempfile.TemporaryDirectory(dir=os.path.dirname(path)) as scratch:
        with open(os.path.join(scratch, "config.h"), "w", encoding="ascii") as header:
            header.writelines(f"#define KERNEL_{name.upper()} 1\n" for name in kernels)
        draft, sources = os.path.join(scratch, "draft"), [os.path.join(_SOURCES, f"{it}.c") for it in kernels]
        command = [os.environ.get("CC", "cc"), *_FLAGS, *flags, "-I", scratch, *sources, "-o", draft]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise OSError(f"the C compiler failed: {done.stderr}")
        os.replace(draft, path)
