"""Layer, RMS, Lp, mean-variance and local response normalisation.

Statistics are taken in float32 at least, and variance only after centring.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..engine.geometry import normalize_axis
from ..errors import require
from ..markers import lowers, op
from ..providers.native.calls.loops import reshape
from ..providers.native.calls.normalization import normalize_rows
from ..providers.native.views import known
from .precision import narrow, widen
from .rows import as_rows, rows_shape
from .shape_rules import same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


def wide_rows(x: Tensor, axis: int, stash_type: int = 1) -> Tensor:
    """`x` with the axes from `axis` on merged into one, in a dtype at least as wide as `stash_type`."""
    x = x.astype(np.float64) if stash_type == 11 else widen(x)
    return x.reshape(rows_shape(x.shape, axis))


def _mean_square(rows: Tensor) -> Tensor:
    """A dot product for each row: one pass, and no array of squares."""
    return (rows[..., None, :] @ rows[..., None])[..., 0] / rows.shape[-1]


def standardize(rows: Tensor, epsilon: float) -> tuple[Tensor, Tensor, Tensor]:
    """New rows of mean 0 and variance 1, with the old means and inverse deviations."""
    mean = rows.sum(-1, keepdims=True) / rows.shape[-1]
    y = rows - mean
    inverse = 1 / np.sqrt(_mean_square(y) + epsilon)
    y *= inverse
    return y, mean, inverse


# It is standard from opset 17, but onnxruntime writes it into older models.
@op("LayerNormalization", since=1, shape=same_shape)
def layer_normalization(
    x: Tensor,
    scale: Tensor,
    bias: Tensor | None = None,
    /,
    *,
    axis: int = -1,
    epsilon: float = 1e-5,
    stash_type: int = 1,
    outputs: int = 1,
) -> Tensor | tuple[Tensor, ...]:
    y, *statistics = standardize(wide_rows(x, axis, stash_type), epsilon)
    y = y.reshape(x.shape)
    y *= widen(scale)
    if bias is not None:
        y += widen(bias)
    if outputs == 1:
        return narrow(y, x)
    shape = x.shape[:axis] + (1,) * len(x.shape[axis:])
    return narrow(y, x), *(column.reshape(shape).astype(numpy_dtype(stash_type)) for column in statistics)


@op("RMSNormalization", since=23, shape=same_shape)
def rms_normalization(
    x: Tensor, scale: Tensor, /, *, axis: int = -1, epsilon: float = 1e-5, stash_type: int = 1
) -> Tensor:
    rows = wide_rows(x, axis, stash_type)
    y = (rows / np.sqrt(_mean_square(rows) + epsilon)).reshape(x.shape)
    y *= widen(scale)
    return narrow(y, scale)


@lowers(
    "LayerNormalization-1", "SimplifiedLayerNormalization-1", "RMSNormalization-23",
    id="native/lowers/LayerNormalization",
    needs=["c/normalize", "c/copy"],
)  # fmt: skip
class LayerNormalizationLowering:
    def __init__(self, *, axis: int = -1, epsilon: float = 1e-5, stash_type: int = 1, node: Node) -> None:
        is_read = any(statistic.users for statistic in node.outputs[1:])
        require(stash_type == 1 and not is_read, "it keeps its statistics")
        self._axis, self._centres = axis, node.op == "LayerNormalization"
        self._epsilon = known("float32", [epsilon])

    def __call__(self, plan: Plan, x: View, /, *weights: View) -> View:
        axis = normalize_axis(self._axis, x.rank)
        # Weights that are one row as they stand need no broadcasting before they are flattened.
        is_plain = axis == x.rank - 1 and all(view.shape == x.shape[-1:] for view in weights)
        rows = [as_rows(plan, view if is_plain else view.broadcast(x.shape), axis) for view in (x, *weights)]
        y = normalize_rows(plan, *rows, centres=self._centres, epsilon=self._epsilon)
        return reshape(plan, y, x.shape)


@op("LpNormalization", since=1, shape=same_shape)
def lp_normalization(x: Tensor, /, *, axis: int = -1, p: int = 2) -> Tensor:
    if p not in (1, 2):
        raise ValueError(f"p must be 1 or 2, not {p}")
    wide = widen(x)
    norm = (abs(wide) ** p).sum(axis, keepdims=True) ** (1 / p)
    norm[norm == 0] = np.inf
    return narrow(wide / norm, x)


@op("MeanVarianceNormalization", since=9, shape=same_shape)
def mean_variance_normalization(
    x: Tensor, /, *, axes: tuple[int, ...] = (0, 2, 3), epsilon: float = 1e-9
) -> Tensor:
    if not x.size:
        return x
    over, wide = axes or None, widen(x)  # no axes means all of them
    return narrow((wide - wide.mean(over, keepdims=True)) / (wide.std(over, keepdims=True) + epsilon), x)


@op("LRN", since=1, shape=same_shape)
def lrn(x: Tensor, /, *, size: int, alpha: float = 1e-4, beta: float = 0.75, bias: float = 1.0) -> Tensor:
    if size < 1:
        raise ValueError(f"size must be positive, not {size}")
    wide = widen(x)
    squares = wide * wide
    total = squares.copy()
    for distance in range(1, min(size // 2 + 1, x.shape[1])):
        total[:, :-distance] += squares[:, distance:]
        if 2 * distance < size:  # an even window reaches one channel less far back
            total[:, distance:] += squares[:, :-distance]
    return narrow(wide * (bias + alpha / size * total) ** -beta, x)
