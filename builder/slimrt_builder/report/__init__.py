"""Sizes and pages, and the answers of `why`, `diff`, `bench` and `tune`."""
