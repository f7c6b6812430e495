"""Model files. Nothing here imports numpy."""
