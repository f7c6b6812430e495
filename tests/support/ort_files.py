"""Models in the .ort format, as onnxruntime writes them."""

import tempfile
from pathlib import Path

import onnx
import onnxruntime


def as_ort(model, level=2, **keywords):
    """The file's content for a ModelProto, its bytes or its path. Level 2 is ORT_ENABLE_EXTENDED."""
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else model
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel(level)
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(path := Path(folder, "model.ort"))
        onnxruntime.InferenceSession(source, options, **keywords)
        return path.read_bytes()
