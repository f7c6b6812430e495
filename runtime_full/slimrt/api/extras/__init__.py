"""The part of onnxruntime's API that few programs use. `components.extra` looks it up by name."""
