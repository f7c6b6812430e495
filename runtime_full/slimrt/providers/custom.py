"""A user's own provider, made to behave as the built-in ones do."""

from __future__ import annotations

from ..engine.interrupts import is_interrupt
from ..engine.shape_inference import infer_afresh
from ..errors import Declined, EPFail, InvalidArgument, LeftOut
from ..markers import component
from .protocol import Failed, Provider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from ..arrays import NumpyArrays
    from ..engine.options import SessionOptions
    from ..graph import Graph, Model

_PASSED_ON = (
    "name", "defaults", "checks_shapes", "takes_subgraphs", "early_passes", "supports", "supports_all",
    "repays_a_call",
)  # fmt: skip


@component("provider/custom", needs=["provider/partition"], automatic=True)
class CustomProvider(Provider):
    """It may lack any optional hook, answer a run with None, and raise anything."""

    is_built_in = True

    def __init__(self, own: Any) -> None:
        self._own = own
        self._take_hooks()

    def begin(self, model: Model) -> None:
        if model.is_converted and not self.checks_shapes:
            infer_afresh(model.graph)  # its shapes are only the file's claims

    def configure(self, options: Mapping[str, Any]) -> None:
        if hasattr(self._own, "configure"):
            self._own.configure(options)
            self._take_hooks()  # which may depend on the options

    def attach(self, arrays: NumpyArrays, options: SessionOptions) -> None:
        if hasattr(self._own, "attach"):
            self._guarded("its session", self._own.attach, arrays, options)

    def prepare(self, group: Graph) -> tuple[Any, str, int]:
        return self._guarded(group.name, self._own.prepare, group), group.name, len(group.outputs)

    def run(self, prepared: tuple[Any, str, int], inputs: Sequence[Any]) -> Sequence[Any]:
        own, group, count = prepared
        outputs: Sequence[Any] | None = self._guarded(group, self._run, own, inputs, count)
        if outputs is None:
            raise Declined(f"{self.name} declined the run, and this build has no numpy", error=EPFail)
        return outputs

    def _run(self, prepared: Any, inputs: Sequence[Any], count: int) -> Any:
        outputs = self._own.run(prepared, inputs)
        if outputs is not None and len(outputs) != count:
            raise ValueError(f"it gave {len(outputs)} outputs, not {count}")
        return outputs

    def _take_hooks(self) -> None:
        vars(self).update({name: getattr(self._own, name) for name in _PASSED_ON if hasattr(self._own, name)})

    def _guarded(self, subject: str, hook: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return hook(*arguments)
        except Exception as error:
            if isinstance(error, Declined | LeftOut | EPFail) or is_interrupt(error):
                raise
            blame = InvalidArgument if isinstance(error, InvalidArgument) else EPFail
            raise Failed(f"{self.name} failed on {subject}: {error}", error=blame) from error
