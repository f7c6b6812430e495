"""Decoding image files, through Pillow."""

from __future__ import annotations

from io import BytesIO

import numpy as np

from ..arrays import Tensor
from ..markers import op, shape_rule
from .inference import typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node

# The specification's list. Pillow knows more formats, and hands some of them to outside programs.
_FORMATS = ("BMP", "JPEG", "JPEG2000", "PNG", "PPM", "TIFF", "WEBP")


@shape_rule("shape/image")
def infer_image(node: Node) -> None:
    channels = 1 if node.attributes.get("pixel_format") == "Grayscale" else 3
    typed(node, "uint8").shape = (None, None, channels)


@op("ImageDecoder", since=20, shape=infer_image, requires="pillow")
def image_decoder(encoded: Tensor, /, *, pixel_format: str = "RGB") -> Tensor:
    """Pixels as (height, width, channels). What cannot be decoded gives none, as the specification says."""
    from PIL import Image

    if pixel_format not in ("RGB", "BGR", "Grayscale"):
        raise ValueError(f"unknown pixel_format {pixel_format!r}")
    mode, channels = ("L", 1) if pixel_format == "Grayscale" else ("RGB", 3)
    try:
        with Image.open(BytesIO(encoded.tobytes()), formats=_FORMATS) as image:
            pixels = np.atleast_3d(np.asarray(image.convert(mode)))
    except (OSError, SyntaxError, ValueError):
        return np.empty((0, 0, channels), np.uint8)
    return pixels[:, :, ::-1] if pixel_format == "BGR" else pixels
