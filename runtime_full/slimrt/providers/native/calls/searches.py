"""Calls that find some places in a tensor. Each gives their count, and a vector that starts with them."""

from __future__ import annotations

from ..views import known
from .abi import COMPACTION, SUPPRESSION
from .loops import dense

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import View


def _nothing() -> tuple[View, View]:
    return known("int64", [0]), known("int64", [])


def true_places(plan: Plan, mask: View) -> tuple[View, View]:
    """The flat indices at which a mask holds."""
    if not mask.size:
        return _nothing()
    count, places = plan.new("int64", (1,)), plan.new("int64", (mask.size,))
    views = COMPACTION.pointers(count=count, places=places, mask=dense(plan, mask))
    plan.call("compact", 1, views, COMPACTION.numbers(size=mask.size))
    return count, places


def surviving_boxes(
    plan: Plan, boxes: View, scores: View, limit: int, overlap: float, min_score: View | None, centred: int
) -> tuple[View, View]:
    """The flat indices of the scores whose boxes overlap no better one of their image and class."""
    images, classes, size = scores.shape
    if limit < 1 or not scores.size:
        return _nothing()
    limit = min(limit, size)
    count, places = plan.new("int64", (1,)), plan.new("int64", (images * classes * limit,))
    views = SUPPRESSION.pointers(
        count=count,
        places=places,
        heap=plan.new("int64", (size,)),
        boxes=dense(plan, boxes),
        scores=dense(plan, scores),
        overlap=known("float32", [overlap]),
        min_score=min_score,
    )
    numbers = SUPPRESSION.numbers(images=images, classes=classes, size=size, limit=limit, centred=centred)
    plan.call("suppress", 1, views, numbers)
    return count, places
