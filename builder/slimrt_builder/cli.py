"""The `slimrt` command."""

import argparse
import sys
from collections.abc import Sequence

from . import console
from .commands import build, demo, trace
from .errors import BuildError
from .source import runtime_version

_COMMANDS = {"demo": demo, "trace": trace, "build": build}
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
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
    arguments = parser.parse_args(argv)
    try:
        status: int = arguments.run(arguments)
    except (BuildError, OSError) as error:
        console.fail(str(error))
        return 1
    except KeyboardInterrupt:
        console.fail("interrupted")
        return _INTERRUPTED
    return status


if __name__ == "__main__":
    sys.exit(main())
