"""Runs first in every Python that a traced command starts: the launcher puts this folder on PYTHONPATH.

It lends the process the full runtime under both of its names, without adding a folder to sys.path.
Until the program asks for one of those names, it imports nothing that Python has not loaded already:
not even __future__, which is why annotations are quoted.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from importlib.metadata import Distribution, DistributionFinder
    from types import ModuleType

RUNTIME, ALIAS = "slimrt", "onnxruntime"


class Lender:
    """Finds packages of the launcher's environment by name, and nothing that lies beside them."""

    def __init__(self, folders: str) -> None:
        self._folders = {os.path.basename(folder): folder for folder in folders.split(os.pathsep) if folder}

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name not in self._folders:
            return None
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, os.path.join(self._folders[name], "__init__.py"))


class NumpyLender:
    """Last among the finders, so that only a Python with no numpy of its own borrows one from the builder."""

    def __init__(self, builder: str) -> None:
        self._builder = builder

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name != "numpy":
            return None
        import subprocess
        from importlib.machinery import EXTENSION_SUFFIXES

        # The first suffix names the ABI, as in ".cpython-312-x86_64-linux-gnu.so".
        arguments = ["-EPm", "slimrt_builder.sources.numpy_loan", sys.executable, EXTENSION_SUFFIXES[0]]
        answer = subprocess.run([self._builder, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        return None if answer.returncode else Lender(os.fsdecode(answer.stdout)).find_spec(name)


class RuntimeFinder(Lender):
    """Also answers for onnxruntime, to imports and to importlib.metadata, and starts the trace."""

    def __init__(self, folders: str, default_version: str, numpy_lender: str) -> None:
        super().__init__(folders)
        self._default_version = default_version
        self._numpy_lender = numpy_lender
        self._is_for_alias = False

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name in (RUNTIME, ALIAS):
            spec = super().find_spec(RUNTIME)
        elif name.startswith(f"{ALIAS}."):
            from importlib.machinery import PathFinder

            spec = PathFinder.find_spec(name, path)
        else:
            return super().find_spec(name)
        if spec:
            spec.name, spec.loader = name, self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: "ModuleSpec") -> None:
        """An ordinary module will do."""

    def exec_module(self, module: "ModuleType") -> None:
        from importlib import import_module

        if module.__name__ == RUNTIME:
            self._load_runtime(module)
        elif module.__name__ == ALIAS:
            self._load_alias(module)
        else:
            # The very same module: loading its file again would make a second set of classes.
            sys.modules[module.__name__] = import_module(RUNTIME + module.__name__[len(ALIAS) :])
            self._start_trace(module.__name__)

    def _load_runtime(self, module: "ModuleType") -> None:
        if sys.version_info < (3, 10):  # noqa: UP036
            raise ImportError(f"slimrt cannot trace {sys.executable}: it needs Python 3.10 or later")
        from importlib.machinery import SourceFileLoader

        if self._numpy_lender:  # not before, so that a program that looks for numpy finds what it would have
            sys.meta_path.append(NumpyLender(self._numpy_lender))
        SourceFileLoader(RUNTIME, module.__file__ or "").exec_module(module)
        # A program that imports the tracer first is still doing so; its first session will start the trace.
        if not self._is_for_alias and "slimrt_tracer" not in sys.modules:
            self._start_trace(RUNTIME)

    def _load_alias(self, module: "ModuleType") -> None:
        """A module of its own, since its version is not the runtime's."""
        from importlib import import_module

        self._is_for_alias = True
        runtime, version = import_module(RUNTIME), self._alias_version()
        vars(module).update(
            {name: getattr(runtime, name) for name in runtime.__all__},
            __all__=runtime.__all__,
            __getattr__=lambda name: getattr(runtime, name),
            __dir__=lambda: dir(runtime),
            __version__=version,
            version=version,
            get_version_string=lambda: version,
        )
        self._start_trace(ALIAS)

    def _alias_version(self) -> str:
        """That of the installed onnxruntime, which the wheel will have too."""
        from importlib.metadata import distributions

        # With a copy of the path, this finder stays out of it.
        installed = (distribution.version for distribution in distributions(name=ALIAS, path=[*sys.path]))
        return (next(installed, None) or self._default_version).partition("+")[0]

    def _start_trace(self, imported_as: str) -> None:
        from slimrt import itt

        itt.attach_from_environment()
        if itt.collector:
            itt.collector.note(f"import/{imported_as}")

    def find_distributions(self, context: "DistributionFinder.Context") -> "list[Distribution]":
        # Installers name the folders that they search, and must see only what is really there.
        if context.path is not sys.path or (context.name or ALIAS).lower() != ALIAS:
            return []
        from importlib.metadata import Distribution
        from pathlib import Path

        site = Path(self._folders[RUNTIME]).parent
        texts = {
            "METADATA": f"Metadata-Version: 2.1\nName: {ALIAS}\nVersion: {self._alias_version()}\n",
            "top_level.txt": f"{ALIAS}\n",
        }

        class Alias(Distribution):
            def read_text(self, filename: str) -> "str | None":
                return texts.get(filename)

            def locate_file(self, path: "str | os.PathLike[str]") -> Path:
                return site / path

        return [Alias()]


def lend_packages() -> None:
    if "SLIMRT_LEND" in os.environ:
        version, numpy_lender = os.environ["SLIMRT_ALIAS_VERSION"], os.environ.get("SLIMRT_NUMPY_LENDER", "")
        sys.meta_path.insert(0, RuntimeFinder(os.environ["SLIMRT_LEND"], version, numpy_lender))
    if os.environ.get("SLIMRT_LEND_IF_ABSENT"):
        sys.meta_path.append(Lender(os.environ["SLIMRT_LEND_IF_ABSENT"]))


def step_aside() -> None:
    """Leave sys.path as it would have been, and run the sitecustomize that this one hides."""
    sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    del sys.modules[__name__]
    # Where there is none, site ignores the error, just as it would have without this module.
    __import__(__name__)


if __name__ == "sitecustomize":
    lend_packages()
    step_aside()
