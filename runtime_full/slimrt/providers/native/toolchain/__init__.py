"""Compiles the C kernels, for the full runtime and for the builder. No wheel holds this."""
