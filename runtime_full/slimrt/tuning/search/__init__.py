"""Measures the candidates and writes down the winners. docs/tuning.md has the method."""
