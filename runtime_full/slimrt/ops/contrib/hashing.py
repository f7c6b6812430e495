"""The hash behind scikit-learn's FeatureHasher."""

from __future__ import annotations

import struct

import numpy as np

from ...arrays import Tensor
from ...markers import op, plain, shape_rule
from ...plain_values import Strings, shape_of, tensor_of
from ..inference import dims, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...plain_values import Plain

_MASK = 0xFFFFFFFF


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


@shape_rule("shape/hash")
def infer_hash(node: Node) -> None:
    output = typed(node, "uint32" if node.attributes.get("positive", 1) else "int32")
    output.shape = dims(node)


@op("com.microsoft.MurmurHash3", since=1, shape=infer_hash)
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


def _murmur_of_bytes(key: bytes, seed: int) -> int:
    """As `_murmur`, for one key."""

    def scrambled(word: int) -> int:
        word = word * 0xCC9E2D51 & _MASK
        return (word << 15 | word >> 17) * 0x1B873593 & _MASK

    *blocks, tail = map(scrambled, struct.unpack_from(f"<{len(key) // 4 + 1}I", key + bytes(4)))
    state = seed & _MASK
    for block in blocks:
        state ^= block
        state = ((state << 13 | state >> 19) * 5 + 0xE6546B64) & _MASK
    state ^= tail ^ len(key)
    state = (state ^ state >> 16) * 0x85EBCA6B & _MASK
    state = (state ^ state >> 13) * 0xC2B2AE35 & _MASK
    return state ^ state >> 16


@plain("com.microsoft.MurmurHash3-1", id="plain/murmur_hash3")
def plain_murmur_hash3(x: Plain, /, *, seed: int = 0, positive: int = 1) -> Plain:
    if isinstance(x, Strings):
        keys = [text.encode() for text in x]
    else:
        data = x.tobytes()
        keys = [data[start : start + x.itemsize] for start in range(0, len(data), x.itemsize)]
    hashes = [_murmur_of_bytes(key, seed) for key in keys]
    if positive:
        return tensor_of("uint32", hashes, shape_of(x))
    return tensor_of("int32", [number - (number >> 31 << 32) for number in hashes], shape_of(x))
