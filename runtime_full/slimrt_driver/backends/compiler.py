"""What the back ends that compile ONNX have in common."""

from __future__ import annotations

import importlib
import threading
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from slimrt.graph import Constant, Graph, Node, Port, Value

from ..backend import Backend, Capabilities, Status
from .prober import Prober


class OnnxCompiler(Backend):
    """A subclass sets itself up, and only then calls this `__init__`, which proves that the device works."""

    capabilities = Capabilities(float16=True, dynamic_inputs=True, model_cache=True)

    def __init__(self) -> None:
        self._prober = Prober(self.try_compiling)
        self._trial = self.prepare(trial_graph(), {})
        self._trial_lock = threading.Lock()
        self._run_trial()

    @abstractmethod
    def try_compiling(self, model: bytes) -> None:
        """Raise, with a reason of one line, unless the device itself would run all of the model."""

    def objections(self, nodes: Sequence[Node]) -> Sequence[str | None]:
        """For each node, why to refuse it even if it compiles."""
        return [None] * len(nodes)

    def supported_operations(self, graph: Graph) -> Sequence[bool | str]:
        objections = self.objections(graph.nodes)
        verdicts = iter(
            self._prober.verdicts([node for node, why in zip(graph.nodes, objections) if not why])
        )
        return [why or next(verdicts) for why in objections]

    def status(self) -> Status:
        """A device that was unplugged or has lost its context still has a name, so it is put to work."""
        try:
            self._run_trial()
        except Exception:
            return "offline"
        return "available"

    def _run_trial(self) -> None:
        x = np.array([[1, 2]], np.float32)
        with self._trial_lock:
            (product,) = self._trial.run([x], lambda dtype, shape: np.empty(shape, dtype))
            if product.tolist() != [[11]]:
                raise ValueError(f"the device computed 1 * 3 + 2 * 4 as {product}")


def trial_graph(rows: int | None = 1) -> Graph:
    x, port = Value(name="x"), Port("x", "tensor(float)", "float32", (rows, 2))
    port.declare(x)
    product = Node("MatMul", [x, Value(Constant.of("float32", [3, 4], (2, 1)))], opset=13)
    product.output.dtype = "float32"
    return Graph([product], [x], product.outputs, [port], [Port("y", "tensor(float)", "float32")])


def import_extra(name: str) -> Any:
    """The package that slimrt's extra of the same name installs."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        then = ", then pip uninstall openvino-telemetry" * (name == "openvino")
        advice = f"in slimrt's folder, run pip install '.[{name}]'{then}"
        raise ValueError(f"it needs the package {name}: {advice}") from None


def thread_count(text: str) -> int:
    """The option `threads`, in which 0 leaves the choice to the compiler."""
    if not text.isdecimal():
        raise ValueError(f"threads is {text!r}, but must be a whole number")
    return int(text)
