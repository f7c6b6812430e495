"""What scores.py does, as calls for the native provider."""

from __future__ import annotations

from math import pi

from ...errors import require
from ...providers.native.calls.formulas import Formula, Term
from ...providers.native.calls.indexing import gather
from ...providers.native.calls.loops import copy, reshape
from ...providers.native.calls.normalization import softmax_rows
from ...providers.native.calls.reductions import best_places
from ...providers.native.calls.typed import cast, compute
from ...providers.native.views import known
from .scores import TRANSFORMS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...providers.native.plan import Plan
    from ...providers.native.views import View


def rows_of(plan: Plan, x: View, dtype: str = "float32") -> View:
    """One row for each example; a vector is a single example."""
    require(x.rank in (1, 2), "the features must have rank 1 or 2")
    return cast(plan, x if x.rank == 2 else reshape(plan, x, (1, x.size)), dtype)


def spare_copy(plan: Plan, x: View) -> View:
    """For a formula to overwrite, where `x` is needed afterwards."""
    return copy(plan, plan.new(x.dtype, x.shape), x)


def is_positive(x: Term) -> Term:
    """1 or 0."""
    return Term("replace_nan", Term("maximum", Term("sign", x), 0.0), p=0.0)


def exceeds(plan: Plan, scores: View, column: int, bar: float) -> View:
    """1 for each row whose score in the column is above the bar, and otherwise 0."""
    chosen = scores.permuted([1, 0]).at(column)
    return compute(plan, "Less", known(scores.dtype, [bar], ()), chosen, dtype="int64")


def best_column(plan: Plan, scores: View) -> View:
    return reshape(plan, best_places(plan, scores, 1, True, nan_wins=True), scores.shape[:1])


def _without_zeros(x: Term) -> Term:
    return x + Term("log", is_positive(Term("abs", x) - 1e-7))


def _probit(x: Term) -> Term:
    centred = 2 * x - 1
    log = Term("log", (1 - centred) * (1 + centred))
    middle = 2 / (pi * 0.147) + log / 2
    return Term("sqrt", 2 * (Term("sqrt", middle * middle - log / 0.147) - middle)) * Term("sign", centred)


class Transform:
    """A `post_transform`, which may overwrite its scores. Only PROBIT applies to a lone column."""

    def __init__(self, name: str, columns: int = 2) -> None:
        require(name in TRANSFORMS, f"unknown post_transform {name!r}")
        self.name = name
        functions = {
            "LOGISTIC": lambda x: Term("sigmoid", x),
            "SOFTMAX_ZERO": _without_zeros,
            "PROBIT": _probit,
        }
        applied = name if columns > 1 or name == "PROBIT" else "NONE"
        self._formula = Formula(functions[applied], 1) if applied in functions else None
        self._is_softmax = applied.startswith("SOFTMAX")

    def __call__(self, plan: Plan, scores: View) -> View:
        if self._formula:
            scores = self._formula(plan, scores)
        if self._is_softmax:
            softmax_rows(plan, scores, scores)
        return scores


class Classes(Transform):
    """A classifier's labels, and its transform."""

    def __init__(self, name: str, numbers: Sequence[int], strings: Sequence[str]) -> None:
        super().__init__(name)
        require(numbers and not strings, "its labels are not integers")
        self.count = len(numbers)
        self._labels = known("int64", numbers)
        self._mirror = Formula(lambda x, sign, offset: x * sign + offset, 3)

    def labels(self, plan: Plan, winners: View) -> View:
        return gather(plan, self._labels, winners)

    def top_class(self, plan: Plan, scores: View) -> View:
        if self._formula and self._is_softmax:
            scores = self._formula(plan, spare_copy(plan, scores))
        return best_column(plan, scores)

    def both(self, plan: Plan, score: View, *, is_probability: bool) -> View:
        """Two columns from the positive class's one, which is a probability or else a margin."""
        first = 1 if is_probability and self.name != "LOGISTIC" else -0.0
        scores = plan.new("float32", (2, score.shape[0]))  # by columns, so that the formula's rows are long
        scores = copy(plan, scores, score.permuted([1, 0]))
        signs, offsets = known("float32", [-1, 1], (2, 1)), known("float32", [first, -0.0], (2, 1))
        scores = self._mirror(plan, scores, signs, offsets)
        return (scores if self._is_softmax else self(plan, scores)).permuted([1, 0])
