"""Axes, and where windows and blocks land on a tensor. Kernels, shape rules and lowerings all go by this."""

from __future__ import annotations

from math import prod

from ..errors import Declined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

Ints = tuple[int, ...]


def normalize_axis(axis: int, rank: int) -> int:
    """The axis counted from the front."""
    if not -rank <= axis < rank:
        raise Declined(f"axis {axis} is out of range for rank {rank}")
    return axis % rank


def normalize_axes(axes: Sequence[int], rank: int) -> list[int]:
    """The axes counted from the front. None may be named twice."""
    normalized = [normalize_axis(axis, rank) for axis in axes]
    if len(set(normalized)) < len(normalized):
        raise Declined(f"axes {list(axes)} name an axis twice")
    return normalized


def reshaped_sizes(old: Ints, target: Ints, allowzero: int) -> Ints:
    """Reshape's target with its 0s and its -1 filled in."""
    copies = () if allowzero else old
    sizes = [size or copy for size, copy in zip(target, copies)] + [*target[len(copies) :]]
    if sizes.count(-1) == 1 and sizes.count(0) in (0, old.count(0)):
        # Empty axes cancel, so the -1 is what it would be for a batch that is not empty.
        whole = prod(filter(None, old) if 0 in sizes else old)
        size, rest = divmod(whole, -prod(filter(None, sizes)))
        sizes[sizes.index(-1)] = -1 if rest else size
    if any(size < 0 for size in sizes) or (not allowzero and 0 in target[len(old) :]):
        raise Declined(f"cannot reshape {list(old)} to {list(target)}")
    return tuple(sizes)


def per_axis(name: str, values: Ints, count: int, default: int) -> Ints:
    """An attribute with one value for each axis. Its default is also the least that a value may be."""
    if values and (len(values) != count or min(values) < default):
        raise Declined(f"{name} must be {count} numbers of at least {default}, not {list(values)}")
    return values or (default,) * count


def split_padding(total: int, auto_pad: str) -> tuple[int, int]:
    """The padding before and after an axis. An odd cell goes last only under SAME_UPPER."""
    before = (total + (auto_pad != "SAME_UPPER")) // 2
    return before, total - before


def pads_to_same(auto_pad: str) -> bool:
    if auto_pad not in ("", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"):
        raise Declined(f"unknown auto_pad {auto_pad!r}")
    return auto_pad.startswith("SAME")


class Sliding:
    """Where a kernel lands on an image of `sizes`.

    `counts` is the number of positions along each axis, and so the output's size. `before` and `after`
    are the declared padding; `padded` also has room for a last window that `ceil_mode` lets overhang.
    """

    def __init__(
        self,
        sizes: Ints,
        kernel: Ints,
        strides: Ints,
        dilations: Ints,
        pads: Ints,
        auto_pad: str = "NOTSET",
        ceil_mode: int = 0,
    ) -> None:
        rank = len(sizes)
        if not rank or len(kernel) != rank or min(kernel) < 1:
            raise Declined(f"a kernel of {list(kernel)} cannot slide over spatial sizes {list(sizes)}")
        self.sizes, self.kernel = sizes, kernel
        self.strides = per_axis("strides", strides, rank, 1)
        self.dilations = per_axis("dilations", dilations, rank, 1)
        pads = per_axis("pads", () if auto_pad == "VALID" else pads, 2 * rank, 0)
        axes = []
        for size, taps, stride, dilation, before, after in zip(
            sizes, kernel, self.strides, self.dilations, pads, pads[rank:]
        ):
            span = (taps - 1) * dilation + 1
            if pads_to_same(auto_pad):
                before, after = split_padding(max(0, span - 1 - (size - 1) % stride), auto_pad)
            slack = before + size + after - span
            # Rounding towards zero, as onnxruntime does, allows a window too long by less than a stride.
            count = (slack // stride if slack >= 0 else ceil_div(slack, stride)) + 1
            # The extra window must start inside the image or its leading padding.
            if ceil_mode and (count - 1) * stride < slack and count * stride < before + size:
                count += 1
            if count < 0:
                raise Declined(f"a kernel of {list(kernel)} is too large for spatial sizes {list(sizes)}")
            axes.append((before, after, count, max(before + size + after, (count - 1) * stride + span)))
        self.before, self.after, self.counts, self.padded = zip(*axes)


def transposed_reach(sizes: Ints, kernel: Ints, strides: Ints, dilations: Ints) -> Ints:
    """The least spatial sizes on which the kernel has `sizes` positions."""
    axes = zip(sizes, kernel, strides, dilations)
    return tuple([(size - 1) * stride + (taps - 1) * dilation + 1 for size, taps, stride, dilation in axes])


def transposed_extents(
    sizes: Ints,
    kernel: Ints,
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    auto_pad: str,
    output_padding: Ints,
    output_shape: Ints,
) -> list[tuple[int, int, int]]:
    """For each axis of a transposed convolution: its whole length, and the start and end of what is kept."""
    rank, extents = len(sizes), []
    pads = per_axis("pads", () if auto_pad == "VALID" else pads, 2 * rank, 0)
    output_padding = per_axis("output_padding", output_padding, rank, 0)
    output_shape = per_axis("output_shape", output_shape[-rank:], rank, 0)
    for axis, reach in enumerate(transposed_reach(sizes, kernel, strides, dilations)):
        full = reach + output_padding[axis]
        before, after = pads[axis], pads[rank + axis]
        if output_shape[axis] or pads_to_same(auto_pad):
            wanted = output_shape[axis] or min(full, sizes[axis] * strides[axis])
            full = max(full, wanted)
            before, after = split_padding(full - wanted, auto_pad)
        if before + after >= full:
            raise Declined(f"pads {list(pads)} leave nothing of the output")
        extents.append((full, before, full - after))
    return extents


def token_blocks(batch: int, length: int, max_tokens: int = 512) -> list[tuple[slice, list[slice]]]:
    """Groups of sequences, each with its ranges of tokens: several short sequences, or parts of a long one.

    A block has no more than `max_tokens` tokens, which is enough to repay reading the weights again.
    """

    def spans(size: int, longest: int) -> list[slice]:
        count = ceil_div(size, longest)
        return [slice(size * part // count, size * (part + 1) // count) for part in range(count)]

    groups = spans(batch, max(1, max_tokens // length)) if length else []
    return [(group, spans(length, max_tokens)) for group in groups]


def ceil_div(size: int, part: int) -> int:
    """How many parts it takes to cover `size`."""
    return -(-size // part)
