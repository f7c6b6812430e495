"""The ai.onnx.ml ops."""
