"""Small unsigned codes, packed into words with the least significant bit first."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..errors import Declined
from ..markers import op, shape_rule
from .inference import dims, typed_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node


def split_bytes(packed: Tensor, bits: int) -> Tensor:
    """The 1-, 2-, 4- or 8-bit codes in the bytes along the last axis."""
    if bits not in (1, 2, 4, 8):
        raise ValueError(f"codes of {bits} bits are not supported")
    per_byte = 8 // bits
    codes = np.empty((*packed.shape[:-1], packed.shape[-1] * per_byte), np.uint8)
    for place in range(per_byte):
        codes[..., place::per_byte] = packed >> place * bits & (1 << bits) - 1
    return codes


def read_grouping(bits: int | None, radix: int | None, group_size: int | None) -> tuple[int, int, int]:
    """The radix, and the digits and the bits that a group takes."""
    if bits is not None and radix is None and group_size is None and 1 <= bits <= 8:
        radix, group_size = 1 << bits, 1
    elif bits is not None or radix is None or group_size is None:
        raise Declined("give either bits, from 1 to 8, or both radix and group_size")
    if not (2 <= radix <= 256 and 1 <= group_size < 63 and radix**group_size < 1 << 63):
        raise Declined(f"groups of {group_size} digits in radix {radix} are out of range")
    return radix, group_size, (radix**group_size - 1).bit_length()


def _in_groups(x: Tensor, size: int) -> Tensor:
    """The last axis cut into groups, of which the last is filled up with zeros."""
    groups = -(-x.shape[-1] // size)
    padded = np.zeros((*x.shape[:-1], groups * size), x.dtype)
    padded[..., : x.shape[-1]] = x
    return padded.reshape(*x.shape[:-1], groups, size)


def _joined(groups: Tensor) -> Tensor:
    return groups.reshape(*groups.shape[:-2], groups.shape[-2] * groups.shape[-1])


def _regroup(words: Tensor, width: int, new_width: int) -> Tensor:
    """The stream of bits along the last axis, cut into words of another width."""
    octets = words.astype("<i8")[..., None].view(np.uint8)
    stream = _joined(np.unpackbits(octets, -1, width, "little"))
    octets = np.packbits(_in_groups(stream, new_width), -1, "little")
    return _joined(_in_groups(octets, 8)).view("<i8")[..., 0]


@shape_rule("shape/packing")
def infer_packing(node: Node) -> None:
    """Unpack has no `output_type`: it always gives uint8, which is Pack's default."""
    output = typed_by(node, "output_type", 2)
    output.shape = (None,) * len(dims(node))


@op("Pack", since=29, shape=infer_packing)
def pack(
    x: Tensor,
    /,
    *,
    axis: int = -1,
    bits: int | None = None,
    group_size: int | None = None,
    output_type: int = 2,
    radix: int | None = None,
) -> Tensor:
    radix, size, width = read_grouping(bits, radix, group_size)
    if x.max(initial=0) >= radix:
        raise ValueError(f"code {x.max()} is not below the radix, {radix}")
    word = numpy_dtype(output_type)
    groups = _in_groups(x.swapaxes(axis, -1), size) @ radix ** np.arange(size, dtype=np.int64)
    return _regroup(groups, width, 8 * word.itemsize).astype(word).swapaxes(axis, -1)


@op("Unpack", since=29, shape=infer_packing)
def unpack(
    x: Tensor,
    count: Tensor,
    /,
    *,
    axis: int = -1,
    bits: int | None = None,
    group_size: int | None = None,
    radix: int | None = None,
) -> Tensor:
    radix, size, width = read_grouping(bits, radix, group_size)
    places = radix ** np.arange(size, dtype=np.int64)
    codes, word_bits = count.item(), 8 * x.itemsize
    groups = -(-codes // size)
    if codes < 0 or x.shape[axis] != -(-groups * width // word_bits):
        raise ValueError(f"{x.shape[axis]} words are not a packing of {codes} codes")
    digits = _regroup(x.swapaxes(axis, -1), word_bits, width)[..., :groups, None] // places % radix
    return _joined(digits)[..., :codes].astype(np.uint8).swapaxes(axis, -1)
