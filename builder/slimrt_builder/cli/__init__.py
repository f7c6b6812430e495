"""The `slimrt` command. Each command is a module: its docstring is the help, with `add_arguments` and `run`.

Commands import what does the work when they run, so that `slimrt --help` does not wait for pandas.
"""

import argparse
import glob
import io
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

from .. import console
from ..catalogue.source import runtime_version
from ..errors import BuildError
from ..signals import Stopped, stop_on_signals
from ..sources.foreground import end_like
from . import bench, build, check, config, convert, demo, diff, driver, merge, report, trace, tune, why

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
        subparser.add_argument(
            "-q", "--quiet", action="store_true", help="print no progress, and for a build no report either"
        )
        subparser.set_defaults(run=command.run)
    words, program = _split_off_program(sys.argv[1:] if argv is None else list(argv))
    if program == []:
        parser.error("name a program after --, as in: -- python app.py")
    if argv is None and sys.platform == "win32":
        words = [match for word in words for match in _expanded(word)]
    arguments, unknown = parser.parse_known_args(words, argparse.Namespace(command=program or []))
    if unknown:
        may_be_program = program is None and words[0] in _RUN_PROGRAMS
        advice = (
            "; a program and its arguments go after --, as in: -- python app.py" if may_be_program else ""
        )
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{advice}")
    console.set_quiet(arguments.quiet)
    try:
        with stop_on_signals():
            status: int = arguments.run(arguments)
    except (BuildError, OSError) as error:
        console.fail(str(error))
        if getattr(arguments, "json", False):
            console.show_json({"error": str(error)})
        return 1
    except Stopped as stop:
        with suppress(OSError):  # after SIGHUP, the terminal is gone
            console.fail("interrupted")
        return _INTERRUPTED if stop.number == signal.SIGINT else end_like(-stop.number)
    return status


def _expanded(word: str) -> list[str]:
    """Windows' shells leave wildcards to the program, and brackets are none there."""
    if "*" not in word and "?" not in word:
        return [word]
    return sorted(glob.glob(word.replace("[", "[[]"))) or [word]


def _split_off_program(words: list[str]) -> tuple[list[str], list[str] | None]:
    """Our own arguments, and those of the program after `--`, which argparse would take for more of ours."""
    if "--" not in words or words[0] not in _RUN_PROGRAMS:
        return words, None
    split = words.index("--")
    return words[:split], words[split + 1 :]
