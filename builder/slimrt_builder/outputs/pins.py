"""The files that hold an installer to a build's wheels."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from packaging.utils import canonicalize_name, parse_wheel_filename

from .ownership import is_index_page

CONSTRAINTS, INDEX = "constraints.txt", "index"


def pin(wheel: Path) -> str:
    """A requirement that only this build meets: no public index can have a version with a local part."""
    name, version, *_ = parse_wheel_filename(wheel.name)
    return f"{name}=={version}"


def constraints(wheel: Path) -> str:
    return f"# Written by slimrt. Give it to pip or uv with -c, and this folder with -f.\n{pin(wheel)}\n"


def index_path(name: str) -> str:
    return f"{INDEX}/{canonicalize_name(name)}/index.html"


def index_page(wheels: Sequence[Path]) -> str:
    """A package index (PEP 503). Of all ways to offer several wheels, it is the one that `uv add` keeps."""
    links = (f'<a href="../../{quote(wheel.name)}">{wheel.name}</a>\n' for wheel in wheels)
    return f"<!doctype html>\n<title>slimrt index: {pin(wheels[0])}</title>\n{''.join(links)}"


def earlier_index(folder: Path, name: str) -> list[Path]:
    page = folder / index_path(name)
    return [page] if page.is_file() and not page.is_symlink() and is_index_page(page) else []
