"""A package's files, which come out the same from its wheel and from an installation of that wheel."""

import email
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from email.message import Message
from importlib import metadata
from pathlib import Path

from packaging.tags import Tag, parse_tag
from packaging.utils import canonicalize_name

from ...errors import BuildError
from ..distributions import installed_files
from ..wheel import record, record_digest, unpack

# What installers add or rewrite, and what only they read.
_INSTALLERS_FILES = re.compile(
    r"[^/]+\.dist-info/(INSTALLER|REQUESTED|RECORD|direct_url\.json|uv_\w+\.json|entry_points\.txt)"
)
_DATA_FOR_SITE = re.compile(r"[^/]+\.data/(purelib|platlib)/")


@dataclass(frozen=True)
class Package:
    """`files` are by their paths within site-packages."""

    files: Mapping[str, bytes]

    @property
    def name(self) -> str:
        return canonicalize_name(self._headers("METADATA")["Name"])

    @property
    def version(self) -> str:
        return self._headers("METADATA")["Version"]

    @property
    def requires(self) -> list[str]:
        return self._headers("METADATA").get_all("Requires-Dist", [])

    @property
    def tags(self) -> set[Tag]:
        return tags_in(self.files[f"{self._info}/WHEEL"].decode())

    def with_record(self) -> dict[str, bytes]:
        """The files, and the list of them that importlib.metadata reads."""
        path = f"{self._info}/RECORD"
        return {**self.files, path: record(self.files, path)}

    @property
    def _info(self) -> str:
        (folder,) = (
            folder for folder in {path.split("/")[0] for path in self.files} if folder.endswith(".dist-info")
        )
        return folder

    def _headers(self, name: str) -> Message:
        return email.message_from_bytes(self.files[f"{self._info}/{name}"])


def tags_in(wheel_file: str) -> set[Tag]:
    return {
        tag for line in email.message_from_string(wheel_file).get_all("Tag", []) for tag in parse_tag(line)
    }


def from_wheel(wheel: Path) -> Package:
    try:
        members = {_DATA_FOR_SITE.sub("", path): content for path, content in unpack(wheel).items()}
        if outside := [member for member in members if re.search(r"^/|[\\:]|(^|/)\.\.(/|$)", member)]:
            raise ValueError(f"it holds the path {outside[0]}")
        package = Package({path: content for path, content in members.items() if _is_content(path)})
        if not (package.name and package.version and package.tags):
            raise ValueError("its metadata is incomplete")
    except OSError as error:
        raise BuildError(f"cannot read {wheel}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, KeyError, AttributeError) as error:
        raise BuildError(f"{wheel} is not a wheel, or is damaged: {error}") from None
    return package


def from_installation(distribution: metadata.Distribution) -> Package | None:
    """None if it was changed after it was installed, and so is not what its version stands for."""
    files = {}
    for path, location in installed_files(distribution).items():
        if _is_content(path.as_posix()):
            if not location.is_file():
                return None
            content = files[path.as_posix()] = location.read_bytes()
            if (
                path.hash
                and path.hash.mode == "sha256"
                and record_digest(content) != f"sha256={path.hash.value}"
            ):
                return None
    return Package(files) if files else None


def _is_content(path: str) -> bool:
    is_data = path.split("/")[0].endswith(".data")
    return not (path.endswith(("/", ".pyc")) or is_data or _INSTALLERS_FILES.fullmatch(path))
