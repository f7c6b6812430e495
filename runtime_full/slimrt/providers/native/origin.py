"""Where machine code comes from. In a wheel, the builder makes this import from `bundled` or `vendored`."""

from .toolchain.host import library_path as library_path
