"""Models that share one graph, and differ only in the factor that their external data holds."""

import numpy as np
import onnx

import slimrt
from tests.support.models import parse


def save_scaling(path, scale, location="weights.bin"):
    path.parent.mkdir(parents=True, exist_ok=True)
    (path.parent / location).unlink(missing_ok=True)  # onnx would append to it
    model = parse("g (float[1] x) => (float[1] y) { y = Mul(x, w) }", weights={"w": np.float32([scale])})
    onnx.save(model, path, save_as_external_data=True, location=location, size_threshold=0)
    return path


def scale_of(path):
    return slimrt.InferenceSession(path).run(None, {"x": np.float32([1])})[0].item()
