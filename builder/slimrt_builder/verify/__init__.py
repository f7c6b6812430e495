"""Replays workloads on what was built, and compares the outputs."""
