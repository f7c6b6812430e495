"""onnxruntime's API. Every build has all of its names; the rarely used parts work through components."""
