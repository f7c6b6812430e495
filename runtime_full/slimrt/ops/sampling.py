"""Random ops.

With no `seed`, and unless `set_seed` was called, they draw from numpy's global generator.
With one, each node has a stream of its own, which starts anew in each session and goes on from run to run.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..engine.seeds import next_seed
from ..markers import op, shape_rule
from .inference import typed_by
from .shape_rules import infer_generated_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node


def _generator(seed: float | None) -> Any:
    seed = next_seed() if seed is None else seed
    return np.random if seed is None else np.random.RandomState(int(seed) % 2**32)


def _typed(draws: Tensor, dtype: int | None, like: Tensor) -> Tensor:
    return np.asarray(draws).astype(like.dtype if dtype is None else numpy_dtype(dtype))


@op("RandomNormalLike", since=1, shape=infer_generated_like)
class RandomNormalLike:
    def __init__(
        self, *, mean: float = 0.0, scale: float = 1.0, dtype: int | None = None, seed: float | None = None
    ) -> None:
        self._random, self._mean, self._scale, self._dtype = _generator(seed), mean, scale, dtype

    def __call__(self, x: Tensor, /) -> Tensor:
        return _typed(self._random.normal(self._mean, self._scale, x.shape), self._dtype, x)


@op("RandomUniformLike", since=1, shape=infer_generated_like)
class RandomUniformLike:
    def __init__(
        self, *, low: float = 0.0, high: float = 1.0, dtype: int | None = None, seed: float | None = None
    ) -> None:
        self._random, self._low, self._high, self._dtype = _generator(seed), low, high, dtype

    def __call__(self, x: Tensor, /) -> Tensor:
        draws = _typed(self._random.uniform(self._low, self._high, x.shape), self._dtype, x)
        # Rounding to a narrower type can reach `high`, which the range leaves out.
        draws[draws == self._high] = self._low
        return draws


@shape_rule("shape/random_of_shape")
def infer_random_of_shape(node: Node) -> None:
    typed_by(node, "dtype").shape = tuple(map(int, node.attributes["shape"]))


@op("RandomNormal", since=1, shape=infer_random_of_shape)
class RandomNormal:
    def __init__(
        self,
        *,
        shape: Sequence[int],
        mean: float = 0.0,
        scale: float = 1.0,
        dtype: int = 1,
        seed: float | None = None,
    ) -> None:
        self._draw = RandomNormalLike(mean=mean, scale=scale, dtype=dtype, seed=seed)
        self._like = np.broadcast_to(0, shape)

    def __call__(self) -> Tensor:
        return self._draw(self._like)


@op("RandomUniform", since=1, shape=infer_random_of_shape)
class RandomUniform:
    def __init__(
        self,
        *,
        shape: Sequence[int],
        low: float = 0.0,
        high: float = 1.0,
        dtype: int = 1,
        seed: float | None = None,
    ) -> None:
        self._draw = RandomUniformLike(low=low, high=high, dtype=dtype, seed=seed)
        self._like = np.broadcast_to(0, shape)

    def __call__(self) -> Tensor:
        return self._draw(self._like)


@op("Bernoulli", since=15, shape=infer_generated_like)
class Bernoulli:
    def __init__(self, *, dtype: int | None = None, seed: float | None = None) -> None:
        self._random, self._dtype = _generator(seed), dtype

    def __call__(self, chances: Tensor, /) -> Tensor:
        ones = self._random.random_sample(chances.shape) < chances.astype(np.float64)
        return _typed(ones, self._dtype, chances)


@shape_rule("shape/multinomial")
def infer_multinomial(node: Node) -> None:
    typed_by(node, "dtype", 6).shape = (None, node.attributes.get("sample_size", 1))


@op("Multinomial", since=7, shape=infer_multinomial)
class Multinomial:
    def __init__(self, *, sample_size: int = 1, dtype: int = 6, seed: float | None = None) -> None:
        self._random, self._samples, self._dtype = _generator(seed), sample_size, numpy_dtype(dtype)

    def __call__(self, logits: Tensor, /) -> Tensor:
        if logits.ndim != 2:
            raise ValueError(f"the input must have shape [batch, classes], not {list(logits.shape)}")
        logits = logits.astype(np.float64)
        totals = np.exp(logits - logits.max(1, keepdims=True)).cumsum(1)
        draws = self._random.random_sample((len(logits), self._samples)) * totals[:, -1:]
        classes = [row[:-1].searchsorted(points, "right") for row, points in zip(totals, draws)]
        return np.array(classes, self._dtype).reshape(draws.shape)
