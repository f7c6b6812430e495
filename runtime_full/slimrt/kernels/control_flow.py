"""Ops that run subgraphs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..arrays import Tensor
from ..markers import op

if TYPE_CHECKING:
    from ..executor import Body


@op("Identity", since=1)
def identity(value: Any, /) -> Any:
    return value


@op("If", since=1)
def if_(condition: Tensor, /, *, then_branch: Body, else_branch: Body) -> tuple[Any, ...]:
    return tuple(then_branch() if condition.item() else else_branch())
