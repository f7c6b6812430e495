"""Where a bundle is to run, in the terms of wheel tags."""

import re
import sys
import sysconfig
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from packaging import tags
from packaging.tags import Tag

from ...errors import BuildError

_FREE_THREADED = "t" if sysconfig.get_config_var("Py_GIL_DISABLED") else ""
THIS_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}{_FREE_THREADED}"
_OLD_NAMES = {
    "manylinux1": "manylinux_2_5",
    "manylinux2010": "manylinux_2_12",
    "manylinux2014": "manylinux_2_17",
}
# The oldest version of each system that numpy's current wheels run on.
_BASELINES = {"manylinux": "2_28", "musllinux": "1_2", "macosx": "11_0"}
# AWS Lambda runs these Pythons on Amazon Linux 2, and later ones on Amazon Linux 2023.
_LAMBDA_GLIBC = {"3.10": (2, 26), "3.11": (2, 26)}
_LATEST_LAMBDA_GLIBC = (2, 34)
_LAMBDA_MACHINES = ("x86_64", "aarch64")


@dataclass(frozen=True)
class Destination:
    python: str
    platform: str

    def __str__(self) -> str:
        return f"Python {self.python} on {self.platform}"

    @property
    def version(self) -> str:
        """Without the t of a free-threaded Python."""
        return self.python.removesuffix("t")

    @property
    def abi(self) -> str:
        return f"cp{self.python.replace('.', '')}"

    @cached_property
    def platforms(self) -> list[str]:
        """The platform tags of the wheels that run there, best first."""
        system, version, machine = _split(self.platform)
        if system == "macosx":
            return list(tags.mac_platforms(version, machine))
        if system not in _BASELINES:
            return [self.platform]
        found = [f"{system}_{version[0]}_{minor}" for minor in range(version[1], -1, -1)]
        found += [old for old, new in reversed(_OLD_NAMES.items()) if new in found]
        return [f"{tag}_{machine}" for tag in found]

    @property
    def is_like_here(self) -> bool:
        """Whether this is the same Python, on the same kind of system and machine."""
        return self.python == THIS_PYTHON and not {*self.platforms}.isdisjoint(tags.platform_tags())

    @property
    def is_like_lambda(self) -> bool:
        """Whether all that runs there runs on AWS Lambda's runtime for the same Python."""
        system, glibc, machine = _split(self.platform)
        return (
            system == "manylinux"
            and self.python == self.version
            and machine in _LAMBDA_MACHINES
            and glibc <= _LAMBDA_GLIBC.get(self.python, _LATEST_LAMBDA_GLIBC)
        )

    def takes(self, wheel_tags: Collection[Tag], *, home_made: bool = False) -> bool:
        """A `home_made` wheel for Linux names no C library, so its maker answers for that."""
        system, _, machine = _split(self.platform)
        platforms = self.platforms + ([f"linux_{machine}"] if home_made and "linux" in system else [])
        version = tuple(map(int, self.version.split(".")))
        supported = {
            *tags.cpython_tags(version, [self.abi], platforms),
            *tags.compatible_tags(version, self.abi.removesuffix("t"), platforms),
        }
        return not supported.isdisjoint(wheel_tags)


def runs_here(wheel_tags: Collection[Tag]) -> bool:
    return not set(tags.sys_tags()).isdisjoint(wheel_tags)


def destination_of(wheel_tags: Collection[Tag], python: str, platform: str) -> Destination:
    """The platform that was asked for, or else the slim wheel's, or for a pure wheel this machine's."""
    own = sorted({tag.platform for tag in wheel_tags} - {"any"})
    python = python or THIS_PYTHON
    chosen = platform or _for_lambda(_for_numpy(own or list(tags.platform_tags())), python)
    destination = Destination(python, chosen)
    if not destination.takes(wheel_tags, home_made=True):
        raise BuildError(
            f"the wheel is for {own[0]}, so it cannot go in a bundle for {destination}; "
            "change --target or --bundle-platform"
        )
    return destination


def _for_numpy(platforms: list[str]) -> str:
    """A platform of the same kind for which numpy has wheels."""
    system, _, machine = next(
        (parts for parts in map(_split, platforms) if parts[0] in _BASELINES), ("", (), "")
    )
    if not system:
        return re.sub("^linux", f"manylinux_{_BASELINES['manylinux']}", platforms[0])
    return f"{system}_{_BASELINES[system]}_{machine}"


def _for_lambda(platform: str, python: str) -> str:
    """The same, with no newer glibc than Lambda has for that Python."""
    system, glibc, machine = _split(platform)
    if system != "manylinux" or machine not in _LAMBDA_MACHINES:
        return platform
    major, minor = min(glibc, _LAMBDA_GLIBC.get(python, _LATEST_LAMBDA_GLIBC))
    return f"manylinux_{major}_{minor}_{machine}"


def _split(platform: str) -> tuple[str, tuple[int, int], str]:
    """The system, its version and the machine; a tag such as win_amd64 is all system."""
    first, separator, rest = platform.partition("_")
    match = re.fullmatch(
        r"([a-z]+)_(\d{1,2})_(\d{1,2})_(\w+)", _OLD_NAMES.get(first, first) + separator + rest
    )
    return (match[1], (int(match[2]), int(match[3])), match[4]) if match else (platform, (0, 0), "")
