"""The `slimrt` command."""

import argparse
import io
import sys
from collections.abc import Sequence

from . import console
from .commands import (
    bench,
    build,
    check,
    config,
    convert,
    demo,
    diff,
    driver,
    merge,
    report,
    trace,
    tune,
    why,
)
from .errors import BuildError
from .source import runtime_version

_COMMANDS = {
    "demo": demo,
    "trace": trace,
    "build": build,
    "report": report,
    "check": check,
    "why": why,
    "diff": diff,
    "merge": merge,
    "config": config,
    "convert": convert,
    "tune": tune,
    "bench": bench,
    "driver": driver,
}
_RUN_PROGRAMS = ("trace", "build")
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a model's name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="slimrt",
        description="Trace an ONNX workload, then build a runtime that holds only what it used.",
    )
    parser.add_argument("--version", action="version", version=f"slimrt {runtime_version()}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, command in _COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    words, program = _split_off_program(sys.argv[1:] if argv is None else list(argv))
    if program == []:
        parser.error("name a program after --, as in: -- python app.py")
    arguments = parser.parse_args(words, argparse.Namespace(command=program or []))
    try:
        status: int = arguments.run(arguments)
    except (BuildError, OSError) as error:
        console.fail(str(error))
        if getattr(arguments, "json", False):
            console.show_json({"error": str(error)})
        return 1
    except KeyboardInterrupt:
        console.fail("interrupted")
        return _INTERRUPTED
    return status


def _split_off_program(words: list[str]) -> tuple[list[str], list[str] | None]:
    """Our own arguments, and those of the program after `--`, which argparse would take for more of ours."""
    if "--" not in words or words[0] not in _RUN_PROGRAMS:
        return words, None
    split = words.index("--")
    return words[:split], words[split + 1 :]


if __name__ == "__main__":
    sys.exit(main())
