"""Kernels, lowerings and passes that run only where a dispatch table chooses them."""
