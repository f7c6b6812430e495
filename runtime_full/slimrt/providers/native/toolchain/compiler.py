"""Compiles C kernels: all of them for the full runtime at its first use, and a selection for the builder.

Both go through here, with the same flags, which is why a wheel gives the full runtime's bits.
"""

from __future__ import annotations

import os

from .cache import CompileError, cached, digest, read
from .cpu import WIDTHS, cpu_header, flags_of, instruction_sets, nearest
from .header import abi_header

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping, Sequence
    from typing import TypeAlias

    # What makes one object: a C file's name, an instruction set, generated headers and more flags.
    Job: TypeAlias = tuple[str, str, Mapping[str, str], Sequence[str]]

_SOURCES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "c")
_FLAGS = (
    "-O2", "-g0", "-std=gnu11", "-fvisibility=hidden", "-ffp-contract=fast", "-fno-math-errno",
    "-fno-strict-aliasing", "-fno-stack-protector", "-U_FORTIFY_SOURCE", "-fno-ident", "-Wno-psabi",
    "-ffreestanding", "-falign-functions=1",
)  # fmt: skip
# Nothing is thrown through a kernel. Only Windows requires these tables all the same.
_NO_UNWINDING = ("-fno-asynchronous-unwind-tables", "-fno-unwind-tables")
# No libc is asked for, though macOS loads nothing that does not name libSystem.
_LINKING = {
    "win32": ("kernels.dll", "-s", "-nostdlib", "-lkernel32"),
    "darwin": ("kernels.dylib", "-Wl,-S,-x", "-nostdlib", "-lSystem"),
    "linux": ("kernels.so", "-s", "-nostdlib", "-Wl,--gc-sections"),
    "emscripten": ("kernels.so", "--strip-all", "--experimental-pic", "-Bsymbolic"),
}
# By system or machine: the C files that stand in for its libraries, besides freestanding.c.
_SUPPORT = {"win32": "windows", "arm": "armv7"}
_MACHINE_FLAGS = {
    "arm": ("-mthumb", "-ffunction-sections"),
    # zig's default has more than Node.js 20 does.
    "wasm32": ("-mcpu=mvp+simd128+bulk_memory+mutable_globals+nontrapping_fptoint+sign_ext",),
}
# GNU's linker would pad each segment to a page, though there is no relocation to protect.
_COMPACT = ("-Wl,-z,noseparate-code,-z,norelro,--build-id=none,--hash-style=gnu",)
# A library for another machine is not loaded here, so only the linker can tell that it lacks a function.
_COMPLETE = ("-Wl,-z,defs",)


def parts_of(source: bytes) -> list[str]:
    """The parts of a kernel that a build can leave out, each of which it guards with `PART(NAME)`."""
    return sorted({rest.partition(b")")[0].decode().lower() for rest in source.split(b"(PART(")[1:]})


def _switches_in(source: bytes) -> set[str]:
    """The kernels that it asks for with `#if KERNEL_NAME`."""
    return {rest.split(None, 1)[0].decode().lower() for rest in source.split(b" KERNEL_")[1:]}


def configuration_header(kernels: Collection[str], kernel: str = "", parts: Collection[str] = ()) -> str:
    """config.h, which switches on the kernels of a build, and those of one kernel's parts that it has."""
    lines = [f"KERNEL_{name.upper()} 1" for name in sorted(kernels) if "/" not in name]
    lines += [f"PART_{part.upper()} {int(f'{kernel}/{part}' in kernels)}" for part in parts]
    return "".join(f"#define {line}\n" for line in lines)


def variants_of(source: bytes) -> tuple[str, ...]:
    """The instruction sets that a C file is compiled for, by the marks that kernel.h describes."""
    if b"\nCOMPILE_ONCE" in source:
        return ("baseline",)
    more = source.partition(b"\nCOMPILE_ALSO_FOR(")[2].partition(b")")[0]
    return (*WIDTHS, *more.decode().replace(",", " ").split())


class Compiler:
    """A compiler that takes GCC's flags, with the `sys.platform` and the machine that it compiles for."""

    def __init__(self, command: Sequence[str], system: str, machine: str) -> None:
        self._command, self._machine = tuple(command), machine
        self._is_zig = os.path.basename(command[0]).startswith("zig")
        self._flags: tuple[str, ...] = _FLAGS if system == "win32" else (*_FLAGS, "-fPIC", *_NO_UNWINDING)
        self._flags += _MACHINE_FLAGS.get(machine, ())
        # `zig cc` does not link Emscripten's side modules.
        self._linker = (command[0], "wasm-ld") if system == "emscripten" else self._command
        self._library, *self._link_flags = _LINKING.get(system, _LINKING["linux"])
        if system == "linux":
            self._link_flags += _COMPLETE if self._is_zig else _COMPACT
        self._support = ["freestanding", *(_SUPPORT[key] for key in (system, machine) if key in _SUPPORT)]
        self._texts = {name: read(os.path.join(_SOURCES, name)) for name in sorted(os.listdir(_SOURCES))}
        self._texts["abi.h"] = abi_header().encode()
        self._headers = b"".join(text for name, text in self._texts.items() if name.endswith(".h"))
        # An upgrade changes these, and asking for a version would cost a process at every start.
        program = os.stat(command[0])
        self._recipe = (command, program.st_size, program.st_mtime, self._flags, digest(self._headers))

    def probe(self) -> str:
        """The path of a library that only says which instruction sets a CPU has."""
        return self._link(self._jobs(["cpu"], (), ["baseline"], instruction_sets(self._machine), ()))

    def library(
        self, kernels: Collection[str] | None, sets: Collection[str], flags: Sequence[str] = ()
    ) -> str:
        """The path of a library with these kernels and parts, or all, for CPUs with any of these sets."""
        return self._link(self._library_jobs(kernels, sets, flags))

    def objects(self, kernels: Collection[str], sets: Collection[str]) -> dict[str, list[str]]:
        """The paths of that library's object files, by the names of their C files."""
        paths: dict[str, list[str]] = {}
        for job in self._library_jobs(kernels, sets, ()):
            paths.setdefault(job[0], []).append(self._object(*job))
        return paths

    def _library_jobs(
        self, kernels: Collection[str] | None, sets: Collection[str], flags: Sequence[str]
    ) -> list[Job]:
        if kernels is None:
            whole = [name[:-2] for name, text in self._texts.items() if b"\nKERNEL(" in text]
            kernels = whole + [
                f"{name}/{part}" for name in whole for part in parts_of(self._texts[f"{name}.c"])
            ]
        sources = ["cpu", "runner", "loops", "width", *sorted(name for name in kernels if "/" not in name)]
        offered = {name for source in sources for name in variants_of(self._texts[f"{source}.c"])}
        built = {self._best_known(name, offered) for name in sets}
        return self._jobs(sources, kernels, built, built, flags)

    def _best_known(self, name: str, offered: set[str]) -> str:
        """The nearest set that is offered. An old compiler lacks the newer dot products, and goes without."""
        if (name := nearest(name, offered)) not in WIDTHS:
            try:
                self._object("width", name, {"config.h": ""}, ())
            except CompileError:
                return self._best_known(name, offered - {name})
        return name

    def _jobs(
        self,
        sources: Sequence[str],
        kernels: Collection[str],
        sets: Collection[str],
        probed: Collection[str],
        flags: Sequence[str],
    ) -> list[Job]:
        jobs: list[Job] = []
        in_headers = _switches_in(self._headers)
        for source in *sources, *self._support:
            text = self._texts[f"{source}.c"]
            # Only the switches that it can read are set, so that most objects serve every selection.
            visible = _switches_in(text) | in_headers
            switches = [kernel for kernel in kernels if "/" in kernel or kernel in visible]
            headers = {"config.h": configuration_header(switches, source, parts_of(text))}
            if source == "cpu":
                headers["cpu.h"] = cpu_header(self._machine, probed)
            variants = sorted({nearest(name, variants_of(text)) for name in sets})
            jobs += [(source, variant, headers, flags) for variant in variants]
        return jobs

    def _link(self, jobs: Sequence[Job]) -> str:
        def make(folder: str) -> None:
            from concurrent.futures import ThreadPoolExecutor

            self._object(*jobs[0])  # alone, so that a broken compiler is tried only once
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                objects = [*pool.map(self._object, *zip(*jobs))]
            with open(os.path.join(folder, "objects"), "w") as file:  # they could overfill a command line
                file.writelines(f"{os.path.relpath(path, folder).replace(os.sep, '/')}\n" for path in objects)
            self._run([*self._linker, "-shared", "@objects", *self._link_flags, "-o", self._library], folder)

        recipes = [self._object_recipe(*job) for job in jobs]
        return cached((self._link_flags, recipes), self._library, make)

    def _object_flags(self, source: str, variant: str, flags: Sequence[str]) -> list[str]:
        # Few x86 CPUs lack AVX2, so their kernels are cold code too.
        is_cold = variants_of(self._texts[f"{source}.c"]) == ("baseline",)
        is_cold |= (self._machine, variant) == ("x86_64", "baseline")
        return [*flags_of(variant, self._is_zig), *(["-Os"] if is_cold else []), *flags]

    def _object_recipe(
        self, source: str, variant: str, headers: Mapping[str, str], flags: Sequence[str]
    ) -> object:
        text = self._texts[f"{source}.c"]
        return self._recipe, self._object_flags(source, variant, flags), headers, digest(text)

    def _object(self, source: str, variant: str, headers: Mapping[str, str], flags: Sequence[str]) -> str:
        def make(folder: str) -> None:
            # The compiler sees the very text that is in the recipe, and no path that could reach its output.
            for name, content in (
                self._texts | {name: text.encode() for name, text in headers.items()}
            ).items():
                with open(os.path.join(folder, name), "wb") as file:
                    file.write(content)
            all_flags = *self._flags, *self._object_flags(source, variant, flags)
            self._run([*self._command, *all_flags, "-c", f"{source}.c", "-o", f"{source}.o"], folder)

        return cached(self._object_recipe(source, variant, headers, flags), f"{source}.o", make)

    def _run(self, command: list[str], folder: str) -> None:
        import subprocess

        timeless = os.environ | {"SOURCE_DATE_EPOCH": "0"}  # a DLL's header would hold the time of linking
        done = subprocess.run(
            command, cwd=folder, env=timeless, stdin=subprocess.DEVNULL, capture_output=True
        )
        if done.returncode < 0:
            raise OSError(f"{command[0]} was killed by signal {-done.returncode}")
        if done.returncode or not os.path.exists(os.path.join(folder, command[-1])):
            raise CompileError(f"{command[0]} failed: {done.stderr.decode(errors='replace').strip()}")
