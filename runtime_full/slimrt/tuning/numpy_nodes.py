"""A node that runs on numpy, with the kernel and settings that the table has for each shape."""

from __future__ import annotations

from contextvars import ContextVar

from .. import components, registry
from ..binding import bind, default_kernel_id
from .choices import DEFAULT
from .keys import describe, digest, shapes_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..executor import Kernel
    from ..graph import Node
    from .choices import Choice, Key, Shapes
    from .steering import Steering

_MOST_PICKS = 256
# Those of the call in progress. A kernel is bound once for all its settings, as it may hold weights.
_settings: ContextVar[dict[str, int]] = ContextVar("settings")


def candidates(node: Node) -> list[str]:
    """The ids of this build's kernels that can run the node."""
    general = components.kernel_id(node.op, node.opset) or ""
    variants = [*registry.VARIANTS.get(general, ()), *registry.TUNED_VARIANTS.get(general, ())]
    return [general, *(name for name in variants if components.find(f"{name}?")(node))]


class TunedNode:
    def __init__(self, steering: Steering, node: Node, default: Kernel, candidates: list[str]) -> None:
        self.node = node
        self.candidates = candidates
        self.default_id = default_kernel_id(node)
        self._steering = steering
        self._description = describe(node)
        self._default = default
        self._kernels = {self.default_id: default}
        self._picks: dict[tuple[int, Shapes], tuple[Kernel, dict[str, int]]] = {}

    def __call__(self, *inputs: Any) -> Any:
        situation = self._steering.edition, shapes_of(inputs)
        if (pick := self._picks.get(situation)) is None:
            if len(self._picks) >= _MOST_PICKS:
                self._picks.clear()
            pick = self._picks[situation] = self._pick(
                self._steering.table.get(self.key(situation[1]), DEFAULT)
            )
        _settings.set(pick[1])
        return pick[0](*inputs)

    def key(self, shapes: Shapes) -> Key:
        return self.node.op, digest(self._steering.numpy_machine, self._description, shapes)

    def setting(self, name: str, values: Sequence[int]) -> int:
        chosen = _settings.get().get(name, -1)
        return chosen if chosen in values else values[0]

    def _pick(self, choice: Choice) -> tuple[Kernel, dict[str, int]]:
        kernel, settings = choice
        if kernel not in self.candidates:
            return self._default, {}
        if kernel not in self._kernels:
            self._kernels[kernel] = bind(self.node, self._steering.arrays, kernel, self.setting)
        return self._kernels[kernel], dict(settings)
