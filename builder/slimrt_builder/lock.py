"""slimrt.lock: all that is needed to build the same wheel again."""

import json
import keyword
import re
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .catalogue import resolve_id
from .errors import BuildError
from .source import runtime_version
from .trace_reader import read_text

FORMAT_VERSION = 1
TARGETS = ("any",)
GRANULARITIES = ("op", "kernel", "block")
_MAX_LOCK_BYTES = 16 * 2**20
_TAKEN_NAMES = frozenset({"numpy", "ml_dtypes", "PIL", *sys.stdlib_module_names})


@dataclass(frozen=True)
class Lock:
    components: frozenset[str]
    name: str = "slimrt"
    target: str = "any"

    def __post_init__(self) -> None:
        valid = re.fullmatch(r"[A-Za-z]([\w-]*[A-Za-z0-9])?", self.name, re.ASCII) and len(self.name) <= 64
        if not valid or keyword.iskeyword(self.name):
            raise BuildError(f"{self.name!r} cannot be imported; a name is letters, digits, '_' and '-'")
        if self.package in _TAKEN_NAMES:
            raise BuildError(f"a wheel named {self.name!r} would hide a module that it needs")
        if self.target not in TARGETS:
            raise BuildError(f"{self.target!r} is no target; choose from {', '.join(TARGETS)}")

    @property
    def package(self) -> str:
        """The name to import."""
        return self.name.replace("-", "_")

    def to_toml(self) -> str:
        settings = {
            "format": FORMAT_VERSION,
            "slimrt": runtime_version(),
            "name": self.name,
            "target": self.target,
        }
        lines = [
            "# To build the same wheel again: slimrt build slimrt.lock",
            *(f"{key} = {json.dumps(value)}" for key, value in settings.items()),
            "components = [",
            *(f"    {json.dumps(component)}," for component in sorted(self.components)),
            "]",
        ]
        return "\n".join(lines) + "\n"


def read_lock(path: Path) -> Lock:
    try:
        content = tomllib.loads(read_text(path, _MAX_LOCK_BYTES))
    except tomllib.TOMLDecodeError as error:
        raise BuildError(f"{path} is not a slimrt lock file, or is cut off: {error}") from None
    match content:
        case {"format": int(version)} if version > FORMAT_VERSION:
            raise BuildError(
                f"{path} is in lock format {version}, which this slimrt cannot read; upgrade slimrt"
            )
        case {"format": 1, "name": str(name), "target": str(target), "components": [_, *_] as components}:
            resolved = frozenset(resolve_id(str(component), path) for component in components)
            try:
                return Lock(resolved, name, target)
            except BuildError as error:
                raise BuildError(f"{path}: {error}") from None
    raise BuildError(
        f"{path} is not a slimrt lock file, or is cut off: it needs format, name, target and components"
    )
