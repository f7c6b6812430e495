"""What all tuned variants share."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from ...arrays import Tensor
from ...engine.schema import general_kernel

if TYPE_CHECKING:
    from collections.abc import Callable, Hashable
    from typing import TypeAlias

    from ...graph import Node

    Setting: TypeAlias = Callable[[str, tuple[int, ...]], int]


class Candidate:
    """One algorithm for a family of ops. Whatever it does not serve, errors included, goes to `general`."""

    def __init__(self, *, node: Node, setting: Setting, **attributes: Any) -> None:
        self.attributes = attributes
        self.setting = setting
        self.general: Callable[..., Tensor] = partial(general_kernel(node), **attributes)
        self._prepared: dict[Hashable, Any] = {}

    def once(self, prepare: Callable[..., Any], weights: Any, *settings: Hashable) -> Any:
        """`prepare(weights, *settings)`, kept from its first use. The guard must prove the weights constant.

        A candidate that is bound and never chosen thus holds no copy. Racing threads store equal results.
        """
        key = prepare, settings
        if key not in self._prepared:
            self._prepared[key] = prepare(weights, *settings)
        return self._prepared[key]
