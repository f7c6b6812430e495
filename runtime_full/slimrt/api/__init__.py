"""The rarely used parts of onnxruntime's API. Their names are in every build; their work is in components."""
