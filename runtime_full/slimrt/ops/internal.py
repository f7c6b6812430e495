"""Ops of the `slimrt` domain. Only the layout passes make them."""

from __future__ import annotations

import numpy as np

from .. import components, itt
from ..arrays import Tensor
from ..markers import formula, lowers, op, shape_rule
from ..providers.native.calls.attention import attention
from ..providers.native.calls.formulas import Term
from .inference import broadcast, dims, typed
from .linear_algebra import infer_matmul, matmul, matrix_product
from .shape_rules import same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View

_FEW_QUERIES = "c/attention/few_queries"


@op("slimrt.Linear", since=1, shape=infer_matmul)
def linear(x: Tensor, weights: Tensor, bias: Tensor, /) -> Tensor:
    y = matmul(x, weights)
    y += bias
    return y


@shape_rule("shape/attention_core")
def infer_attention_core(node: Node) -> None:
    output, keys, values = typed(node), dims(node, 1), dims(node, 2)
    if node.attributes.get("repeats", 1) != 1:
        keys, values = [(*shape[:-3], None, *shape[-2:]) for shape in (keys, values)]
    scores = matrix_product(dims(node), keys)
    output.shape = matrix_product(broadcast(scores, dims(node, 3)) if node.inputs[3:] else scores, values)


def _product_with_shared(x: Tensor, shared: Tensor, repeats: int) -> Tensor:
    """Each head of `shared` serves this many adjacent ones of `x`, whose rows are stacked to that end."""
    if repeats == 1:
        return matmul(x, shared)
    *batch, heads, rows, depth = x.shape
    y = matmul(x.reshape(*batch, heads // repeats, repeats * rows, depth), shared)
    return y.reshape(*y.shape[:-3], heads, rows, y.shape[-1])


@op("slimrt.Attention", since=1, shape=infer_attention_core)
def attention_core(
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    mask: Tensor | None = None,
    /,
    *,
    scale: float = 1.0,
    repeats: int = 1,
    guarded: int = 0,
) -> Tensor:
    """Softmax(queries @ keys * scale + mask) @ values. The scores are large, so all is done in place.

    Each head of the keys and values `repeats`. If it is `guarded`, weights that are NaN count as zeros.
    """
    scores = _product_with_shared(queries, keys, repeats)
    if scale != 1:
        scores *= scale
    if mask is not None:
        try:
            scores += mask
        except ValueError:  # the mask broadcasts the scores
            scores = scores + mask
    if not scores.size:
        return _product_with_shared(scores, values, repeats)
    scores -= scores.max(-1, keepdims=True, initial=-np.inf)
    np.exp(scores, out=scores)
    totals = scores @ np.ones((scores.shape[-1], 1), scores.dtype)  # twice as quick as `sum` on short rows
    y = _product_with_shared(scores, values, repeats)
    y /= totals
    if np.isfinite(y).all():  # dividing last is quicker, but a sum can overflow where a mean does not
        return y
    scores /= totals
    return _product_with_shared(np.nan_to_num(scores) if guarded else scores, values, repeats)


@lowers("slimrt.Attention-1", id="native/lowers/attention", needs=["c/attention", "c/copy"])
class AttentionLowering:
    def __init__(self, *, scale: float = 1.0, repeats: int = 1, guarded: int = 0, node: Node) -> None:
        self._scale, self._repeats, self._unseeing = scale, repeats, "guarded" if guarded else "nan"
        # An encoder attends to its own tokens: few queries then have few keys, and need no way of their own.
        self._decodes = not _attends_to_itself(node) and bool(components.find(_FEW_QUERIES))
        if self._decodes:
            itt.see(_FEW_QUERIES)

    def __call__(
        self, plan: Plan, queries: View, keys: View, values: View, mask: View | None = None, /
    ) -> View:
        return attention(
            plan, queries, keys, values, mask,
            scale=self._scale, repeats=self._repeats, unseeing=self._unseeing, decodes=self._decodes,
        )  # fmt: skip


def _attends_to_itself(node: Node) -> bool:
    queries, keys = [value and value.shape for value in node.inputs[:2]]
    return bool(queries and keys and keys[-1] is not None and queries[-2:-1] == keys[-1:])


@op("slimrt.RoundToGrid", since=1, shape=same_shape)
def round_to_grid(x: Tensor, /, *, step: float, low: int, high: int) -> Tensor:
    """The nearest multiple of `step`, from `low` to `high` steps. NaN becomes the lowest."""
    scale = np.float32(step)
    y = np.asarray(x / scale)
    np.rint(y, out=y).clip(low, high, out=y)
    y[np.isnan(y)] = low
    y += 0  # a code has no negative zero
    y *= scale
    return y


@formula("slimrt.RoundToGrid-1", id="native/formula/round_to_grid")
def round_to_grid_formula(x: Term, /, *, step: float, low: int, high: int) -> Term:
    steps = Term("replace_nan", Term("round", x / step), p=low)
    return Term("clip", steps, p=low, q=high) * step + 0.0  # a code has no negative zero
