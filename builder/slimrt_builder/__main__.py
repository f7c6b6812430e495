"""`python -m slimrt_builder`."""

import sys

from .cli import main

sys.exit(main())
