"""The one look-up that hands components out, and so the one place where their use is traced."""

from __future__ import annotations

import os

from . import itt, registry
from .build_info import REBUILD
from .errors import LeftOut, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Generic, TypeVar

    T = TypeVar("T")

    class Id(str, Generic[T]):
        """One of the registry's named ids. To a type checker, it stands for a component of type T."""

        def __new__(cls, definition: T) -> Id[T]: ...


_found: dict[str, Any] = {}


def find(component: str) -> Any:
    """The component, or None where this build lacks it. Looking does not count as use."""
    if component not in _found:
        _found[component] = registry.load(component)
    return _found[component]


def need(component: Id[T]) -> T:
    """The component, for use. A function is timed while a collector is attached."""
    found: T | None = find(component)
    if found is None:
        raise left_out([component])
    if itt.collector:
        itt.see(component)
        if not isinstance(found, type):
            return itt.probe(component, found)  # type: ignore[arg-type, return-value]
    return found


def select(part: str) -> Any:
    """A part of a kernel, for a lowering that finds at load that it needs one."""
    require(found := find(part), f"this build left out {part}")
    itt.see(part)
    return found


def extra(name: str, owner: type | None = None) -> Any:
    """One of the names that few programs use: of a module, or else a member of the class `owner`."""
    if not (look_up := find(registry.API_EXTRAS)):
        raise AttributeError(
            f"{name} is left out or unknown. Rebuild: {REBUILD} --keep {registry.API_EXTRAS}"
        )
    found = look_up(name, owner)
    itt.see(registry.API_EXTRAS)
    return found


class Extra:
    """A member of a class, which api/extras defines. In a build without that, it costs only its name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._key = name, owner

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return extra(*self._key).__get__(instance, owner)


def hide(component: str) -> None:
    """Go on as a build that lacks it, as the builder must to learn what such a build would do."""
    _found[component] = None


def repair(model: str = "", *options: str) -> str:
    """The shell command that builds this wheel again, with the model at a path or with more options."""
    from shlex import quote

    # It is typed where the build was, which need not be where the program runs.
    words = [os.path.abspath(model), *options] if model else options
    return " ".join([REBUILD, *(f'"{word}"' if os.name == "nt" else quote(word) for word in words)])


def left_out(components: Iterable[str], model: str = "") -> LeftOut:
    """The error for components that a slim build lacks; `model` is the path of the one that needs them."""
    missing = tuple(sorted(components))
    count = "1 component" if len(missing) == 1 else f"{len(missing)} components"
    if model:
        advice = f"Add the model and rebuild: {repair(model)}"
    else:
        advice = "Rebuild: " + repair("", *(word for name in missing for word in ("--keep", name)))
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


def kernel_id(op: str, opset: int) -> str:
    """The id of an op's general kernel in the full runtime. It is empty where there is none."""
    domain, _, name = op.rpartition(".")
    domain = domain or "ai.onnx"
    for first, last in registry.KERNELS.get(domain, {}).get(name, ()):
        if first <= opset <= last:
            return f"kernel/{domain}/{name}/{first}"
    return ""
