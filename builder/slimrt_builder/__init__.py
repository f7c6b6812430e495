"""Builds a stripped runtime from traces: merge, select, generate, strip, package, verify, report."""
