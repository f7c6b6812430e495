"""Keeps the definitions that the public names reach, and joins them into one module."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from graphlib import TopologicalSorter

from ..source import runtime_modules
from .definitions import Definition, Module, split_module
from .scopes import MARK

LINKED_MODULE = "_runtime"
# Users import from these. A file costs 0.3 kB, so one for each package re-exports their `__all__`.
PUBLIC_MODULES = (
    "__init__",
    "capi._pybind_state",
    "capi.onnxruntime_inference_collection",
    "capi.onnxruntime_pybind11_state",
)
# Whoever inspects a wheel finds its components through this, so it always keeps its name.
_LOADER = "registry:load"


def strip(replaced: Mapping[str, str], public: Sequence[str] = PUBLIC_MODULES) -> dict[str, str]:
    """The source to ship, by path within the package. `replaced` stands in for some modules."""
    linker = Linker(replaced)
    exports = linker.exports(public)
    text, names = linker.link(_roots(exports))
    packages: dict[str, dict[str, str]] = defaultdict(dict)
    for module, symbols in exports.items():
        packages[module.rpartition(".")[0]] |= {name: names[symbol] for name, symbol in symbols.items()}
    files = {f"{LINKED_MODULE}.py": text}
    for package, exported in packages.items():
        files[f"{package}/__init__.py".lstrip("/")] = _facade(package, exported, public)
    return dict(sorted(files.items()))


def bytes_by_module(replaced: Mapping[str, str]) -> Counter[str]:
    """How much of the linked module comes from each module of the runtime."""
    linker = Linker(replaced)
    return linker.weigh(_roots(linker.exports()))


def _roots(exports: Mapping[str, Mapping[str, str]]) -> list[str]:
    return [_LOADER, *(symbol for module in exports.values() for symbol in module.values())]


def _facade(package: str, exported: Mapping[str, str], public: Sequence[str]) -> str:
    """The `__init__` of the top package, "", or of one in it, where it stands in for each public module."""
    imported = ", ".join(_renaming(linked, name) for name, linked in exported.items())
    lines = [f"from {'..' if package else '.'}{LINKED_MODULE} import {imported}"]
    members = [module.split(".") for module in public if "." in module]
    if package:
        leaves = [leaf for parent, leaf in members if parent == package]
        lines.append("from sys import modules")
        lines += [f"{leaf} = modules[__name__ + '.{leaf}'] = modules[__name__]" for leaf in leaves]
    else:  # programs write `except onnxruntime.capi.onnxruntime_pybind11_state.Fail` with no further import
        lines += sorted({f"from . import {parent}" for parent, _ in members})
    return "".join(f"{line}\n" for line in lines)


class Linker:
    def __init__(self, replaced: Mapping[str, str]) -> None:
        self._sources = runtime_modules() | dict(replaced)
        self._modules: dict[str, Module] = {}
        self._external: dict[str, str] = {}

    def module(self, name: str) -> Module:
        if name not in self._modules:
            self._modules[name] = split_module(name, self._sources[name])
            self._external |= self._modules[name].external
        return self._modules[name]

    def resolve(self, symbol: str) -> str:
        """Follow imports to where a symbol is defined."""
        module, _, name = symbol.partition(":")
        if module not in self._sources:
            return symbol
        assert name, f"the module {module} is used as a value, so nothing in it could be stripped"
        target = self.module(module).symbols[name]
        return symbol if target == symbol else self.resolve(target)

    def exports(self, public: Sequence[str] = PUBLIC_MODULES) -> dict[str, dict[str, str]]:
        """The symbol behind each public name of each public module."""
        return {
            module: {name: self.resolve(f"{module}:{name}") for name in self.module(module).public_names}
            for module in public
        }

    def reached(self, roots: Iterable[str]) -> set[str]:
        """The symbols that shipping these would bring along."""
        return set(self._reach(list(roots))[0])

    def link(self, roots: Sequence[str]) -> tuple[str, dict[str, str]]:
        """The linked module, and the name that each symbol has in it."""
        symbols, kept = self._reach(roots)
        definitions = [
            it for module in self._import_order() for it in self.module(module).definitions if it in kept
        ]
        names = self._choose_names(symbols, definitions)
        imports = sorted(_renaming(self._external[it], names[it]) for it in symbols if it in self._external)
        body = (MARK.sub(lambda mark: names[self.resolve(mark[1])], it.text) for it in definitions)
        return "\n".join([*imports, *body, ""]), names

    def weigh(self, roots: Sequence[str]) -> Counter[str]:
        """The bytes that `link` would take from each module, but for the few that renaming adds."""
        kept, sizes = self._reach(roots)[1], Counter[str]()
        for name, module in self._modules.items():
            for definition in kept.intersection(module.definitions):
                sizes[name] += len(MARK.sub(lambda mark: mark[1].partition(":")[2], definition.text).encode())
        return sizes

    def _reach(self, roots: Sequence[str]) -> tuple[list[str], set[Definition]]:
        """Symbols, nearest to the roots first, and their definitions."""
        symbols, kept = list(dict.fromkeys(roots)), set()
        seen = set(symbols)
        for symbol in symbols:  # which grows meanwhile
            if symbol in self._external:
                continue
            for definition in self.module(symbol.partition(":")[0]).definitions:
                # A statement that binds nothing stays with its module.
                if (symbol in definition.binds or not definition.binds) and definition not in kept:
                    kept.add(definition)
                    found = [it for it in dict.fromkeys(map(self.resolve, definition.uses)) if it not in seen]
                    seen.update(found)
                    symbols += found
        return symbols, kept

    def _import_order(self) -> Iterable[str]:
        """Each module after those that it imports, which is the order in which Python would run them."""
        imports = {
            name: sorted(
                {it.partition(":")[0] for it in module.symbols.values()} & self._modules.keys() - {name}
            )
            for name, module in sorted(self._modules.items())
        }
        return TopologicalSorter(imports).static_order()

    def _choose_names(self, symbols: Sequence[str], definitions: Sequence[Definition]) -> dict[str, str]:
        """A symbol keeps its name unless that is taken, would hide a builtin, or is hidden by a local."""
        taken = {name for definition in definitions for name in definition.builtins}
        hidden_by: dict[str, set[str]] = defaultdict(set)
        for definition in definitions:
            for symbol in map(self.resolve, definition.uses):
                if symbol not in definition.binds or definition.uses.count(symbol) > 1:
                    hidden_by[symbol].update(definition.locals)
        names = {}
        for symbol in symbols:
            name = symbol.partition(":")[2]
            while name in taken or name in hidden_by[symbol]:
                name += "_"
            taken.add(name)
            names[symbol] = name
        return names


def _renaming(imported: str, name: str) -> str:
    return imported if imported.rpartition(" ")[2] == name else f"{imported} as {name}"
