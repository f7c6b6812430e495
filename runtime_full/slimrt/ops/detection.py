"""Ops on boxes: pooling regions of interest, and dropping boxes that overlap better ones."""

from __future__ import annotations

from itertools import product

import numpy as np

from ..arrays import Tensor
from ..markers import op, shape_rule
from .inference import typed
from .precision import narrow, widen
from .shape_rules import same_rank

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node


def _check_regions(x: Tensor, rois: Tensor, images: Tensor) -> None:
    if x.ndim != 4 or rois.shape != (len(images), 4):
        raise ValueError(f"regions {rois.shape} on {len(images)} images do not fit input {x.shape}")
    if not np.isfinite(rois).all():
        raise ValueError("the regions' corners must be finite")
    if ((images < 0) | (images >= len(x))).any():
        raise IndexError(f"a region names an image outside the batch of {len(x)}")


def _bin_samples(start: float, length: float, bins: int, ratio: int, size: int) -> tuple[Tensor, Tensor]:
    """Along one axis, the two cells around each sample and their weights, as (bins, 2 * samples)."""
    samples = max(1, ratio or int(np.ceil(length / bins)))
    fractions = (np.arange(samples, dtype=np.float32) + 0.5) / samples
    places = start + (np.arange(bins, dtype=np.float32)[:, None] + fractions) * (length / bins)
    counted = (places >= -1) & (places <= size) & (ratio > 0 or length > 0)
    places = places.clip(0, size - 1)
    low = np.floor(places)
    cells = np.hstack([low, np.minimum(low + 1, size - 1)]).astype(np.intp)
    return cells, np.hstack([(1 - (places - low)) * counted, (places - low) * counted])


def _average_bins(image: Tensor, rows: tuple[Tensor, Tensor], columns: tuple[Tensor, Tensor]) -> Tensor:
    """Averaging bilinear samples is linear and separable: one small matrix for each axis."""
    spans, matrices = [], []
    for cells, weights in (rows, columns):
        first, end = cells.min(), cells.max() + 1
        spans.append(slice(first, end))
        hits = cells[..., None] == np.arange(first, end)
        matrices.append(narrow((hits * weights[..., None]).mean(1) * 2, image))
    return matrices[0] @ np.ascontiguousarray(image[:, spans[0], spans[1]]) @ matrices[1].T


def _peak_bins(image: Tensor, rows: tuple[Tensor, Tensor], columns: tuple[Tensor, Tensor]) -> Tensor:
    """ONNX takes the largest weighted corner, not the largest interpolated sample."""
    corners = image[:, rows[0][..., None, None], columns[0]]
    return (corners * (rows[1][..., None, None] * columns[1])).max((2, 4))


@op("RoiAlign", since=16, shape=same_rank)
def roi_align(
    x: Tensor,
    rois: Tensor,
    batch_indices: Tensor,
    /,
    *,
    coordinate_transformation_mode: str = "half_pixel",
    mode: str = "avg",
    output_height: int = 1,
    output_width: int = 1,
    sampling_ratio: int = 0,
    spatial_scale: float = 1.0,
) -> Tensor:
    transform = coordinate_transformation_mode
    if mode not in ("avg", "max") or transform not in ("half_pixel", "output_half_pixel"):
        raise ValueError(f"unknown mode {mode!r} or coordinate_transformation_mode {transform!r}")
    if sampling_ratio < 0:
        raise ValueError(f"sampling_ratio must not be negative, but is {sampling_ratio}")
    images, corners = widen(x), widen(rois) * spatial_scale - 0.5 * (transform == "half_pixel")
    _check_regions(x, corners, batch_indices)
    lengths = corners[:, 2:] - corners[:, :2]
    if transform != "half_pixel":
        lengths = lengths.clip(1)
    pool = _average_bins if mode == "avg" else _peak_bins
    y = np.empty((len(rois), x.shape[1], output_height, output_width), images.dtype)
    for out, index, (left, top, _, _), (width, height) in zip(y, batch_indices, corners, lengths):
        rows = _bin_samples(top, height, output_height, sampling_ratio, x.shape[2])
        columns = _bin_samples(left, width, output_width, sampling_ratio, x.shape[3])
        out[...] = pool(images[index], rows, columns)
    return narrow(y, x)


@op("RoiAlign", since=10, shape=same_rank)
def roi_align_unshifted(
    x: Tensor,
    rois: Tensor,
    batch_indices: Tensor,
    /,
    *,
    mode: str = "avg",
    output_height: int = 1,
    output_width: int = 1,
    sampling_ratio: int = 0,
    spatial_scale: float = 1.0,
) -> Tensor:
    """Before opset 16, coordinates were never shifted by half a pixel."""
    return roi_align(
        x,
        rois,
        batch_indices,
        coordinate_transformation_mode="output_half_pixel",
        mode=mode,
        output_height=output_height,
        output_width=output_width,
        sampling_ratio=sampling_ratio,
        spatial_scale=spatial_scale,
    )


def _max_over_bins(image: Tensor, first: int, last: int, bins: int) -> Tensor:
    """Pool cells `first` to `last` of axis 1, and move that axis to the end. A bin off the image is 0."""
    edges = np.arange(bins + 1, dtype=np.float32) * (np.float32(max(last - first + 1, 1)) / np.float32(bins))
    starts, ends = ((edge + first).clip(0).astype(np.intp) for edge in (edges[:-1] // 1, np.ceil(edges[1:])))
    pooled = np.zeros((len(image), image.shape[2], bins), image.dtype)
    for index, (start, end) in enumerate(zip(starts, ends)):
        if start < min(end, image.shape[1]):
            pooled[..., index] = image[:, start:end].max(1)
    return pooled


@op("MaxRoiPool", since=1, shape=same_rank)
def max_roi_pool(
    x: Tensor, rois: Tensor, /, *, pooled_shape: tuple[int, int], spatial_scale: float = 1.0
) -> Tensor:
    images, indices, corners = widen(x), widen(rois[:, 0]).astype(np.intp), widen(rois[:, 1:]) * spatial_scale
    _check_regions(x, corners, indices)
    corners = (corners + np.copysign(0.5, corners)).astype(np.intp)  # halves round away from zero
    y = np.empty((len(rois), x.shape[1], *pooled_shape), images.dtype)
    for out, index, (left, top, right, bottom) in zip(y, indices, corners.tolist()):
        rows = _max_over_bins(images[index], top, bottom, pooled_shape[0])
        out[...] = _max_over_bins(rows, left, right, pooled_shape[1])
    return narrow(y, x)


@shape_rule("shape/selected_boxes")
def infer_selected_boxes(node: Node) -> None:
    typed(node, "int64").shape = (None, 3)


@op("NonMaxSuppression", since=10, shape=infer_selected_boxes)
def non_max_suppression(
    boxes: Tensor,
    scores: Tensor,
    max_output_boxes_per_class: Tensor | None = None,
    iou_threshold: Tensor | None = None,
    score_threshold: Tensor | None = None,
    /,
    *,
    center_point_box: int = 0,
) -> Tensor:
    if scores.ndim != 3 or boxes.shape != (len(scores), scores.shape[2], 4):
        raise ValueError(f"boxes {boxes.shape} do not fit scores {scores.shape}")
    limit = 0 if max_output_boxes_per_class is None else max_output_boxes_per_class.item()
    overlap = 0 if iou_threshold is None else iou_threshold.item()
    if not 0 <= overlap <= 1:
        raise ValueError(f"iou_threshold must be between 0 and 1, not {overlap}")
    first, second = boxes[..., :2], boxes[..., 2:]
    if center_point_box:
        low, high = first - second / 2, first + second / 2
    else:
        low, high = np.minimum(first, second), np.maximum(first, second)
    extents = np.concatenate([low, high, (high - low).prod(2, keepdims=True)], 2).swapaxes(1, 2)
    eligible = np.ones(scores.shape, bool) if score_threshold is None else scores > score_threshold.item()
    selected = []
    for image, label in product(*map(range, scores.shape[:2])):
        (ranked,) = eligible[image, label].nonzero()
        ranked = ranked[np.argsort(-scores[image, label, ranked], kind="stable")]
        selected += [
            (image, label, ranked[at]) for at in _survivors(extents[image][:, ranked], overlap, limit)
        ]
    return np.array(selected, np.int64).reshape(-1, 3)


def _survivors(extents: Tensor, overlap: float, limit: int) -> list[int]:
    """Greedy suppression. A column of `extents` is two corners and an area, and the best comes first."""
    kept: list[int] = []
    left = np.arange(extents.shape[1])
    while left.size and len(kept) < limit:
        kept.append(left[0])
        best = extents[:, :1]
        sides = np.maximum(np.minimum(extents[2:4], best[2:4]) - np.maximum(extents[:2], best[:2]), 0)
        shared = sides[0] * sides[1]
        dropped = shared / (extents[4] + best[4] - shared) > overlap
        dropped[0] = True
        left, extents = left[~dropped], extents.compress(~dropped, 1)
    return kept
