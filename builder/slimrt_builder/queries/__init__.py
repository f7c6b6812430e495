"""The work behind `check`, `why`, `diff` and `bench`."""
