"""Measures slimrt beside other runtimes, and writes the results into the docs: `python -m scripts.peers`."""
