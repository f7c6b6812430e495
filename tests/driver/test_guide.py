"""Follows docs/writing-a-driver.md as a vendor would."""

import re
import shlex
import subprocess
import sys

from tests.support.drivers import vacant_service
from tests.support.environments import uv
from tests.support.workloads import ROOT

GUIDE = (ROOT / "docs/writing-a-driver.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", GUIDE, re.DOTALL | re.MULTILINE)


def python(*arguments, cwd):
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def patched(source, diff):
    old, new = ("".join(re.findall(rf"^[{sign}](.*\n)", diff, re.MULTILINE)) for sign in "-+")
    assert old in source
    return source.replace(old, new)


def test_the_guide_leads_to_a_driver_that_works():
    copy, install, serve = (shlex.split(line) for block in blocks("sh") for line in block.splitlines())
    *excerpts, check = blocks("python")
    with vacant_service() as service:
        folder = service.folder
        python(*copy[1:], cwd=folder)
        source = (folder / "acme_driver.py").read_text()
        assert all(excerpt in source for excerpt in excerpts)
        for diff in blocks("diff"):
            source = patched(source, diff)
        (folder / "acme_driver.py").write_text(source)
        (folder / "pyproject.toml").write_text(*blocks("toml"))

        # Into a folder of its own, beside the slimrt that is being tested.
        assert install == ["pip", "install", "."]
        site = folder / "site"
        uv(
            *install[:2],
            folder,
            "--no-deps",
            "--no-build-isolation",
            "--python",
            sys.executable,
            "--target",
            site,
        )
        service.environment["PYTHONPATH"] = str(site)
        service.socket = folder / serve[serve.index("--socket") + 1]
        service.start(
            serve[serve.index("--backend") + 1],
            command=[sys.executable, "-m", "slimrt_builder.cli", "driver"],
        )

        assert [python("-c", check, cwd=folder)] == blocks("text")
        device = service.describe()
        assert (device["identity"]["name"], device["runs"]) == ("Acme A1", 1)
