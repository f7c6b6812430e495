"""Decorators that declare components.

They do nothing at run time. The builder reads them from the source, so their arguments must be
literals (or, for `variant`, names), and it removes them from what it ships.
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


def op(name: str, *, since: int, until: int | None = None, requires: str = "") -> Callable[[T], T]:
    """The general kernel of an op, from opset `since` to its next kernel, or to `until` if it was removed.

    Outside the default domain, `name` is qualified: "ai.onnx.ml.ZipMap". `requires` is a pip
    requirement that a wheel with this kernel must declare.
    """
    return _unchanged


def variant(general: object, *, when: Callable[[Node], bool], tuned: bool = False) -> Callable[[T], T]:
    """A faster kernel for the nodes that `when` accepts. The first one in the source that accepts wins.

    A `tuned` one wins only on some shapes or machines, and runs only where a dispatch table chooses it.
    """
    return _unchanged


def rewrite(
    *,
    level: Literal["basic", "extended", "layout", "tuned"],
    on: Sequence[str] = (),
    creates: Sequence[str] = (),
    aliases: Sequence[str] = (),
) -> Callable[[T], T]:
    """A pass: a pure rule that maps a node to its replacement, made of its op and those in `creates`.

    It is offered only nodes of the ops in `on`; with none named, it is offered all. `aliases` are the
    names of onnxruntime's optimisers that do the same, and turn it off too. At the level "tuned", only a
    dispatch table turns it on.
    """
    return _unchanged


def infers(*ops: str) -> Callable[[T], T]:
    """A rule that works out the dtypes and shapes of these ops' outputs without running them."""
    return _unchanged


def lowers(
    *ops: str,
    takes: str = "float32",
    reads: Sequence[int] = (),
    kernels: Sequence[str] = (),
    tuned: bool = False,
) -> Callable[[T], T]:
    """Plans these ops as calls of the C `kernels`. The first one in the source that accepts a node wins.

    `takes` has a word for each input, the last standing for the rest: dtypes joined by "|", or a family
    from native/matching.py. `reads` are the positions of the inputs whose elements it needs while planning.
    A `tuned` one runs only where a dispatch table chooses it.
    """
    return _unchanged


def formula(*ops: str) -> Callable[[T], T]:
    """Writes these elementwise ops on float32 as a term, which the native provider can fuse with others."""
    return _unchanged


def folds(*ops: str, takes: str = "any", reads: Sequence[int] = (-1,)) -> Callable[[T], T]:
    """Computes these ops as the native provider plans, where they decide shapes. -1 `reads` every input."""
    return _unchanged


def component(name: str, *, requires: str = "") -> Callable[[T], T]:
    """Any other part that a build can leave out, under its whole id, such as "format/onnx"."""
    return _unchanged
