"""Decorators that declare components.

They do nothing at run time. The builder reads them from the source, so their arguments must be literals or
names of other definitions, and it removes them from what it ships.

An `id` is a stored format: traces, lock files and dispatch tables hold it, so it never follows a rename.
A build that holds a component holds all that it `needs`. Of several that could serve one node, the one of
highest `priority` is tried first.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Literal, TypeVar

    from .graph import Node

    T = TypeVar("T")


def _unchanged(definition: T) -> T:
    return definition


def op(
    name: str,
    *,
    since: int,
    until: int | None = None,
    shape: Callable[[Node], None] | None = None,
    needs: Sequence[str] = ("arrays/numpy",),
    requires: str = "",
) -> Callable[[T], T]:
    """The general kernel of an op, from opset `since` to its next kernel, or to `until` if it was removed.

    Its id is "kernel/DOMAIN/OP/SINCE", and other markers call it "OP-SINCE". Outside the default domain,
    `name` is qualified: "ai.onnx.ml.ZipMap". `shape` is its shape rule. `requires` is a pip requirement
    that a wheel with this kernel must declare.
    """
    return _unchanged


def variant(
    general: object, *, id: str, when: Callable[[Node], bool], priority: int = 0, tuned: bool = False
) -> Callable[[T], T]:
    """A faster kernel for the nodes that `when` accepts. Its `id` is appended to the general kernel's.

    A `tuned` one wins only on some shapes or machines, and runs only where a dispatch table chooses it.
    """
    return _unchanged


def shape_rule(id: str) -> Callable[[T], T]:
    """Works out the dtypes and shapes of a node's outputs at load, for the kernels that name it."""
    return _unchanged


def lowers(
    *kernels: str,
    id: str,
    takes: str = "float32",
    reads: Sequence[int] = (),
    needs: Sequence[str] = (),
    priority: int = 0,
    tuned: bool = False,
) -> Callable[[T], T]:
    """Plans the nodes of these kernels, such as "Slice-10", as calls of the C kernels that it `needs`.

    `takes` has a word for each input, the last standing for the rest: dtypes joined by "|", or a family
    from native/match.py. `reads` are the positions of the inputs whose elements it needs while planning.
    A `tuned` one runs only where a dispatch table chooses it.
    """
    return _unchanged


def last_resort(
    *kernels: str, id: str, takes: str = "float32", reads: Sequence[int] = (), needs: Sequence[str] = ()
) -> Callable[[T], T]:
    """As `lowers`, for builds without numpy alone, and for the nodes that every other lowering declines.

    It may call the C kernels copy, formula and typed besides those that it `needs`.
    """
    return _unchanged


def formula(*kernels: str, id: str, priority: int = 0) -> Callable[[T], T]:
    """Writes these elementwise kernels on float32 as a term, which the native provider fuses with others."""
    return _unchanged


def folds(*kernels: str, id: str, takes: str = "any", reads: Sequence[int] = (-1,)) -> Callable[[T], T]:
    """Computes these kernels as the native provider plans, where they decide shapes. -1 `reads` all."""
    return _unchanged


def plain(*kernels: str, id: str, needs: Sequence[str] = ()) -> Callable[[T], T]:
    """Stands in for these kernels in a build without numpy, for the nodes that no provider takes.

    It has their attributes, and works in plain Python on the values of plain_values.py. One that serves only
    some nodes has a static method `accepts(node)`.
    """
    return _unchanged


def rewrite(
    id: str,
    *,
    level: Literal["basic", "native", "extended", "layout", "tuned"],
    priority: int = 0,
    on: Sequence[str] = (),
    creates: Sequence[str] = (),
    aliases: Sequence[str] = (),
    needs: Sequence[str] = (),
) -> Callable[[T], T]:
    """A pass: a pure rule that maps a node to its replacement, made of its op and those in `creates`.

    It is offered only nodes of the ops in `on`; with none named, it is offered all. `aliases` are the
    names of onnxruntime's optimisers that do the same, and turn it off too. At the level "tuned", only a
    dispatch table turns it on. At "native" it runs only in the native provider's groups, before the fusions.
    """
    return _unchanged


def component(
    id: str, *, needs: Sequence[str] = (), requires: str = "", automatic: bool = False, part_of: str = ""
) -> Callable[[T], T]:
    """Anything else that a build can leave out. An `automatic` one joins every build that has its needs.

    One that is `part_of` another is chosen by that one at load. It goes with it wherever no trace says more.
    """
    return _unchanged
