"""Set up an environment in .venv and run something in it. Needs only Python 3.11 or later.

python scripts/run.py demo              any `slimrt` command, with its arguments
python scripts/run.py test [ARGUMENTS]  the tests; arguments go to pytest
python scripts/run.py lint              ruff and mypy
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments: str, cwd: Path | None = ROOT) -> None:
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    # Builds start many interpreters, and without bytecode each would compile the runtime again.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    if status := subprocess.call([PYTHON, *arguments], cwd=cwd, env=environment):
        sys.exit(status)


def install(extra: str = "") -> None:
    """Install the project, unless that was done since pyproject.toml last changed."""
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    stamp = ENVIRONMENT / f"installed-{extra or 'project'}"
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Installing into {ENVIRONMENT} ...", file=sys.stderr, flush=True)
        python("-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else ".")
        if "test" in extra:
            install_without_telemetry()
        stamp.write_text(digest)


def install_without_telemetry() -> None:
    """openvino requires openvino-telemetry, and reports each import through it where it is there."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    python("-m", "pip", "install", "--quiet", "--no-deps", *project["dependency-groups"]["test-no-deps"])
    python("-m", "pip", "uninstall", "--quiet", "--quiet", "--yes", "openvino-telemetry")


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("slimrt's builder needs Python 3.11 or later")
    if not arguments:
        sys.exit(__doc__)
    if arguments[0] == "test":
        install("test")
        python(
            "-m",
            "pytest",
            "-n",
            "auto",
            "--maxprocesses",
            "4",
            "--dist",
            "worksteal",
            "-m",
            "not slow",
            *arguments[1:],
        )
    elif arguments[0] == "lint":
        install("test,lint")
        python("-m", "ruff", "check")
        python("-m", "ruff", "format", "--check")
        python("-m", "mypy")
    else:
        install()
        python("-P", "-m", "slimrt_builder.cli", *arguments, cwd=None)


if __name__ == "__main__":
    main(sys.argv[1:])
