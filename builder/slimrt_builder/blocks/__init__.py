"""`--granularity block`: which lines ran, and the cutting of the branches that did not."""
