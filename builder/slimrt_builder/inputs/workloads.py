"""What there is to run."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Workload:
    """A model, and the stored inputs to run it on.

    One that was recorded has the name that the program knew it by, and the program's optimisation level.
    One that is to be embedded has its `converted` file, whose stem is its name in the wheel.
    """

    model: Path
    feeds: tuple[Path, ...] = ()
    level: int | None = None
    recorded_as: str | None = None
    converted: Path | None = None

    @property
    def name(self) -> str:
        return self.recorded_as or str(self.model)
