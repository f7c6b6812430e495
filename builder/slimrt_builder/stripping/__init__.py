"""Cuts the runtime's source down to what a registry and the public API can reach."""

from .reachability import strip

__all__ = ["strip"]
