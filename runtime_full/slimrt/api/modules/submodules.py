"""Lets a module that is one file have submodules, each of which offers the same names."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from importlib.machinery import ModuleSpec
    from types import ModuleType


class SubmodulePath(list[str]):
    """A `__path__` with no folders, and the loader of what is found on it: the `names`, or else any."""

    def __init__(self, look_up: Callable[[str], object], names: Collection[str] = ()) -> None:
        self._look_up = look_up
        self.names = names
        if SubmoduleFinder not in sys.meta_path:
            sys.meta_path.append(SubmoduleFinder)

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary module will do."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(__getattr__=self._look_up, __path__=self)


class SubmoduleFinder:
    """It goes by the parent's path and not by a name, since the package can have any."""

    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> ModuleSpec | None:
        from importlib.machinery import ModuleSpec

        if isinstance(path, SubmodulePath) and (not path.names or name.rpartition(".")[2] in path.names):
            return ModuleSpec(name, path)  # type: ignore[arg-type]
        return None
