"""A compiler for Wine's Python. zig.exe cannot run there, as Wine lacks the file locks of zig's cache.

As a script, this posts its arguments in a folder, where `serving` has this machine's zig carry them out.
"""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

POLL_SECONDS = 0.02


@contextmanager
def serving(folder, python):
    """The value for CC. `python` is the guest's."""
    from slimrt_builder.targets import zig_command

    (folder / "zig.cmd").write_text(f'@"Z:{python}" -I -S "Z:{__file__}" "Z:{folder}" %*\n')
    stop = threading.Event()
    server = threading.Thread(target=serve, args=(zig_command("windows-x86_64"), folder, stop))
    server.start()
    try:
        yield f'"Z:{folder}/zig.cmd"'
    finally:
        stop.set()
        server.join()


def serve(zig, folder, stop):
    while not stop.wait(POLL_SECONDS):
        for request in folder.glob("*.request"):
            words = json.loads(request.read_bytes())
            cwd, *arguments = (word.removeprefix("Z:").replace("\\", "/") for word in words)
            done = subprocess.run([*zig, *arguments], cwd=cwd, capture_output=True, text=True)
            request.unlink()
            post(request.with_suffix(".answer"), [done.returncode, done.stderr])


def post(path, content):
    path.with_suffix(".draft").write_text(json.dumps(content))
    path.with_suffix(".draft").replace(path)


def ask(folder, *arguments):
    answer = Path(folder, f"{os.urandom(8).hex()}.answer")
    post(answer.with_suffix(".request"), [os.getcwd(), *arguments])
    while not answer.exists():
        time.sleep(POLL_SECONDS)
    status, errors = json.loads(answer.read_bytes())
    sys.stderr.write(errors)
    return status


if __name__ == "__main__":
    sys.exit(ask(*sys.argv[1:]))
