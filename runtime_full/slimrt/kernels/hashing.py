"""The hash behind scikit-learn's FeatureHasher."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op


def _rotate(words: Tensor, bits: int) -> Tensor:
    return (words << bits) | (words >> (32 - bits))


def _murmur(keys: Tensor, seed: int) -> Tensor:
    """MurmurHash3_x86_32 of each row of bytes."""
    count, length = keys.shape
    padded = np.zeros((count, length // 4 * 4 + 4), np.uint8)
    padded[:, :length] = keys
    *blocks, tail = _rotate(padded.view("<u4").T * np.uint32(0xCC9E2D51), 15) * np.uint32(0x1B873593)
    state = np.full(count, seed % 2**32, np.uint32)
    for block in blocks:
        state = _rotate(state ^ block, 13) * 5 + np.uint32(0xE6546B64)
    state ^= tail ^ np.uint32(length)
    state = (state ^ (state >> 16)) * np.uint32(0x85EBCA6B)
    state = (state ^ (state >> 13)) * np.uint32(0xC2B2AE35)
    return state ^ (state >> 16)


@op("com.microsoft.MurmurHash3", since=1)
def murmur_hash3(x: Tensor, /, *, seed: int = 0, positive: int = 1) -> Tensor:
    if x.dtype == object:
        keys = np.array([text.encode() for text in x.flat], object)
        lengths = np.array([len(key) for key in keys])
        hashes = np.empty(x.size, np.uint32)
        for length in set(lengths.tolist()):
            alike = np.flatnonzero(lengths == length)
            rows = np.frombuffer(b"".join(keys[alike]), np.uint8).reshape(len(alike), length)
            hashes[alike] = _murmur(rows, seed)
    else:
        hashes = _murmur(x.ravel().view(np.uint8).reshape(x.size, x.itemsize), seed)
    return hashes.view(np.uint32 if positive else np.int32).reshape(x.shape)
