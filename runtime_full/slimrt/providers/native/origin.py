"""Where machine code comes from. In a wheel, the builder makes this import from `bundled` instead."""

from .compiling import library_path as library_path
from .compiling import probe_path as probe_path
