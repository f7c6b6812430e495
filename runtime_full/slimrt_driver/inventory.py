"""`slimrt driver list`: the back ends that are installed, and the services that are running."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from slimrt.providers.driver.connection import Connection

from .discovery import installed, load_backend
from .errors import describe
from .state import running_services

_TIMEOUT = 2


def survey(sockets: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
    """Given `sockets`, only those services. A row has an `error` in place of what could not be learnt."""
    return {
        "backends": [] if sockets else [*map(_backend, installed())],
        "services": [*map(_service, sockets or running_services())],
    }


def _backend(name: str) -> dict[str, Any]:
    try:
        backend = load_backend(name, {})
        return {
            "backend": name,
            "identity": asdict(backend.identity),
            "capabilities": asdict(backend.capabilities),
            "status": backend.status(),
        }
    except Exception as error:
        return {"backend": name, "status": "unusable", "error": describe(error.__cause__ or error)}


def _service(path: str) -> dict[str, Any]:
    connection = Connection(_TIMEOUT)
    try:
        device = connection.open(path)
        device["clients"] -= 1  # this one
        _details(device)  # whatever answers there may not be a service
        return {**device, "socket": os.path.abspath(path)}
    except Exception as error:
        return {"socket": os.path.abspath(path), "status": "unreachable", "error": describe(error)}
    finally:
        connection.close()


def as_text(found: dict[str, list[dict[str, Any]]]) -> str:
    sections = []
    for title, key, rows in (
        ("Back ends", "backend", found["backends"]),
        ("Services", "socket", found["services"]),
    ):
        width = max((len(row[key]) for row in rows), default=0)
        lines = [_printable(f"  {row[key]:{width}}  {row['status']:11}  {_details(row)}") for row in rows]
        if lines:
            sections.append("\n".join([title, *lines]))
    return "\n\n".join(sections + ["No service is running."] * (not found["services"]))


def _details(row: dict[str, Any]) -> str:
    if "error" in row:
        return str(row["error"])
    text = "{name} ({type}, {vendor}, version {version})".format_map(row["identity"])
    if able := [name.replace("_", " ") for name, has in row["capabilities"].items() if has]:
        text += f"; {', '.join(able)}"
    if "clients" in row:
        text = "{backend}: {}; clients {clients}, models {models}, runs {runs}".format(text, **row)
    return text


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
