"""Ops whose result has a size that depends on the data."""

from __future__ import annotations

from ...engine.geometry import normalize_axis
from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.indexing import gather
from ...providers.native.calls.integers import as_int64
from ...providers.native.calls.loops import reshape
from ...providers.native.calls.searches import surviving_boxes, true_places
from ...providers.native.calls.typed import cast, compute
from ...providers.native.counting import Counting
from ...providers.native.views import dense_strides, known, only_item

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View


def _coordinates(plan: Plan, places: View, shape: Ints) -> View:
    """Flat indices into this shape, as a row for each axis."""
    strides = known("int64", [stride or 1 for stride in dense_strides(shape)], (len(shape), 1))
    sizes = known("int64", shape, (len(shape), 1))
    return compute(plan, "Mod", compute(plan, "Div", places, strides), sizes)


@last_resort("NonZero-9", id="native/last_resort/non_zero", takes="any", needs=["c/compact"])
class NonZeroLowering(Counting):
    def __init__(self) -> None:
        pass

    def search(self, plan: Plan, x: View, /) -> tuple[View, View]:
        return true_places(plan, cast(plan, as_int64(plan, x) if x.dtype == "uint64" else x, "bool"))

    def collect(self, plan: Plan, places: View, x: View, /) -> View:
        return _coordinates(plan, places, x.shape or (1,))


@last_resort(
    "Compress-9", id="native/last_resort/compress", takes="any bool", needs=["c/compact", "c/gather"]
)
class CompressLowering(Counting):
    def __init__(self, *, axis: int | None = None) -> None:
        self._axis = axis

    def search(self, plan: Plan, x: View, condition: View, /) -> tuple[View, View]:
        require(condition.rank == 1, "the condition must be a vector")
        length = x.size if self._axis is None else x.shape[normalize_axis(self._axis, x.rank)]
        return true_places(plan, condition.sliced(0, 0, min(length, condition.size)))

    def collect(self, plan: Plan, places: View, x: View, condition: View, /) -> View:
        return gather(plan, reshape(plan, x, (x.size,)) if self._axis is None else x, places, self._axis or 0)


@last_resort(
    "NonMaxSuppression-10", id="native/last_resort/non_max_suppression",
    takes="float32 float32 int64 float32", reads=[2, 3], needs=["c/suppress"],
)  # fmt: skip
class SuppressionLowering(Counting):
    def __init__(self, *, center_point_box: int = 0) -> None:
        self._is_centred = center_point_box

    def search(
        self,
        plan: Plan,
        boxes: View,
        scores: View,
        max_count: View | None = None,
        max_overlap: View | None = None,
        min_score: View | None = None,
        /,
    ) -> tuple[View, View]:
        fits = scores.rank == 3 and boxes.shape == (scores.shape[0], scores.shape[2], 4)
        require(fits, "the boxes do not fit the scores")
        require(not min_score or min_score.size == 1, "score_threshold must be one number")
        limit, overlap = [only_item(view) if view else 0 for view in (max_count, max_overlap)]
        require(0 <= overlap <= 1, "iou_threshold must be between 0 and 1")
        return surviving_boxes(plan, boxes, scores, limit, overlap, min_score, self._is_centred)

    def collect(self, plan: Plan, places: View, boxes: View, scores: View, /, *limits: View | None) -> View:
        return _coordinates(plan, places, scores.shape).permuted([1, 0])
