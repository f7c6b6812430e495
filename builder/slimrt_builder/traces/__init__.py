"""Making, reading and merging traces."""
