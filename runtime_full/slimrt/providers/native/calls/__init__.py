"""Writes the calls of each C kernel to a plan."""
