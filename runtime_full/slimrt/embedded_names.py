"""A build with embedded models replaces this module."""

EMBEDDED: tuple[str, ...] = ()
