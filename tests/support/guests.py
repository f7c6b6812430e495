"""Pythons of other platforms that run on x86-64 Debian: under Wine, qemu and Node.js.

`guest("pyodide").run("script.py", cwd=folder, path=[site])` is all that a test needs. A guest sees this
machine's files at their own paths. Each is fetched at its first use, into SLIMRT_GUESTS.
"""

import fcntl
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from slimrt_builder.link.package import package_files
from slimrt_builder.lock import KEEP_ALL, Lock
from slimrt_builder.outputs.wheel import build_wheel
from tests.support.environments import require

CACHE = Path(os.environ.get("SLIMRT_GUESTS") or Path.home() / ".cache/slimrt-guests")
NODE_PACKAGES = ("pyodide@314", "onnxruntime-web@1.31")


@dataclass(frozen=True)
class Guest:
    """`command` starts its Python, which has no packages. `platforms` are the tags of its wheels."""

    command: tuple
    version: str = ""
    platforms: tuple = ()
    environment: dict = field(default_factory=dict)
    path_separator: str = ":"

    def run(self, *arguments, cwd=None, path=(), env=None, check=True):
        """Run Python with these arguments, and `path` on its sys.path. The output comes back as text."""
        own = {
            name: value for name, value in os.environ.items() if not name.startswith(("SLIMRT_", "PYTHON"))
        }
        own["PYTHONPATH"] = self.path_separator.join(map(str, path))
        done = subprocess.run(
            [*self.command, *arguments],
            cwd=cwd,
            env=own | self.environment | (env or {}),
            input="",  # Wine's Python needs pipes for all three streams
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        assert not (check and done.returncode), f"status {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def download(self, folder, *arguments):
        """The wheels that pip chooses for the guest."""
        options = [f"--python-version={self.version}", *(f"--platform={tag}" for tag in self.platforms)]
        pip = sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:"
        _call(*pip, *options, "--dest", folder, *arguments)
        return sorted(Path(folder).iterdir())

    def install(self, site, *arguments):
        """Unpack those wheels into the folder `site`, and return it."""
        with TemporaryDirectory() as folder:
            for wheel in self.download(folder, *arguments):
                shutil.unpack_archive(wheel, site, "zip")
        return site


def wheel_of_everything(target, folder):
    """A wheel with no numpy, and all that such a wheel can hold. It is not verified."""
    lock = Lock(frozenset(), target=target, keep=frozenset([KEEP_ALL]), no_numpy=True)
    return build_wheel(lock, package_files(lock), folder)


@cache
def guest(target):
    """For "windows-x86_64", "linux-arm64", "linux-armv7" or "pyodide"."""
    match target:
        case "windows-x86_64":
            return _windows()
        case "linux-arm64":
            return _debian("arm64", "aarch64", "qemu-aarch64", "cortex-a72")
        case "linux-armv7":
            return _debian("armhf", "armv7l", "qemu-arm", "cortex-a7")
        case "pyodide":
            command = "node", Path(__file__).with_name("pyodide.mjs"), node_packages()
            return Guest(command, "3.14", ("pyemscripten_2026_0_wasm32",))
    raise ValueError(f"{target} cannot be run here")


def node_packages():
    """The folder whose node_modules has NODE_PACKAGES."""
    npm = require(shutil.which("npm"), "Node.js and npm")
    install = npm, "install", "--silent", "--ignore-scripts", *NODE_PACKAGES
    return _fetched("-".join(NODE_PACKAGES), lambda folder: _call(*install, "--prefix", folder))


def debian_root(architecture, *packages):
    """The root of a file system with these packages and all that they need."""

    def fetch(folder):
        for part in "apt/lists/partial", "apt/archives/partial":
            (folder / part).mkdir(parents=True)
        (folder / "apt/status").touch()
        # With a state of its own, apt leaves the system's alone.
        settings = {"APT::Architecture": architecture, "APT::Architectures": architecture}
        settings |= {"Dir::State": folder / "apt", "Dir::State::status": folder / "apt/status"}
        settings |= {"Dir::Cache": folder / "apt"}
        apt = (
            require(shutil.which("apt-get"), "apt"),
            "-qq",
            *(f"-o{key}={it}" for key, it in settings.items()),
        )
        _call(*apt, "update")
        _call(*apt, "install", "--download-only", "--no-install-recommends", *packages)
        for package in folder.glob("apt/archives/*.deb"):
            _call("dpkg-deb", "-x", package, folder)
        shutil.rmtree(folder / "apt")
        if not (folder / "lib").exists():
            (folder / "lib").symlink_to("usr/lib")

    return _fetched("-".join([architecture, *packages]), fetch)


def _debian(architecture, machine, emulator, cpu):
    qemu = require(shutil.which(emulator), "qemu-user")
    root = debian_root(architecture, "python3", "libstdc++6")
    python = (root / "usr/bin/python3").resolve()
    glibcs = [f"manylinux_2_{minor}_{machine}" for minor in range(31, 16, -1)]
    return Guest((qemu, "-cpu", cpu, "-L", root, python), python.name.removeprefix("python"), tuple(glibcs))


def _windows():
    wine = require(shutil.which("wine"), "Wine")

    def environment(folder):
        # Wine's own ucrtbase lacks functions that numpy calls. The others would ask for .NET and Gecko.
        overrides = "ucrtbase=n,b;mscoree,mshtml="
        return {"WINEPREFIX": str(folder / "wine"), "WINEDLLOVERRIDES": overrides, "WINEDEBUG": "-all"}

    def fetch(folder):
        create = require(shutil.which("micromamba"), "micromamba"), "create", "-q", "-y", "-c", "conda-forge"
        _call(*create, "--platform", "win-64", "-p", folder / "python", "python=3.11")
        _call(wine, "wineboot", "--init", env=os.environ | environment(folder))

    folder = _fetched("windows", fetch)
    return Guest((wine, folder / "python/python.exe"), "3.11", ("win_amd64",), environment(folder), ";")


def _fetched(name, fetch):
    """A folder that `fetch` fills once, however many tests want it at the same time."""
    folder = CACHE / name
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fetch(folder)
            (folder / "complete").touch()
    return folder


def _call(*command, **options):
    done = subprocess.run(command, input="", capture_output=True, text=True, errors="replace", **options)
    assert done.returncode == 0, done.stdout + done.stderr
