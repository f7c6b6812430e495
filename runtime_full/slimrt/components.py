"""The one look-up that hands components out, and so the one place where their use is traced."""

from __future__ import annotations

from . import itt, registry
from .errors import LeftOut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_found: dict[str, Any] = {}


def find(component: str) -> Any:
    """The component, or None where this build lacks it. Looking does not count as use."""
    if component not in _found:
        _found[component] = registry.load(component)
    return _found[component]


def need(component: str) -> Any:
    """The component, for use. A function is timed while a collector is attached."""
    found = find(component)
    if found is None:
        raise left_out([component])
    if itt.collector:
        itt.see(component)
        if not isinstance(found, type):
            return itt.probe(component, found)
    return found


def has_numpy() -> bool:
    """False in a build made with --no-numpy."""
    return find("arrays/numpy") is not None


def left_out(components: Iterable[str], model: str = "") -> LeftOut:
    """The error for components that a slim build lacks; `model` is the path of the one that needs them."""
    from shlex import quote

    missing = tuple(sorted(components))
    count = "1 component" if len(missing) == 1 else f"{len(missing)} components"
    if not has_numpy():
        advice = "It has no numpy, and runs only converted models (.slim). For more, rebuild with --numpy."
    elif model:
        advice = f"Add the model and rebuild: slimrt build slimrt.lock {quote(model)}"
    else:
        advice = "Rebuild: slimrt build slimrt.lock" + "".join(f" --keep {name}" for name in missing)
    error = LeftOut(
        f"{model or 'This'} needs {count} that this build left out: {', '.join(missing)}.\n{advice}"
    )
    error.components = missing
    return error


def cut_branch(definition: str, line: int) -> LeftOut:
    """What a `--granularity block` build raises in place of a branch that no trace reached."""
    error = left_out([f"block/{definition}"])
    error.args = (
        f"{error}\nNo traced run reached its branch at line {line}. "
        "Or rebuild with this model and these inputs too, or with --granularity kernel.",
    )
    return error


def kernel_id(op: str, opset: int) -> str | None:
    """The id of an op's general kernel in the full runtime, or None where it has none."""
    domain, _, name = op.rpartition(".")
    domain = domain or "ai.onnx"
    for first, last in registry.KERNELS.get(domain, {}).get(name, ()):
        if first <= opset <= last:
            return f"kernel/{domain}/{name}/{first}"
    return None
