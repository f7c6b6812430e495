"""The support vector machines for the native provider. svm.py explains their rules."""

from __future__ import annotations

from itertools import accumulate, combinations

from ...errors import Declined, require
from ...markers import lowers
from ...providers.native.calls.abi import DISTANCE_VECTORS
from ...providers.native.calls.classifiers import couple, distances
from ...providers.native.calls.formulas import Formula, Term
from ...providers.native.calls.loops import concat
from ...providers.native.calls.products import batched_product, pack_panels
from ...providers.native.views import known
from ...providers.native.weights import evaluate
from .linear_models import NativeAffine
from .native_scores import Classes, Transform, best_column, is_positive, rows_of, spare_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...providers.native.library import Library
    from ...providers.native.plan import Plan
    from ...providers.native.views import View

_KERNEL_VALUES_AT_ONCE = 1 << 18
_MAX_WEIGHTS = 1 << 27  # in the table of vectors against pairs of classes, most of which is zeros


class _Machine:
    """Decision values: an affine function of each row's kernel with every support vector."""

    def __init__(
        self, kernel_type: str, kernel_params: Sequence[float], support_vectors: Sequence[float], count: int
    ) -> None:
        require(len(kernel_params) in (0, 3), "it needs three kernel_params")
        gamma, offset, degree = kernel_params or (0, 0, 0)
        kernels: dict[str, Callable[[Term], Term]] = {
            "LINEAR": lambda product: product,
            "POLY": lambda product: Term("power", product * gamma + offset, degree),
            "RBF": lambda distance: Term("exp", distance * -gamma),
            "SIGMOID": lambda product: Term("tanh", product * gamma + offset),
        }
        require(kernel_type in kernels, f"unknown kernel_type {kernel_type!r}")
        require(
            0 < count <= len(support_vectors) and not len(support_vectors) % count, "its vectors do not fit"
        )
        self._kernel, self._is_radial = Formula(kernels[kernel_type], 1), kernel_type == "RBF"
        self._support_vectors, self._count, self._depth = (
            support_vectors,
            count,
            len(support_vectors) // count,
        )

    def bind(self, library: Library, affine: NativeAffine) -> None:
        vectors = known("float32", self._support_vectors, (self._count, self._depth)).permuted([1, 0])
        width = DISTANCE_VECTORS if self._is_radial else 0
        self._vectors = evaluate(library, lambda plan: pack_panels(plan, vectors, width))
        self._affine = affine
        affine.bind(library)

    def __call__(self, plan: Plan, x: View) -> View:
        rows = rows_of(plan, x)
        (count, depth), step = rows.shape, _KERNEL_VALUES_AT_ONCE // self._count + 1
        if depth != self._depth:
            raise Declined(f"the input has {depth} features, but the model has {self._depth}")
        if count <= step:
            return self._decide(plan, rows)
        blocks = [rows.sliced(0, start, min(step, count - start)) for start in range(0, count, step)]
        return concat(plan, [self._decide(plan, block) for block in blocks], 0)

    def _decide(self, plan: Plan, rows: View) -> View:
        compare = distances if self._is_radial else batched_product
        return self._affine(plan, self._kernel(plan, compare(plan, rows, self._vectors, self._count)))


@lowers(
    "ai.onnx.ml.SVMRegressor-1", id="native/lowers/SVMRegressor", takes="plain",
    needs=["c/distances", "c/gemm", "c/pack", "c/formula", "c/typed", "c/copy"],
)  # fmt: skip
class SVMRegressorLowering:
    def __init__(
        self,
        *,
        coefficients: Sequence[float] = (),
        rho: Sequence[float] = (),
        n_supports: int = 0,
        support_vectors: Sequence[float] = (),
        kernel_type: str = "LINEAR",
        kernel_params: Sequence[float] = (),
        one_class: int = 0,
        post_transform: str = "NONE",
    ) -> None:
        self._affine = NativeAffine(coefficients, rho, 1)
        self._machine = (
            _Machine(kernel_type, kernel_params, support_vectors, len(coefficients)) if n_supports else None
        )
        self._finish = (
            Formula(lambda x: 2 * is_positive(x) - 1, 1) if one_class else Transform(post_transform, 1)
        )

    def bind(self, library: Library) -> None:
        if self._machine:
            self._machine.bind(library, self._affine)
        else:
            self._affine.bind(library)

    def __call__(self, plan: Plan, x: View, /) -> View:
        return self._finish(plan, (self._machine or self._affine)(plan, x))


def _duel_weights(coefficients: Sequence[float], vectors_per_class: Sequence[int]) -> list[float]:
    """One row for each pair of classes. A vector has a coefficient against every class but its own."""
    starts, weights = [0, *accumulate(vectors_per_class)], []
    for first, second in combinations(range(len(vectors_per_class)), 2):
        row = [0.0] * starts[-1]
        for own, against in (first, second - 1), (second, first):
            start, stop, shift = starts[own], starts[own + 1], against * starts[-1]
            row[start:stop] = coefficients[shift + start : shift + stop]
        weights += row
    return weights


def _tally(classes: int) -> NativeAffine:
    """From whether the first class of each pair won to each class's wins: the second wins by default."""
    pairs = [*combinations(range(classes), 2)]
    changes = [(own == first) - (own == second) for own in range(classes) for first, second in pairs]
    return NativeAffine(changes, range(classes), classes)


@lowers(
    "ai.onnx.ml.SVMClassifier-1", id="native/lowers/SVMClassifier", takes="plain",
    needs=[
        "c/distances", "c/couple", "c/gemm", "c/pack", "c/formula", "c/softmax", "c/rank", "c/gather",
        "c/typed", "c/copy",
    ],
)  # fmt: skip
class SVMClassifierLowering:
    def __init__(
        self,
        *,
        classlabels_ints: Sequence[int] = (),
        classlabels_strings: Sequence[str] = (),
        coefficients: Sequence[float] = (),
        rho: Sequence[float] = (),
        vectors_per_class: Sequence[int] = (),
        support_vectors: Sequence[float] = (),
        kernel_type: str = "LINEAR",
        kernel_params: Sequence[float] = (),
        prob_a: Sequence[float] = (),
        prob_b: Sequence[float] = (),
        post_transform: str = "NONE",
    ) -> None:
        self._classes = Classes(post_transform, classlabels_ints, classlabels_strings)
        classes, vectors = self._classes.count, sum(vectors_per_class)
        self._machine = None
        if not any(vectors_per_class):
            self._linear = NativeAffine(coefficients, rho[:1], classes)
            return
        self._duels = duels = classes * (classes - 1) // 2
        require(
            len(vectors_per_class) == classes > 1 and min(vectors_per_class) >= 0, "its classes do not fit"
        )
        require(
            len(coefficients) == (classes - 1) * vectors and len(rho) == duels, "its coefficients do not fit"
        )
        require(len(prob_a) == len(prob_b) in (0, duels), "its prob_a and prob_b do not fit")
        require(duels * max(vectors, classes) < _MAX_WEIGHTS, "it has too many classes")
        self._machine = _Machine(kernel_type, kernel_params, support_vectors, vectors)
        self._coefficients, self._vectors_per_class, self._rho = coefficients, vectors_per_class, rho
        self._platt = [known("float32", numbers) for numbers in (prob_a, prob_b) if numbers]
        self._first_wins = Formula(is_positive, 1)
        if self._platt:
            self._chance = Formula(
                lambda x, a, b: Term("clip", Term("sigmoid", (x * a + b) * -1), p=1e-7, q=1 - 1e-7), 3
            )

    def bind(self, library: Library) -> None:
        if self._machine:
            weights = _duel_weights(self._coefficients, self._vectors_per_class)
            self._machine.bind(library, NativeAffine(weights, self._rho, self._duels))
            self._tally = _tally(self._classes.count)
            self._tally.bind(library)
        else:
            self._linear.bind(library)

    def __call__(self, plan: Plan, x: View, /) -> tuple[View, View]:
        scores, classes = (self._machine or self._linear)(plan, x), self._classes
        if not self._machine:
            return classes.labels(plan, classes.top_class(plan, scores)), classes(plan, scores)
        wins = self._tally(plan, self._first_wins(plan, spare_copy(plan, scores)))
        labels = classes.labels(plan, best_column(plan, wins))
        if self._platt:
            scores = couple(plan, self._chance(plan, scores, *self._platt), classes.count)
        elif classes.count == 2:
            return labels, classes.both(plan, scores, is_probability=classes.name != "NONE")
        return labels, classes(plan, scores)
