"""`slimrt build --table` replaces this module."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .choices import Table

BUILT_IN: Table | None = None
