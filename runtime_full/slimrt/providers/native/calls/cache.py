"""The call that adds tokens to a cache whose entries differ in length."""

from __future__ import annotations

from ....errors import require
from .abi import CACHING
from .loops import dense, with_contiguous_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import View


def append_to_cache(plan: Plan, past: View | None, x: View, last_keys: View, total: int) -> View:
    """Each entry's past tokens, then those of `x` up to its last key, then zeros; `total` tokens at least."""
    batch, heads, tokens, width = x.shape
    past_capacity = past.shape[2] if past and past.rank == 4 else 0
    require(not past or past.shape == (batch, heads, past_capacity, width), "the cache does not fit")
    require(last_keys.shape == (batch,), "there must be a length for each entry")
    x, present = (
        with_contiguous_rows(plan, x),
        plan.new("float32", (batch, heads, max(total, past_capacity), width)),
    )
    past = dense(plan, past) if past and past_capacity else None
    numbers = CACHING.numbers(
        entry_step=x.strides[0],
        heads=(heads, x.strides[1]),
        tokens=(tokens, x.strides[2]),
        width=width,
        capacity=present.shape[2],
        past_capacity=past_capacity,
    )
    pointers = CACHING.pointers(present=present, past=past, x=x, last_keys=dense(plan, last_keys))
    plan.call("cache", batch * heads, pointers, numbers)
    if past and past.storage is not x.storage:
        plan.may_alias(present, past)
    return present
