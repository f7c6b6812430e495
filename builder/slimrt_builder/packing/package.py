"""Turns a lock into a wheel that is the same, byte for byte, every time."""

import base64
import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from ..catalogue import Kernel, Variant, full_catalogue
from ..lock import Lock
from ..processes import run_python
from ..registry import generate_registry
from ..selection import DRIVER_PROVIDER, NATIVE_PROVIDER, requirements
from ..source import runtime_version
from ..stripping import cut_modules, strip
from ..tables import built_in_module
from ..targets import platform_of
from ..traces.blocks import block_id
from .machine_code import libraries

# Under that name, applications and installers expect the version whose API this is.
ONNXRUNTIME_VERSION = "1.32.0"
LOCAL_VERSION_PREFIX = "+slimrt."

_PYPROJECT = """\
[project]
name = {name}
version = {version}
description = "An ONNX runtime cut down by slimrt"
license = "MIT"
requires-python = ">=3.10"
dependencies = {dependencies}

[tool.setuptools.packages.find]
where = ["src"]
"""
_LOADING_BY_NAME = (("embedded", "get_embedded_models"), ("embedded", "locate"), ("loading", "read_model"))
_BUILD_WHEEL = "from setuptools.build_meta import build_wheel; build_wheel('dist')"


def public_version(lock: Lock) -> str:
    return ONNXRUNTIME_VERSION if lock.name == "onnxruntime" else runtime_version()


def package_files(lock: Lock) -> dict[str, str]:
    """The stripped runtime, by path within its package."""
    return strip(replaced_modules(lock))


def replaced_modules(lock: Lock) -> dict[str, str]:
    """The modules whose source in this build is not that of the full runtime."""
    registry = generate_registry(full_catalogue(), lock.components)
    replaced = {"registry": registry, "version": f"VERSION = {public_version(lock)!r}"}
    replaced["providers.native.origin"] = "from .bundled import library_path, probe_path"
    if lock.models:
        replaced["embedded_names"] = f"EMBEDDED = {tuple(sorted(lock.models))!r}"
    if lock.table is not None:
        replaced["tuning.built_in"] = built_in_module(lock.table)
    # With a driver or the tuner, the machine of the day decides which branches are taken.
    if lock.granularity == "block" and lock.components.isdisjoint([DRIVER_PROVIDER, "tuning/search"]):
        replaced |= cut_modules(lock.lines, _kept_whole(lock))
    return replaced


def _kept_whole(lock: Lock) -> set[str]:
    """No trace says which branches of a component that was added by hand are wanted, so all are."""
    # Nor need any trace have met the shapes or the machine that a table was tuned for.
    chosen = {name for record in lock.table or () for name in record.components}
    components = [full_catalogue()[name] for name in lock.keep | chosen if name in full_catalogue()]
    components += [full_catalogue()[it.general] for it in components if isinstance(it, Variant)]
    if NATIVE_PROVIDER in lock.needed:  # nor which branches numpy takes on nodes that ran natively
        components += [
            it for it in map(full_catalogue().get, lock.components) if isinstance(it, Kernel | Variant)
        ]
    blocks = {block_id(it.module, it.definition) for it in components}
    guards = {block_id(it.module, it.guard) for it in components if isinstance(it, Variant)}
    if lock.models:  # traced from their files, but loaded by their names
        blocks |= {block_id(*it) for it in _LOADING_BY_NAME}
    return blocks | guards | {name for name in lock.keep if name not in full_catalogue()}


def build_wheel(lock: Lock, sources: dict[str, str], scratch: Path) -> Path:
    """Build from the lock's `package_files` in `scratch`, which must not exist yet."""
    # pip reinstalls a rebuilt wheel only if its version differs.
    machine_code = libraries(lock.components, lock.target)
    binaries = {**lock.models, **{path: _record_digest(it) for path, it in machine_code.items()}}
    digest = hashlib.sha256(json.dumps(sources | dict(sorted(binaries.items()))).encode()).hexdigest()
    settings = {
        "name": lock.name,
        "version": f"{public_version(lock)}{LOCAL_VERSION_PREFIX}h{digest[:8]}",
        "dependencies": requirements(lock.components),
    }
    project = {f"src/{lock.package}/{path}": text for path, text in sources.items()} | {
        "pyproject.toml": _PYPROJECT.format_map({key: json.dumps(value) for key, value in settings.items()}),
        "LICENSE": files("slimrt_builder").joinpath("data/LICENSE").read_text(encoding="utf-8"),
    }
    for path, text in project.items():
        (scratch / path).parent.mkdir(parents=True, exist_ok=True)
        (scratch / path).write_bytes(text.encode())
    run_python("package the wheel", ["-c", _BUILD_WHEEL], scratch, {})
    (built,) = (scratch / "dist").glob("*.whl")
    name, members = built.name, unpack(built)
    if machine_code:
        tag = platform_of(lock.target).tag
        name = name.replace("-any.whl", f"-{tag}.whl")
        (description,) = (path for path in members if path.endswith(".dist-info/WHEEL"))
        impure = members[description].replace(b"Purelib: true", b"Purelib: false")
        added = {f"{lock.package}/{path}": content for path, content in machine_code.items()}
        members = with_members(members, added | {description: impure.replace(b"-any", f"-{tag}".encode())})
    (scratch / name).write_bytes(pack(members))
    return scratch / name


def with_members(members: Mapping[str, bytes], added: Mapping[str, bytes]) -> dict[str, bytes]:
    """A wheel's members with some added or replaced, and its RECORD to match."""
    (record,) = (name for name in members if name.endswith(".dist-info/RECORD"))
    rows = [row for row in members[record].decode().splitlines() if row.partition(",")[0] not in added]
    rows += [f"{name},sha256={_record_digest(content)},{len(content)}" for name, content in added.items()]
    return {**members, **added, record: "".join(f"{row}\n" for row in rows).encode()}


def _record_digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def unpack(wheel: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(members: Mapping[str, bytes], level: int = 9) -> bytes:
    """An archive that owes nothing to the clock, the umask or the order of the file system."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(members, key=lambda it: (".dist-info/" in it, it.endswith("/RECORD"), it)):
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16  # Unix, a plain file
            archive.writestr(member, members[name], zipfile.ZIP_DEFLATED, compresslevel=level)
    return content.getvalue()
