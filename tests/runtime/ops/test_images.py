"""ImageDecoder's edges; onnx's node tests cover each format."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from tests.support.models import single_op
from tests.support.oracle import run_slimrt

PIXELS = np.random.default_rng(0).integers(256, size=(5, 7, 4), dtype=np.uint8)


def encoded(pixels, image_format="PNG"):
    file = BytesIO()
    Image.fromarray(pixels).save(file, image_format)
    return file.getvalue()


def decode(data, **attributes):
    return run_slimrt(*single_op("ImageDecoder", [np.frombuffer(data, np.uint8)], opset=20, **attributes))[0]


def test_channels_follow_pixel_format_and_not_the_file():
    np.testing.assert_array_equal(decode(encoded(PIXELS), pixel_format="BGR"), PIXELS[:, :, 2::-1])
    np.testing.assert_array_equal(decode(encoded(PIXELS[:, :, 0])), PIXELS[:, :, [0, 0, 0]])


@pytest.mark.parametrize("data", [b"", b"junk", encoded(PIXELS)[:60], encoded(PIXELS, "GIF")], ids=len)
def test_what_cannot_be_decoded_is_empty(data):
    assert decode(data).shape == (0, 0, 3)
