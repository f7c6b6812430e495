"""How many threads can run at once."""

import os


def usable_cores() -> int:
    """Those that the process may use, which in a container can be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
