"""`python -m slimrt_driver`, which is what `slimrt driver` runs."""

import argparse
import json
import logging
import os
import resource
import signal
import sys
from contextlib import suppress

from .device import Device
from .discovery import load_backend
from .errors import ServiceError
from .inventory import as_text, survey
from .listener import listen
from .server import Server
from .state import recorded

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_GRACE_SECONDS = 3


def main() -> int:
    arguments = _parser().parse_args()
    try:
        status: int = arguments.run(arguments)
    except ServiceError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="slimrt driver")
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    serve = actions.add_parser(
        "serve", description="Run a back end behind a socket, until SIGTERM or Ctrl-C."
    )
    serve.set_defaults(run=_serve)
    add = serve.add_argument
    add(
        "--backend",
        required=True,
        metavar="NAME",
        help="one that `slimrt driver list` shows, or module:Class",
    )
    add("--socket", required=True, metavar="PATH", help="where to listen")
    add("--option", type=_option, action="append", default=[], metavar="NAME=VALUE", help="for the back end")
    add("--mode", type=_mode, default=0o600, help="the socket's permissions (default: 600, its owner alone)")
    add("--max-clients", type=_positive, default=256, metavar="N", help="sessions at once (default: 256)")
    add("--patience", type=_positive, default=10, metavar="SECONDS", help="for one message (default: 10)")
    add("--verbose", action="store_true", help="log the traceback of each call that fails")
    show = actions.add_parser("list", description="Show the installed back ends and the running services.")
    show.set_defaults(run=_list)
    show.add_argument("--socket", action="append", default=[], metavar="PATH", help="ask only this service")
    show.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def _mode(text: str) -> int:
    with suppress(ValueError):
        if 0 <= int(text, 8) <= 0o777:
            return int(text, 8)
    raise argparse.ArgumentTypeError(f"{text!r} is not a mode in octal, such as 660")


def _positive(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 10**9):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _serve(arguments: argparse.Namespace) -> int:
    log = logging.getLogger(__package__)
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.DEBUG if arguments.verbose else logging.INFO)
    log.propagate = False
    with suppress(ValueError, OSError):  # each large model holds a descriptor
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    options = dict(arguments.option)
    device = Device(load_backend(arguments.backend, options), arguments.backend, options)
    server = Server(device, arguments.max_clients, arguments.patience)
    for number in _STOP_SIGNALS:
        if (number, signal.getsignal(number)) != (signal.SIGHUP, signal.SIG_IGN):  # as under nohup
            signal.signal(number, _interrupt)
    with (
        suppress(KeyboardInterrupt),
        listen(arguments.socket, arguments.mode) as listener,
        recorded(arguments.socket),
    ):
        log.info("Serving %s on %s", device.backend.identity.name, arguments.socket)
        server.serve(listener)
    if not server.stop(_GRACE_SECONDS):
        os._exit(0)  # a thread that is stuck in a vendor's library would hang or crash an orderly exit
    return 0


def _interrupt(*_: object) -> None:
    for number in _STOP_SIGNALS:  # a second signal must not cut the cleaning up short
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _list(arguments: argparse.Namespace) -> int:
    found = survey(arguments.socket)
    print(json.dumps(found, indent=2) if arguments.json else as_text(found))
    return int(bool(arguments.socket) and any("error" in row for row in found["services"]))


if __name__ == "__main__":
    sys.exit(main())
