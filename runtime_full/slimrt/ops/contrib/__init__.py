"""The com.microsoft ops that onnxruntime's tools write."""
