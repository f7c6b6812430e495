"""Variants that win only on some shapes or machines. None runs unless a dispatch table chooses it."""
