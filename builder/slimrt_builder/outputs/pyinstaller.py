"""What has PyInstaller take a package's library and models along, which no import statement names."""

from ..link.package import Files

_MODULE = "_pyinstaller"
_HOOK_DIRS = """\
import os
def hook_dirs():
 return [os.path.dirname(__file__)]
"""
_HOOK = """\
import os
datas = [(os.path.join(os.path.dirname(__file__), name), {package!r} + "/" + name) for name in {folders!r}]
"""
# A hook's file is named after its package, whose name a vendored runtime learns only when it is imported.
VENDORED_HOOK = {
    f"{_MODULE}.py": '''\
"""Has PyInstaller take this runtime's models along, and the library for the platform that it freezes for."""

import os
from glob import escape, glob

from . import _runtime


def hook_dirs() -> list[str]:
    folder = os.path.join(os.path.expanduser("~"), ".cache", "slimrt", "hooks", __package__)
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, f"hook-{__package__}.py"), "w", encoding="utf-8") as file:
        file.write(f"from {__name__} import data_files\\ndatas = data_files()\\n")
    return [folder]


def data_files() -> list[tuple[str, str]]:
    here, platform = escape(os.path.dirname(__file__)), getattr(_runtime, "platform_name", str)()
    return [
        (path, os.path.join(*__package__.split("."), folder))
        for folder, name in (("models", "*.slim"), ("kernels", f"{platform}.slimlib"))
        for path in glob(os.path.join(here, folder, name))
    ]
'''
}


def hook_files(package: str, files: Files) -> Files:
    """By path within the package. One that is all Python needs none."""
    folders = sorted({path.partition("/")[0] for path in files if not path.endswith(".py")})
    if not folders:
        return {}
    hook = _HOOK.format(package=package, folders=folders)
    return {f"{_MODULE}.py": _HOOK_DIRS.encode(), f"hook-{package}.py": hook.encode()}


def entry_point(package: str) -> str:
    """The value of `hook-dirs`, in the group `pyinstaller40`."""
    return f"{package}.{_MODULE}:hook_dirs"
