"""The one error that the command line shows without a traceback."""


class BuildError(Exception):
    """Says what went wrong, with which file, and where it can, what to do."""
