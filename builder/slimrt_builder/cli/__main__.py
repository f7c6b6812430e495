"""`python -m slimrt_builder.cli`."""

import sys

from . import main

sys.exit(main())
