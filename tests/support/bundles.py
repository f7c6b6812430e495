"""Stand-ins for numpy's wheels, and programs that see only a bundle."""

import platform
import subprocess
import sys
import textwrap
import zipfile

# The installed numpy may need a newer glibc than a bundle's default, which is Lambda's. Then pip would run.
LIKE_HERE = f"manylinux_2_28_{platform.machine()}" if platform.libc_ver()[0] == "glibc" else ""


def write_wheel(folder, name, version, tag, files=None):
    info = f"{name}-{version}.dist-info"
    members = {
        f"{name}/__init__.py": f"TAG = {tag!r}\n",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n",
        f"{info}/RECORD": "",
    }
    path = folder / f"{name}-{version}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in (members | (files or {})).items():
            archive.writestr(member, content)
    return path


def run_in(bundle, program, cwd=None):
    """What the program prints."""
    script = f"import sys\nsys.path.insert(0, {str(bundle)!r})\n{textwrap.dedent(program)}"
    command = [sys.executable, "-I", "-S", "-B", "-c", script]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }
