"""slimrt.lock: all that is needed to build the same wheel again."""

import hashlib
import json
import keyword
import re
import sys
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from packaging.version import InvalidVersion, Version

from .blocks.lines import BLOCK_ID, Lines, is_block_id
from .catalogue.components import NATIVE_PROVIDER, NUMPY, TUNER
from .catalogue.ids import resolve_id
from .catalogue.markers import full_catalogue
from .catalogue.selection import all_parts, needs_of, requirements, select_for_wheel
from .catalogue.source import runtime_version
from .errors import BuildError
from .instruction_sets import ALL, parse_instruction_sets
from .recipe import Recipe
from .table import Record
from .targets import TARGETS, leading_target, parse_targets, platform_of
from .text import read_text

FORMAT_VERSION = 2
GRANULARITIES = ("op", "kernel", "block")
# The keys of a lock file that flags and pyproject.toml can set too.
CHOICES = ("name", "target", "granularity", "wheel-version", "instruction-sets")
KEEP_ALL = "all"
LOCK_FILE = "slimrt.lock"
_LISTS = ("components", "keep", "implied", "lines", "models", "origins", "table")
_MAX_LOCK_BYTES = 16 * 2**20
_MODEL_ENTRY = re.compile(r"(?![.])(?:(?!\s)[\w.\x80-\U0010ffff-])+ [0-9a-f]{64}")
_ORIGIN_ENTRY = re.compile(r"(?!/|\w:|(.*/)?\.\./)[^\0]+ [0-9a-f]{64}")
_TAKEN_NAMES = frozenset({"numpy", "ml_dtypes", "PIL", *sys.stdlib_module_names})


@dataclass(frozen=True)
class Lock:
    """`needed` is what the sources use, and `keep` what was added by hand: components, blocks, or "all".

    `models` has the SHA-256 of each embedded model's file, by the model's name. `table` is None unless the
    build was given a dispatch table. A lock stands for the wheel of its `target`, and names the
    `other_targets` that are built with it. No `instruction_sets` means all of them.

    With `vendor`, the way from the lock file's folder to a vendored one, it stands for that instead.
    `origins` then has the SHA-256 of each model's source, by its path in the project.
    """

    needed: frozenset[str]
    name: str = "slimrt"
    target: str = "any"
    granularity: str = "kernel"
    keep: frozenset[str] = frozenset()
    lines: Lines = field(default_factory=Lines)
    models: Mapping[str, str] = field(default_factory=dict)
    no_numpy: bool = False
    bundle: Recipe | None = None
    table: frozenset[Record] | None = None
    other_targets: tuple[str, ...] = ()
    wheel_version: str = ""
    instruction_sets: tuple[str, ...] = ()
    vendor: Path | None = None
    origins: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        valid = re.fullmatch(r"[A-Za-z]([\w-]*[A-Za-z0-9])?", self.name, re.ASCII) and len(self.name) <= 64
        if not valid or keyword.iskeyword(self.name):
            advice = "; for a subpackage, use --vendor" if "." in self.name else ""
            raise BuildError(
                f"{self.name!r} cannot be imported; a name is letters, digits, '_' and '-'{advice}"
            )
        if self.package in _TAKEN_NAMES:
            raise BuildError(f"a wheel named {self.name!r} would hide a module that it needs")
        for noun, allowed in ("target", TARGETS), ("granularity", GRANULARITIES):
            if getattr(self, noun) not in allowed:
                raise BuildError(f"{getattr(self, noun)!r} is no {noun}; choose from {', '.join(allowed)}")
        if self.no_numpy:
            self._check_no_numpy()

    def _check_no_numpy(self) -> None:
        if "any" in self.targets:
            raise BuildError("--no-numpy needs C kernels, so a compiler, and a --target other than any")
        if self.granularity == "block":
            raise BuildError("--no-numpy keeps all that any shape needs, so --granularity cannot be block")
        if kept := sorted(self.keep - self.kept_blocks - {KEEP_ALL} - self.components):
            raise BuildError(f"--no-numpy leaves out {kept[0]}, so it cannot be kept")

    @property
    def targets(self) -> list[str]:
        return sorted([self.target, *self.other_targets], key=TARGETS.index)

    @property
    def key(self) -> str:
        """What a wheel calls its build, in the command that repairs it."""
        identity = [self.name, sorted(self.components), *sorted(self.models.items())]
        if self.vendor:  # whose Python is the same on every platform
            identity.append("vendored")
        elif NATIVE_PROVIDER in self.components:
            identity.append(platform_of(self.target).tag)
        return hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:8]

    def for_target(self, target: str) -> "Lock":
        return self if self.targets == [target] else replace(self, target=target, other_targets=())

    @property
    def choices(self) -> dict[str, str]:
        """By their keys, and as a flag would give them."""
        choices = {"name": self.name, "target": ",".join(self.targets), "granularity": self.granularity}
        optional = {"wheel-version": self.wheel_version, "instruction-sets": ",".join(self.instruction_sets)}
        return choices | {key: value for key, value in optional.items() if value}

    def with_choices(self, choices: Mapping[str, str]) -> "Lock":
        chosen = self.choices | dict(choices)
        targets = parse_targets(chosen["target"])
        leader = leading_target(targets)
        return replace(
            self,
            name=chosen["name"],
            granularity=chosen["granularity"],
            target=leader,
            other_targets=tuple(target for target in targets if target != leader),
            wheel_version=_public_version(chosen["wheel-version"]) if "wheel-version" in chosen else "",
            instruction_sets=parse_instruction_sets(chosen.get("instruction-sets", ALL)),
        )

    @property
    def package(self) -> str:
        """The name to import."""
        return self.name.replace("-", "_")

    @cached_property
    def components(self) -> frozenset[str]:
        """All that the wheel holds."""
        return select_for_wheel(
            self.needed,
            self.kept_components,
            self.granularity,
            embedded=bool(self.models),
            native=self.target != "any",
            numpy=not self.no_numpy,
        )

    @cached_property
    def requirements(self) -> list[str]:
        """What the wheel depends on. "all" brings code, but no library for a rare op that nothing uses."""
        wanted = replace(self, keep=self.keep - {KEEP_ALL}) if KEEP_ALL in self.keep else self
        return requirements(wanted.components | (self.components & {NUMPY}))

    @property
    def kept_components(self) -> frozenset[str]:
        """Of "all", selection drops what the target or the lack of numpy rules out."""
        named = self.keep - self.kept_blocks - {KEEP_ALL}
        if KEEP_ALL not in self.keep:
            return named
        # A table that is built in takes the place of the tuner, and of the candidates that it did not choose.
        return named | {
            component.id
            for component in full_catalogue().values()
            if self.table is None or not (component.tuned or TUNER in needs_of(component.id))
        }

    @property
    def kept_blocks(self) -> frozenset[str]:
        return frozenset(filter(BLOCK_ID.fullmatch, self.keep))

    @property
    def outdated_blocks(self) -> list[str]:
        """The modules that were traced, and the blocks that were kept, in source that has since changed."""
        return [
            *self.lines.stale_modules(),
            *sorted(name for name in self.kept_blocks if not is_block_id(name)),
        ]

    def to_toml(self) -> str:
        settings = {"format": FORMAT_VERSION, "slimrt": runtime_version()}
        settings |= self.choices
        settings |= {"target": self.targets} if self.other_targets else {}
        settings |= {"no-numpy": True} if self.no_numpy else {}
        settings |= {"vendor": self.vendor.as_posix()} if self.vendor else {}
        lists = [
            ("keep", "Added by hand, with --keep.", self.keep),
            (
                "implied",
                "What the granularity adds. Each build works this out again.",
                self.components - self.needed - self.kept_components,
            ),
            (
                "lines",
                "The lines that ran: module, digest of its source, ranges.",
                self.lines.entries() if self.granularity == "block" else [],
            ),
            (
                "models",
                "Embedded: name, SHA-256 of the converted file.",
                [*map(" ".join, self.models.items())],
            ),
            (
                "origins",
                "The models that it was built from: path in the project, SHA-256.",
                [*map(" ".join, self.origins.items())],
            ),
            ("table", "The choices that are built in, from --table.", [*map(str, self.table or ())]),
            # Last and required, so that a file that is cut off anywhere is refused.
            ("components", "What the sources use.", self.needed),
        ]
        product, path = ("runtime", f"DIR/{LOCK_FILE}") if self.vendor else ("wheel", LOCK_FILE)
        text = [f"# To build the same {product} again: slimrt build {path}"]
        text += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()]
        text += self.bundle.to_toml() if self.bundle else []
        for key, meaning, items in lists:
            if items or (key == "table" and self.table is not None):
                rows = (f"    {json.dumps(item, ensure_ascii=False)}," for item in sorted(items))
                text += ["", f"# {meaning}", f"{key} = [", *rows, "]"]
        return "\n".join(text) + "\n"


def _public_version(text: str) -> str:
    try:
        version = Version(text)
    except InvalidVersion:
        raise BuildError(f"the wheel's version must be one such as 1.23.2, not {text!r}") from None
    if version.local:
        raise BuildError(
            f"the wheel's version can be {version.public}, but what follows + is slimrt's to fill in"
        )
    return version.public


def choice_text(key: str, value: object) -> str:
    """A choice in a TOML file, as a flag would give it."""
    if key in ("target", "instruction-sets") and isinstance(value, list):
        return ",".join(map(str, value))
    if not isinstance(value, str):
        raise BuildError(f"{key} must be a string, not {value!r}")
    return value


def resolve_keep(name: str, origin: object, *, is_stored: bool = True) -> str:
    """A block that a file names may be one of an earlier release. One that is typed must be today's."""
    is_block = BLOCK_ID.fullmatch(name) if is_stored else is_block_id(name)
    return name if is_block or name == KEEP_ALL else resolve_id(name, origin, advice="")


def read_toml(path: Path, noun: str, *, if_it_has: str = "") -> dict[str, Any]:
    """A file without the text `if_it_has` is none of our business, valid or not, and counts as empty."""
    text = read_text(path, _MAX_LOCK_BYTES)
    try:
        return tomllib.loads(re.sub(r"\r\n?", "\n", text)) if if_it_has in text else {}
    except tomllib.TOMLDecodeError as error:
        raise BuildError(f"{path} is not {noun}, or is cut off: {error}") from None


def read_lock(path: Path) -> Lock:
    content = read_toml(path, "a slimrt lock file")
    match content:
        case {"format": int(version)} if version > FORMAT_VERSION:
            raise BuildError(
                f"{path} is in lock format {version}, which this slimrt cannot read; upgrade slimrt"
            )
        case {"format": 1 | 2, "name": str(), "target": str() | list(), "components": [_, *_]}:
            return _lock_from(content, path)
    raise BuildError(
        f"{path} is not a slimrt lock file, or is cut off: it needs format, name, target and components"
    )


def _lock_from(content: dict[str, Any], path: Path) -> Lock:
    if unknown := content.keys() - {"format", "slimrt", "no-numpy", "bundle", "vendor", *CHOICES, *_LISTS}:
        raise BuildError(f"{path} has a key that this slimrt does not know: {min(unknown)!r}")
    has_table = "table" in content
    for key in _LISTS:
        items = content.setdefault(key, [])
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise BuildError(f"{path}: {key} must be a list of strings")
    if not isinstance(no_numpy := content.get("no-numpy", False), bool):
        raise BuildError(f"{path}: no-numpy must be true or false")
    needed = frozenset(resolve_id(name, path) for name in content["components"])
    if content["format"] == 1:  # which knew kernels only as wholes
        needed |= all_parts(needed)
    keep = frozenset(resolve_keep(name, path) for name in content["keep"])
    lines = Lines.parse(content["lines"], path)
    if not all(_MODEL_ENTRY.fullmatch(entry) for entry in content["models"]):
        raise BuildError(f"{path}: each of models must be a name and a SHA-256")
    models = dict(entry.split() for entry in content["models"])
    if not all(_ORIGIN_ENTRY.fullmatch(entry) for entry in content["origins"]):
        raise BuildError(f"{path}: each of origins must be a path in the project and a SHA-256")
    records = {line: Record.parse(line) for line in content["table"]}
    if damaged := [line for line, record in records.items() if not record]:
        raise BuildError(f"{path}: its table has a damaged record: {damaged[0][:60]!r}")
    try:
        lock = Lock(
            needed,
            keep=keep,
            lines=lines,
            models=models,
            vendor=Path(choice_text("vendor", content["vendor"])) if "vendor" in content else None,
            origins=dict(entry.rsplit(" ", 1) for entry in content["origins"]),
            table=frozenset(filter(None, records.values())) if has_table else None,
            bundle=Recipe.from_table(content["bundle"]) if "bundle" in content else None,
        )
        choices = {key: choice_text(key, content[key]) for key in CHOICES if key in content}
        return replace(lock.with_choices(choices), no_numpy=no_numpy)
    except BuildError as error:
        raise BuildError(f"{path}: {error}") from None
