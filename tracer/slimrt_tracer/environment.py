"""The environment variables that bring the tracer into a command, and into every process that it starts."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence

TRACE_INTO = "SLIMRT_TRACE"
TRACE_BLOCKS = "SLIMRT_TRACE_BLOCKS"
RECORD_BYTES = "SLIMRT_RECORD_BYTES"
# Set by the builder's replay, whose own imports say nothing about any program.
IGNORE_IMPORTS = "SLIMRT_IGNORE_IMPORTS"
# Set where the trace's folder is a build's temporary one, which nothing may bring back once it is removed.
TEMPORARY = "SLIMRT_TRACE_TEMPORARY"
# startup/sitecustomize.py reads these.
_LEND, _LEND_IF_ABSENT, _ALIAS_VERSION = "SLIMRT_LEND", "SLIMRT_LEND_IF_ABSENT", "SLIMRT_ALIAS_VERSION"
_NUMPY_LENDER = "SLIMRT_NUMPY_LENDER"
_ALL = (
    TRACE_INTO,
    TRACE_BLOCKS,
    RECORD_BYTES,
    IGNORE_IMPORTS,
    TEMPORARY,
    _LEND,
    _LEND_IF_ABSENT,
    _ALIAS_VERSION,
    _NUMPY_LENDER,
)

_TRACER = os.path.dirname(os.path.abspath(__file__))
_STARTUP = os.path.join(_TRACER, "startup")


def untraced(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if name not in _ALL}


def lending(
    environment: Mapping[str, str],
    runtime: str,
    alias_version: str,
    if_absent: Sequence[str] = (),
    numpy_lender: str = "",
) -> dict[str, str]:
    """`environment`, changed so that any Python imports the tracer, and `runtime` as slimrt or onnxruntime.

    `runtime` is the folder of a package; so are those in `if_absent`, which the program's own copies hide.
    `numpy_lender` is the builder's interpreter, which a Python that has no numpy can ask for one.
    """
    # An empty entry would put the current folder on sys.path.
    python_path = filter(None, [_STARTUP, environment.get("PYTHONPATH")])
    return {
        **environment,
        "PYTHONPATH": os.pathsep.join(python_path),
        _LEND: os.pathsep.join([runtime, _TRACER]),
        _LEND_IF_ABSENT: os.pathsep.join(if_absent),
        _ALIAS_VERSION: alias_version,
        _NUMPY_LENDER: numpy_lender,
    }
