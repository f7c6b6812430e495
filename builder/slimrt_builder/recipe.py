"""What a bundle is made from. A lock file stores it, so that a rebuild gives the same bytes."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import BuildError

LEVELS = ("whole", "traced", "no-blas")
# The parts of numpy that take room and that numpy 2 imports only on demand.
OPTIONAL_MODULES = ("ctypeslib", "f2py", "fft", "ma", "matlib", "polynomial", "random", "testing", "typing")

_VERSION = r"\d[\w.+!]*"
# Each key's pattern, and how to describe it.
_FORMS = {
    "numpy": ("|".join(LEVELS), f"one of {', '.join(LEVELS)}"),
    "python": (r"3\.([1-9]\d|(1[3-9]|[2-9]\d)t)", "a version from 3.10 on, such as 3.12 or 3.14t"),
    "platform": (r"[a-z]+\d*(_[a-z\d]+)*", "a platform tag, such as manylinux_2_28_aarch64"),
    "numpy-version": (_VERSION, "a version, such as 2.2.6"),
    "numpy-wheel": (r".+\.whl", "the path of a wheel"),
    "numpy-modules": ("|".join(OPTIONAL_MODULES), f"among {', '.join(OPTIONAL_MODULES)}"),
    "others": (rf"[a-z\d-]+=={_VERSION}", "like pillow==12.0.0"),
}
_LISTS = ("numpy-modules", "others")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What is empty is chosen by the build, which then fills it in."""

    numpy: str = "whole"
    python: str = ""
    platform: str = ""
    numpy_version: str = ""
    numpy_wheel: str = ""
    # Optional modules that stay at every level, because a program imported them or the user named them.
    numpy_modules: tuple[str, ...] = ()
    # The exact versions of the dependencies besides numpy.
    others: tuple[str, ...] = ()

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> "Recipe":
        return cls(**{key.replace("-", "_"): value for key, value in checked(table).items()})

    def to_table(self) -> dict[str, Any]:
        return {key: value for key in _FORMS if (value := getattr(self, key.replace("-", "_")))}

    def to_toml(self) -> list[str]:
        return [f"bundle.{key} = {json.dumps(value)}" for key, value in self.to_table().items()]


def checked(table: object) -> dict[str, Any]:
    """A recipe's keys as the command line, pyproject.toml or a lock file gave them, with lists in order."""
    if not isinstance(table, Mapping):
        raise BuildError(f"bundle must be a table, not {table!r}")
    for key, value in table.items():
        if key not in _FORMS:
            raise BuildError(f"a bundle has no setting {key!r}; its settings are {', '.join(_FORMS)}")
        if key in _LISTS and not isinstance(value, list | tuple):
            raise BuildError(f"the bundle's {key} must be a list of strings, not {value!r}")
        pattern, description = _FORMS[key]
        for item in value if key in _LISTS else [value]:
            if not isinstance(item, str):
                raise BuildError(f"the bundle's {key} must be in quotes, not {item!r}")
            if not re.fullmatch(pattern, item, re.ASCII):
                raise BuildError(f"the bundle's {key} must be {description}, not {item!r}")
    return {key: tuple(sorted({*value})) if key in _LISTS else value for key, value in table.items()}


def project_table(value: object, folder: Path) -> dict[str, Any] | None:
    """`bundle` of [tool.slimrt], which is true, false or a table."""
    if isinstance(value, bool):
        return {} if value else None
    table = checked(value)
    return table | {key: str(folder / table[key]) for key in table.keys() & {"numpy-wheel"}}
