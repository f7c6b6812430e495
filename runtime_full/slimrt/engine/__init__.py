"""Checks, rewrites and runs graphs. It names no op but those of control flow."""
