"""Random ops. From one seed they draw other numbers than numpy's kernels do, and with 24 bits each."""

from __future__ import annotations

from math import pi

from ...dtypes import from_code
from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.formulas import Formula, Term
from ...providers.native.calls.halves import cast_with_halves
from ...providers.native.calls.reductions import accumulate, reduce
from ...providers.native.calls.sampling import Drawing
from ...providers.native.calls.typed import cast, where
from ...providers.native.views import filled, known, only_item
from .generic import compare, on_floats, scalar_like, with_axis

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View


def _dtype(code: int | None, like: View | None) -> str:
    return from_code(code) if code else like.dtype if like else "float32"


@last_resort(
    "RandomNormal-1", "RandomNormalLike-1", id="native/last_resort/random_normal", takes="any",
    needs=["c/random", "c/halves"],
)  # fmt: skip
class NormalLowering(Drawing):
    def __init__(
        self,
        *,
        shape: Ints = (),
        mean: float = 0.0,
        scale: float = 1.0,
        dtype: int | None = None,
        seed: float | None = None,
    ) -> None:
        super().__init__(seed)
        self._shape, self._dtype = shape, dtype
        self._box_muller = Formula(
            lambda u, v: Term("sqrt", Term("log", 1 - u) * -2) * Term("sine", v * (2 * pi)) * scale + mean, 2
        )

    def __call__(self, plan: Plan, like: View | None = None, /) -> View:
        pairs = self.uniform(plan, (2, *(like.shape if like else self._shape)))
        return cast_with_halves(
            plan, self._box_muller(plan, pairs.at(0), pairs.at(1)), _dtype(self._dtype, like)
        )


@last_resort(
    "RandomUniform-1", "RandomUniformLike-1", id="native/last_resort/random_uniform", takes="any",
    needs=["c/random", "c/where", "c/halves"],
)  # fmt: skip
class UniformLowering(Drawing):
    def __init__(
        self,
        *,
        shape: Ints = (),
        low: float = 0.0,
        high: float = 1.0,
        dtype: int | None = None,
        seed: float | None = None,
    ) -> None:
        super().__init__(seed)
        self._shape, self._dtype, self._low, self._high = shape, dtype, low, high
        self._spread = Formula(lambda u: u * (high - low) + low, 1)

    def __call__(self, plan: Plan, like: View | None = None, /) -> View:
        draws = self._spread(plan, self.uniform(plan, like.shape if like else self._shape))
        y = cast_with_halves(plan, draws, _dtype(self._dtype, like))
        # Rounding can reach `high`, which the range leaves out.
        is_high = compare(plan, "Equal", cast_with_halves(plan, y, "float32"), scalar_like(draws, self._high))
        return where(plan, is_high, scalar_like(y, self._low), y)


@last_resort(
    "Bernoulli-15", id="native/last_resort/bernoulli", takes="float16|float32|float64",
    needs=["c/random", "c/halves"],
)  # fmt: skip
class BernoulliLowering(Drawing):
    def __init__(self, *, dtype: int | None = None, seed: float | None = None) -> None:
        super().__init__(seed)
        self._dtype = dtype

    def __call__(self, plan: Plan, chances: View, /) -> View:
        ones = compare(
            plan, "Less", self.uniform(plan, chances.shape), cast_with_halves(plan, chances, "float32")
        )
        return cast_with_halves(plan, ones, _dtype(self._dtype, chances))


@last_resort(
    "Multinomial-7", id="native/last_resort/multinomial", takes="float32|float64",
    needs=["c/random", "c/reduce", "c/accumulate", "c/formula/exp"],
)  # fmt: skip
class MultinomialLowering(Drawing):
    def __init__(self, *, sample_size: int = 1, dtype: int = 6, seed: float | None = None) -> None:
        super().__init__(seed)
        self._samples, self._dtype = sample_size, from_code(dtype)

    def __call__(self, plan: Plan, logits: View, /) -> View:
        require(logits.rank == 2 and logits.shape[1], "the input must have shape [batch, classes]")
        (batch, classes), logits = logits.shape, cast(plan, logits, "float32")
        peaks = reduce(plan, logits, [1], "Max")
        totals = accumulate(
            plan, on_floats(plan, lambda x, peak: Term("exp", x - peak), logits, peaks), "Sum"
        )
        draws = self.uniform(plan, (batch, self._samples))
        points = on_floats(plan, lambda u, whole: u * whole, draws, totals.sliced(1, classes - 1, 1))
        # A point's class is the number of running totals that it has reached.
        bounds = with_axis(totals.sliced(1, 0, classes - 1), 1)
        reached = cast(plan, compare(plan, "LessOrEqual", bounds, with_axis(points, 2)), "float32")
        return cast(plan, reduce(plan, reached, [2], "Sum").permuted([0, 1]), self._dtype)


@last_resort(
    "Dropout-7", "Dropout-10", "Dropout-12", id="native/last_resort/dropout",
    takes="float32|float64 float16|float32|float64 bool", reads=[1, 2], needs=["c/random", "c/doubles"],
)  # fmt: skip
class DropoutLowering(Drawing):
    def __init__(self, *, ratio: float = 0.5, seed: int | None = None, node: Node) -> None:
        super().__init__(seed, repeats=seed is not None)
        self._has_float_mask, self._keeps = node.opset < 10, node.opset >= 12

    def __call__(
        self, plan: Plan, x: View, ratio: View | None = None, training: View | None = None, /
    ) -> tuple[View, View]:
        if not (training and only_item(training)):
            return x, filled(x.dtype if self._has_float_mask else "bool", self._keeps, x.shape)
        dropped = only_item(ratio) if ratio else 0.5
        require(0 <= dropped < 1, "ratio must be at least 0 and below 1")
        kept = compare(plan, "LessOrEqual", known("float32", [dropped], ()), self.uniform(plan, x.shape))
        return on_floats(plan, lambda x, mask: x * mask / (1 - dropped), x, cast(plan, kept, x.dtype)), kept
