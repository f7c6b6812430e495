"""Calls of the attention kernel, and the views of heads that its callers share."""

from __future__ import annotations

from math import prod

from ....engine.geometry import ceil_div
from ....errors import require
from ..views import broadcast_shape, filled, known, merge_axes
from .abi import ATTENTION, ATTENTION_PADDING, ATTENTION_VECTORS, UNSEEING
from .loops import copy, reshape, with_contiguous_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..plan import Plan
    from ..views import Ints, View

_MAX_REACH = 1 << 44  # more than any count of keys, and far from overflow


def attention(
    plan: Plan,
    queries: View,
    keys: View,
    values: View,
    mask: View | None = None,
    *,
    scale: float = 1.0,
    softcap: float = 0.0,
    repeats: int = 1,
    start: int = 0,
    reach: Ints = (-1, -1),
    last_keys: View | None = None,
    sinks: View | None = None,
    unseeing: str = "nan",
    decodes: bool = False,
) -> View:
    """Softmax(queries @ keys * scale + mask) @ values, where each head of keys and values `repeats`.

    The first query stands at the key `start`, and each `reach`es so many keys behind and ahead; -1 is all.
    `last_keys` ends the keys of each entry of the batch, and moves its queries up to that end. `sinks` are
    the scores of a key with no value. Both have a size of 1 along the last two axes, and broadcast.
    If it `decodes`, a few queries take the quicker way of the part c/attention/few_queries.
    """
    require(min(queries.rank, keys.rank, values.rank) > 1, "a matrix must have two axes")
    (rows, depth), (length, width) = queries.shape[-2:], values.shape[-2:]
    require(keys.shape[-2] == depth, "the inner sizes differ")
    if mask:  # it may broadcast the scores
        (rows,) = broadcast_shape([(rows,), mask.shape[-2:-1]])
        keys = keys.broadcast((*keys.shape[:-1], length))
        mask = with_contiguous_rows(plan, mask.broadcast((*mask.shape[:-1], length)))
    require(keys.shape[-1] == length, "there must be a value for each key")
    if not depth:  # a sum of no products
        queries = filled("float32", 0, (*queries.shape[:-1], 1))
        keys = filled("float32", 0, (*keys.shape[:-2], 1, length))
    queries = with_contiguous_rows(plan, queries)

    shared = [_repeated_shape(view.shape[:-2], repeats) for view in (keys, values)]
    batch = broadcast_shape([*shared, *[view.shape[:-2] for view in (queries, mask) if view]])
    # Laid out like the queries, the heads can be joined again with no copy.
    like_queries = queries.shape[:-2] == batch and 0 not in queries.strides
    order = [axis for axis in queries.order if axis < queries.rank - 1] + [queries.rank - 1]
    y = plan.new("float32", (*batch, rows, width), order if like_queries else None)
    operands = [y, queries, keys, values, mask, sinks, last_keys]
    tokens, group, *outer = plan.memoize(_axes, operands, repeats)
    if not length:
        return copy(plan, y, filled("float32", 0, ()))

    tile = ATTENTION_VECTORS * plan.library.lanes
    pointers = ATTENTION.pointers(
        y=y,
        scratch=plan.new("float32", (plan.threads, queries.shape[-1] + width + 2 * ATTENTION_PADDING, tile)),
        queries=queries,
        keys=keys,
        values=values,
        mask=mask,
        sinks=sinks,
        last_keys=last_keys,
        factors=known("float32", [scale, softcap]),
    )
    numbers = ATTENTION.numbers(
        length=length,
        key_step=keys.strides[-1],
        depth=(keys.shape[-2], keys.strides[-2]),
        value_step=values.strides[-2],
        width=(width, values.strides[-1]),
        start=start,
        behind=min(reach[0], _MAX_REACH),
        ahead=min(reach[1], _MAX_REACH),
        unseeing=UNSEEING.index(unseeing),
        decodes=decodes,
        rank=len(outer),
        tokens=tokens,
        group=group,
        batch=[number for axis in outer for number in axis],
    )
    plan.call(
        "attention", prod([axis[0] for axis in outer]) * ceil_div(rows * group[0], tile), pointers, numbers
    )
    return y


def _repeated_shape(batch: Ints, repeats: int) -> Ints:
    return (*batch[:-1], *[heads * repeats for heads in batch[-1:]])


def _axes(operands: Sequence[View | None], repeats: int) -> list[Ints]:
    """The tokens, the group of heads that share keys and values, and the batch: each an `attention_axis`."""
    y = operands[0]
    assert y
    *batch, rows, _ = (1, *y.shape)
    require(repeats > 0 and not batch[-1] % repeats, "the heads cannot be shared out")
    batch_steps, group_steps, token_steps = [], [], []
    for position, view in enumerate(operands):
        view = view or filled("bool", 0, ())
        if position in (2, 3):  # keys and values
            *steps, _, _ = view.broadcast((*batch[:-1], batch[-1] // repeats, *view.shape[-2:])).strides
            group_step = token_step = 0
        else:
            *steps, token_step, _ = view.broadcast((*batch, rows, *(view.shape[-1:] or (1,)))).strides
            group_step = steps[-1]
            steps[-1] *= repeats
        batch_steps.append(steps)
        group_steps.append(group_step)
        token_steps.append(token_step)
    outer = merge_axes([*batch[:-1], batch[-1] // repeats], batch_steps)
    return [(rows, *token_steps), (repeats, *group_steps), *outer]


def grouped_attention(
    plan: Plan, queries: View, keys: View, values: View, mask: View | None, **options: Any
) -> View:
    """As the attention ops have it: all are (batch, heads, tokens, width), and adjacent heads share keys."""
    batch, heads, tokens, _ = queries.shape
    require(keys.shape[:3] == values.shape[:3] and keys.shape[0] == batch, "the keys and values do not fit")
    require(keys.shape[1] and not heads % keys.shape[1], "the heads cannot be shared out")
    scores = batch, heads, tokens, keys.shape[2]
    require(not mask or mask.broadcast(scores), "a mask may not enlarge the scores")
    keys, repeats = keys.permuted([0, 1, 3, 2]), heads // keys.shape[1]
    return attention(
        plan, queries, keys, values, mask, repeats=repeats, unseeing="zeros", decodes=True, **options
    )


def default_scale(queries: View) -> float:
    require(queries.shape[-1], "a head has no features")
    return float(queries.shape[-1] ** -0.5)


def heads_of(x: View, heads: int) -> View:
    """From (batch, tokens, heads * width). A view that is already split is returned as it is."""
    if x.rank == 4:
        return x
    require(x.rank == 3 and heads > 0 and not x.shape[2] % heads, "the features do not split into heads")
    (batch, tokens, hidden), (entry_step, token_step, step) = x.shape, x.strides
    width = hidden // heads
    return x.strided((batch, heads, tokens, width), (entry_step, width * step, token_step, step))


def joined_heads(plan: Plan, x: View) -> View:
    batch, heads, tokens, width = x.shape
    return reshape(plan, x.permuted([0, 2, 1, 3]), (batch, tokens, heads * width))


def extended(plan: Plan, past: View | None, new: View) -> View:
    """The tokens of a cache and then the new ones, along the last axis but one."""
    if not past:
        return new
    *outer, tokens, width = new.shape
    require(past.rank == new.rank and past.shape == (*outer, past.shape[-2], width), "the cache does not fit")
    seen = past.shape[-2]
    present = plan.new("float32", (*outer, seen + tokens, width))
    copy(plan, present.sliced(-2, 0, seen), past)
    copy(plan, present.sliced(-2, seen, tokens), new)
    return present
