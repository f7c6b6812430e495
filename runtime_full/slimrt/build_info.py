"""What tells one build from another, besides its registry. The builder writes this anew for each wheel."""

from __future__ import annotations

VERSION = "0.1.0"
# The command that builds this wheel again, in the folder where it was built.
REBUILD = "slimrt build slimrt.lock"
# The names of the models that `--embed` put in the package.
EMBEDDED: tuple[str, ...] = ()
# Where a session looks for a dispatch table unasked. A library has no business in the working folder.
DEFAULT_TABLE = "./engine_dispatch_table.txt"
# The choices that `--table` built in, as tuning/table.py describes them.
DISPATCH_TABLE: dict[tuple[str, int], tuple[str, tuple[tuple[str, int], ...]]] | None = None
