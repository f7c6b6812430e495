"""Compiles C kernels: all of them for the full runtime at its first use, and a selection for the builder.

Both go through here, with the same flags, which is why a wheel gives the full runtime's bits.
"""

from __future__ import annotations

import os
import sys

from .cache import CompileError, cached, digest, read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

_SOURCES = os.path.join(os.path.dirname(__file__), "c")
_FLAGS = (
    "-O2", "-g0", "-std=gnu11", "-fvisibility=hidden", "-ffp-contract=fast", "-fno-math-errno",
    "-fno-strict-aliasing", "-fno-stack-protector", "-U_FORTIFY_SOURCE", "-Wno-psabi",
)  # fmt: skip
# Never -march=native: c/cpu.c asks the CPU that runs the code for exactly these.
_AVX2 = ("-mavx2", "-mfma", "-mf16c")
EXTENSIONS = {
    "baseline": (),
    "avx2": _AVX2,
    "avx512": (*_AVX2, "-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl"),
}
# On Linux nothing is linked, so no version of libc is asked for; Python has loaded the little that is used.
_LINKING = {
    "win32": ("kernels.dll", "-s"),
    "darwin": ("kernels.dylib", "-Wl,-S,-x"),
    "linux": ("kernels.so", "-s", "-nostdlib"),
}
# A system's compiler may assume as much as that system does, which is too much for a wheel.
_PORTABLE = {"x86_64": ["-march=x86-64"], "aarch64": ["-mno-outline-atomics"]}


def library_path(instruction_set: str) -> str:
    return compiled_library(EXTENSIONS[instruction_set])


def compiled_library(flags: Sequence[str]) -> str:
    """The path of a library with every kernel, for this machine."""
    return host_compiler().library(flags)


def probe_path() -> str:
    return host_compiler().link(["cpu"], (), ())


def host_compiler() -> Compiler:
    if sys.maxsize < 2**32 or sys.byteorder != "little":
        raise OSError("the C kernels need a 64-bit little-endian machine")
    if given := os.environ.get("CC", "").strip():
        from shlex import split

        try:
            commands = [[word.strip('"') for word in split(given, posix=os.name == "posix")]]
        except ValueError as error:
            raise OSError(f"CC is not a command: {error}") from None
    else:
        commands = [["cc"], ["gcc"], ["clang"]]
    for program, *arguments in commands:
        if path := _find_program(program):
            if sys.platform != "win32" and "-target" not in arguments:
                arguments += _PORTABLE.get(os.uname().machine, [])
                arguments += ["-mmacosx-version-min=11.0"] * (sys.platform == "darwin")
            return Compiler([path, *arguments], sys.platform)
    raise FileNotFoundError(f"no C compiler was found ({', '.join(it[0] for it in commands)})")


def _find_program(name: str) -> str | None:
    """As shutil.which, which takes longer to import than a cached library takes to load."""
    folders = [""] if os.path.dirname(name) else filter(os.path.isabs, os.get_exec_path())
    paths = (os.path.join(folder, name + suffix) for folder in folders for suffix in ("", ".exe"))
    return next((os.path.abspath(it) for it in paths if os.path.isfile(it) and os.access(it, os.X_OK)), None)


def configuration_header(kernels: Collection[str]) -> str:
    """config.h, which switches on the kernels of a build."""
    return "".join(f"#define KERNEL_{name.upper()} 1\n" for name in sorted(kernels))


class Compiler:
    """A compiler that takes GCC's flags, and the `sys.platform` that it compiles for."""

    def __init__(self, command: Sequence[str], system: str) -> None:
        self._command = tuple(command)
        self._flags = (*_FLAGS, *["-fPIC"] * (system != "win32"))
        self._library, *self._link_flags = _LINKING.get(system, _LINKING["linux"])
        self._texts = {name: read(os.path.join(_SOURCES, name)) for name in sorted(os.listdir(_SOURCES))}
        self._headers = b"".join(text for name, text in self._texts.items() if name.endswith(".h"))
        # An upgrade changes these, and asking for a version would cost a process at every start.
        program = os.stat(command[0])
        self._recipe = (command, program.st_size, program.st_mtime, self._flags, digest(self._headers))

    def library(self, flags: Sequence[str], kernels: Collection[str] | None = None) -> str:
        """The path of a library with these kernels, or with all."""
        if kernels is None:
            kernels = [name[:-2] for name, text in self._texts.items() if b"\nKERNEL(" in text]
        return self.link(["cpu", "runner", *sorted(kernels)], kernels, flags)

    def link(self, sources: Sequence[str], kernels: Collection[str], flags: Sequence[str]) -> str:
        def make(folder: str) -> None:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(os.cpu_count()) as pool:
                objects = [*pool.map(lambda it: self._object(it, kernels, flags), sources)]
            self._run(["-shared", *self._link_flags, *objects, "-o", self._library], folder)

        texts = [digest(self._texts[f"{name}.c"]) for name in sources]
        return cached((self._recipe, self._link_flags, [*flags], texts), self._library, make)

    def _object(self, name: str, kernels: Collection[str], flags: Sequence[str]) -> str:
        text = self._texts[f"{name}.c"]
        # Only the switches that it can read are set, so that most objects serve every selection.
        visible = text + self._headers
        header = configuration_header([it for it in kernels if f"KERNEL_{it.upper()}".encode() in visible])

        def make(folder: str) -> None:
            # The compiler sees the very text that is in the recipe, and no path that could reach its output.
            for file_name, content in (self._texts | {"config.h": header.encode()}).items():
                with open(os.path.join(folder, file_name), "wb") as file:
                    file.write(content)
            self._run([*self._flags, *flags, "-c", f"{name}.c", "-o", f"{name}.o"], folder)

        return cached((self._recipe, [*flags], header, digest(text)), f"{name}.o", make)

    def _run(self, arguments: list[str], folder: str) -> None:
        import subprocess

        command = [*self._command, *arguments]
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode < 0:
            raise OSError(f"{command[0]} was killed by signal {-done.returncode}")
        if done.returncode or not os.path.exists(os.path.join(folder, arguments[-1])):
            raise CompileError(f"{command[0]} failed: {done.stderr.decode(errors='replace').strip()}")
