"""Import paths that programs written for onnxruntime use."""
