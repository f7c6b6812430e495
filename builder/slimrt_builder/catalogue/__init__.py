"""Every component of the full runtime, and the choice of those that a build holds."""
