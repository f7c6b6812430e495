"""Serve a device to slim applications in other processes, or list the devices."""

import argparse
import os
import subprocess
import sys

from ..errors import BuildError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        choices=("serve", "list"),
        help="serve: run a back end behind a socket; list: show installed back ends and running services",
    )
    parser.add_argument("rest", nargs=argparse.REMAINDER, metavar="...", help="see `slimrt driver serve -h`")


def run(arguments: argparse.Namespace) -> int:
    if sys.platform == "win32":
        raise BuildError("drivers need Unix sockets, which Python lacks on Windows")
    command = [sys.executable, "-P", "-m", "slimrt_driver", arguments.action, *arguments.rest]
    if arguments.action == "serve":  # in this very process, so that signals reach the service
        os.execv(sys.executable, command)
    return subprocess.call(command)
