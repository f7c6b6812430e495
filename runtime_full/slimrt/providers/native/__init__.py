"""NativeExecutionProvider: Python plans, without numpy, and C computes. docs/native.md has the design."""
