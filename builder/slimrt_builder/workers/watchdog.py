"""Cleans up once its stdin closes, as it does however the builder ends: `python watchdog.py [FOLDER]`.

It ends the process group that it leads, or removes the folder.
"""

import os
import signal
import sys
import time

GRACE_SECONDS = 1


def end_group() -> None:
    """Politely at first, so that workers and compilers remove their own unfinished files."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.killpg(0, signal.SIGINT)
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


def remove_folder(folder: str) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
    time.sleep(2 * GRACE_SECONDS)  # a worker may write there until its own watchdog has ended it
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.buffer.read()
    if sys.argv[1:]:
        remove_folder(sys.argv[1])
    else:
        end_group()
