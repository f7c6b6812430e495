"""What a search decided, on its way into a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..table_file import record_of

if TYPE_CHECKING:
    from ..table import Choice, Shapes


@dataclass(frozen=True)
class Finding:
    """`saving` is a share of the node's time, or for passes and graphs of the model's."""

    choice: Choice
    shapes: Shapes
    saving: float | None = None
    needs: Sequence[str] = ()  # components that the choice's own words do not name

    def record(self, threads: int) -> list[str]:
        shapes = [",".join(map(str, shape or ())) or "-" for shape in self.shapes]
        saving = [] if self.saving is None else [f"saves:{self.saving:.0%}"]
        return record_of(self.choice, [*shapes, *self.needs, f"threads:{threads}", *saving])
