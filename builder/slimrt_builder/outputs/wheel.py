"""Writes a package as a wheel that is the same, byte for byte, every time."""

import base64
import csv
import hashlib
import io
import re
import zipfile
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from packaging.tags import parse_tag

from ..catalogue.components import NATIVE_PROVIDER
from ..link.package import Files, public_version
from ..lock import Lock
from ..targets import platform_of
from .pyinstaller import entry_point, hook_files

LOCAL_VERSION_PREFIX = "+slimrt."


def build_wheels(lock: Lock, packages: Mapping[str, Files], folder: Path) -> dict[str, Path]:
    """Each target's package as a wheel. All have one version, so that installers choose by platform alone."""
    release = _release(lock, *(packages[target] for target in sorted(packages)))
    folder.mkdir(parents=True, exist_ok=True)
    wheels = {}
    for target, package in packages.items():
        own_lock = lock.for_target(target)
        wheels[target] = folder / f"{release}-{wheel_tag(own_lock)}.whl"
        wheels[target].write_bytes(pack(_members(own_lock, package, release)))
    return wheels


def build_wheel(lock: Lock, package: Files, folder: Path) -> Path:
    return build_wheels(lock, {lock.target: package}, folder)[lock.target]


def wheel_members(lock: Lock, package: Files) -> Files:
    """The package under its name, and its metadata."""
    return _members(lock, package, _release(lock, package))


def _release(lock: Lock, *packages: Files) -> str:
    """NAME-VERSION. pip reinstalls a rebuilt wheel only if its version differs, so that holds a hash."""
    digest = hashlib.sha256(b"".join(record(package, "RECORD") for package in packages)).hexdigest()
    name = re.sub(r"[-_]+", "_", lock.name).lower()
    return f"{name}-{public_version(lock)}{LOCAL_VERSION_PREFIX}h{digest[:8]}"


def wheel_tag(lock: Lock) -> str:
    """With the older name of a glibc too: it is the one that people give to `pip install --platform`."""
    platform = platform_of(lock.target).tag if NATIVE_PROVIDER in lock.components else "any"
    names = {platform, platform.replace("manylinux_2_17", "manylinux2014")}
    return f"py3-none-{'.'.join(sorted(names))}"


def _members(lock: Lock, package: Files, release: str) -> Files:
    info = f"{release}.dist-info"
    hooks = hook_files(lock.package, package)
    members = {f"{lock.package}/{path}": content for path, content in {**package, **hooks}.items()}
    if hooks:
        members[f"{info}/entry_points.txt"] = _lines(
            "[pyinstaller40]", f"hook-dirs = {entry_point(lock.package)}"
        )
    members[f"{info}/METADATA"] = _lines(
        "Metadata-Version: 2.4",
        f"Name: {lock.name}",
        f"Version: {release.partition('-')[2]}",
        "Summary: An ONNX runtime cut down by slimrt",
        "License-Expression: MIT",
        "Requires-Python: >=3.10",
        "License-File: LICENSE",
        *(f"Requires-Dist: {requirement}" for requirement in lock.requirements),
    )
    members[f"{info}/WHEEL"] = _lines(
        "Wheel-Version: 1.0",
        "Generator: slimrt",
        f"Root-Is-Purelib: {'false' if NATIVE_PROVIDER in lock.components else 'true'}",
        *sorted(f"Tag: {tag}" for tag in parse_tag(wheel_tag(lock))),
    )
    members[f"{info}/licenses/LICENSE"] = _lines(
        *files("slimrt_builder").joinpath("data/LICENSE").read_text(encoding="utf-8").splitlines()
    )
    return members | {f"{info}/RECORD": record(members, f"{info}/RECORD")}


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def record(members: Files, own_path: str) -> bytes:
    """The RECORD file that lists these members, and itself."""
    text = io.StringIO()
    rows = [(path, record_digest(content), len(content)) for path, content in sorted(members.items())]
    csv.writer(text, lineterminator="\n").writerows([*rows, (own_path, "", "")])
    return text.getvalue().encode()


def record_digest(content: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def unpack(wheel: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(members: Mapping[str, bytes], level: int = 9) -> bytes:
    """An archive that owes nothing to the clock, the umask or the order of the file system."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(members, key=lambda name: (".dist-info/" in name, name.endswith("/RECORD"), name)):
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16  # Unix, a plain file
            archive.writestr(member, members[name], zipfile.ZIP_DEFLATED, compresslevel=level)
    return content.getvalue()
