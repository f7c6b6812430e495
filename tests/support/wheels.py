"""Builds wheels through the command line, and runs programs that see only a wheel and its dependencies."""

import contextlib
import email
import io
import pickle
import subprocess
import sys
import tempfile
import textwrap
import zipfile
from pathlib import Path
from typing import NamedTuple

from slimrt_builder import cli
from slimrt_builder.verify.wheel import isolated_site


class Result(NamedTuple):
    status: int
    out: str
    err: str


def slimrt(*arguments):
    """Run the command in this process, which has pandas imported and the runtime's source parsed already."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = cli.main([str(argument) for argument in arguments])
    return Result(status, out.getvalue(), err.getvalue())


def build(folder, *arguments):
    result = slimrt("build", "-o", folder, *arguments)
    assert result.status == 0, result.err
    (wheel,) = folder.glob("*.whl")
    return wheel


def metadata(wheel):
    with zipfile.ZipFile(wheel) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        return email.message_from_bytes(archive.read(name))


def shipped_source(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return "\n".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".py"))


def run_beside(wheel, program, given=None):
    """Run `program` with `given` as a global, and return what it left in `result`."""
    with tempfile.TemporaryDirectory() as scratch:
        site = isolated_site(wheel, metadata(wheel).get_all("Requires-Dist", []), Path(scratch))
        script = (
            f"import pickle, sys\nsys.path.insert(0, {str(site)!r})\ngiven = pickle.load(sys.stdin.buffer)\n"
            f"{textwrap.dedent(program)}\npickle.dump(result, sys.stdout.buffer)"
        )
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", script], input=pickle.dumps(given), capture_output=True
        )
    assert done.returncode == 0, done.stderr.decode()
    return pickle.loads(done.stdout)


def run_on_wheel(wheel, model, feeds, package="slimrt"):
    """The outputs for each feed."""
    program = f"""
        import {package}
        session = {package}.InferenceSession(given[0])
        result = [session.run(None, feed) for feed in given[1]]
    """
    return run_beside(wheel, program, (str(model), feeds))


def refusal(wheel, model):
    """The message and the ids with which the wheel refuses a model."""
    program = """
        import slimrt
        from slimrt.capi.onnxruntime_pybind11_state import NotImplemented
        try:
            slimrt.InferenceSession(given)
        except NotImplemented as error:
            result = str(error), error.components
    """
    return run_beside(wheel, program, str(model))
