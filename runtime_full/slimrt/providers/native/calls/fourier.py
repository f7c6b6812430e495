"""The call of the discrete Fourier transform."""

from __future__ import annotations

from math import cos, prod, sin, tau

from ....errors import require
from ..views import MAX_PLANNED, known
from .abi import FOURIER
from .loops import pad
from .typed import cast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import View


def fourier_transform(plan: Plan, x: View, length: int, backwards: bool = False) -> View:
    """From (..., samples, 1 or 2), cut or padded to `length`, to (..., length, 2) of float64, unscaled."""
    require(0 < length <= MAX_PLANNED, "the transform's length is not positive, or is too large")
    x = cast(plan, x.sliced(-2, 0, min(length, x.shape[-2])), "float64")
    y = pad(plan, x, [0] * x.rank, (*x.shape[:-2], length, 2))
    step = (tau if backwards else -tau) / length
    roots = known("float64", [part(index * step) for index in range(length) for part in (cos, sin)])
    views = FOURIER.pointers(y=y, scratch=plan.new("float64", (plan.threads, length, 2)), roots=roots)
    plan.call("fourier", prod(x.shape[:-2]), views, FOURIER.numbers(length=length))
    return y
