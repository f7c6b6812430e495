"""What there is to run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class FileGroup:
    """Files that hold one input each, and are one feed together."""

    files: tuple[Path, ...]

    def __str__(self) -> str:
        return " + ".join(map(str, self.files))


StoredFeed = Path | FileGroup


@dataclass(frozen=True)
class Load:
    """When a recorded model was last loaded, in nanoseconds, and a hash of the path that it had then."""

    time: int
    origin: str


@dataclass(frozen=True)
class Setup:
    """How a program made a session, but for the level of optimisation.

    `dimensions` are overrides: "name" or "denotation", which one, and its size. `initializers` is a stored
    feed, of which the model must have those that are `external`. `optimized` names a file to write it to.
    """

    from_bytes: bool = False
    options: tuple[tuple[str, int], ...] = ()
    dimensions: tuple[tuple[str, str, int], ...] = ()
    initializers: Path | None = None
    external: tuple[str, ...] = ()
    optimized: str = ""
    providers: tuple[tuple[str, tuple[tuple[str, str], ...]], ...] = ()
    disabled_optimizers: tuple[str, ...] = ()
    enable_fallback: bool = True


@dataclass(frozen=True)
class Call:
    """How a program made a run: the outputs that it named, and the inputs that were not plain arrays."""

    method: str = "run"
    outputs: tuple[str, ...] = ()
    lists: tuple[str, ...] = ()
    ort_values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Workload:
    """A model, and the stored inputs to run it on.

    One that was recorded has the name that the program knew it by, its optimisation level and `setup`,
    the `calls` that its feeds came in, and the folder of the Python `package` that it lay in.
    A sibling is a load that the program did not make but may, as of another model in such a package.
    One that is to be embedded has its `converted` file, whose stem is its name in the wheel.
    With `no_numpy`, the full runtime loads it as a wheel that has none would.
    """

    model: Path
    feeds: tuple[StoredFeed, ...] = ()
    level: int | None = None
    recorded_as: str | None = None
    converted: Path | None = None
    last_load: Load | None = None
    no_numpy: bool = False
    setup: Setup = field(default_factory=Setup)
    calls: Mapping[StoredFeed, Call] = field(default_factory=dict, hash=False)
    package: Path | None = None
    is_sibling: bool = False

    @property
    def name(self) -> str:
        return self.recorded_as or str(self.model)
