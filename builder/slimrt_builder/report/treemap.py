"""Lays sizes out as rectangles that are as near to squares as their order allows.

This is the squarified treemap of Bruls, Huizing and van Wijk (2000).
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

# Bytes by group, and by part within each group.
Groups = Mapping[str, Mapping[str, int]]
# Parts below this share of the map could not hold a label, so each group's share one tile.
_SPECK = 0.009


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Tile(NamedTuple):
    """`box` is in percent of the whole map, and `rank` is that of the group, by size."""

    group: str
    rank: int
    name: str
    size: int
    box: Box


def largest_first(sizes: Mapping[str, int]) -> dict[str, int]:
    return dict(
        sorted(
            ((name, size) for name, size in sizes.items() if size > 0), key=lambda pair: (-pair[1], pair[0])
        )
    )


def totals(groups: Groups) -> dict[str, int]:
    return largest_first({group: sum(parts.values()) for group, parts in groups.items()})


def tiles(groups: Groups, aspect: float) -> Iterator[Tile]:
    """A tile for each part, on a map that is `aspect` times as wide as it is high."""
    sizes = totals(groups)
    for rank, (group, area) in enumerate(zip(sizes, divide([*sizes.values()], Box(0, 0, 100 * aspect, 100)))):
        parts = _without_specks(largest_first(groups[group]), _SPECK * sum(sizes.values()))
        for (name, size), box in zip(parts.items(), divide([*parts.values()], area)):
            yield Tile(
                group, rank, name, size, box._replace(left=box.left / aspect, width=box.width / aspect)
            )


def _without_specks(parts: dict[str, int], least: float) -> dict[str, int]:
    specks = [size for size in parts.values() if size < least]
    if len(specks) < 2:
        return parts
    large = {name: size for name, size in parts.items() if size >= least}
    return largest_first(large | {f"{len(specks)} {'others' if large else 'parts'}": sum(specks)})


def divide(sizes: Sequence[int], space: Box) -> Iterator[Box]:
    """A box for each size, largest first. Strips are cut from the space's longer side, one after another."""
    if not sizes:
        return
    if space.width < space.height:
        yield from map(_mirrored, divide(sizes, _mirrored(space)))
        return
    scale = space.width * space.height / sum(sizes)

    def least_square(count: int) -> float:
        width = sum(sizes[:count]) * scale / space.height
        return max(sizes[0] * scale / width**2, width**2 / (sizes[count - 1] * scale))

    count = min(range(1, len(sizes) + 1), key=least_square)
    top, width = space.top, sum(sizes[:count]) * scale / space.height
    for size in sizes[:count]:
        yield Box(space.left, top, width, size * scale / width)
        top += size * scale / width
    yield from divide(sizes[count:], space._replace(left=space.left + width, width=space.width - width))


def _mirrored(box: Box) -> Box:
    return Box(box.top, box.left, box.height, box.width)
