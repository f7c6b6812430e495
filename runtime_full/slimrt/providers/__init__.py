"""Execution providers: what runs a model's nodes."""
