"""What a dispatch table holds. Plain tuples, so that a build can hold one as a literal."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    # An op, or GRAPH or PATTERN, with the hash of all that the choice depends on.
    Key: TypeAlias = tuple[str, int]
    # A kernel and its settings, in the order of their names.
    Choice: TypeAlias = tuple[str, tuple[tuple[str, int], ...]]
    Table: TypeAlias = dict[Key, Choice]
    # Those of a node's or a model's inputs; None for one that is absent or no tensor.
    Shapes: TypeAlias = tuple[tuple[int, ...] | None, ...]

DEFAULT: Choice = ("default", ())
# The settings of a PATTERN record are the passes that it turns on (1) or off (0).
PATTERN, PASSES = "Pattern", "passes"
# A GRAPH record has one setting, with a bit for each 8-bit product of a native stage: 1 for sparse.
GRAPH, DENSE, SPARSE, MIXED, NODES = "Graph", "dense", "sparse", "mixed", "nodes"
