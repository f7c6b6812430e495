"""Keeps the definitions that the public names reach, and joins them into one module."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from graphlib import TopologicalSorter

from ..catalogue.source import PUBLIC_MODULES, runtime_modules
from .definitions import Definition, Module, split_module
from .names import Names, choose_names
from .scopes import BUILTINS, MARK

LINKED_MODULE = "_runtime"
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
    imported = ",".join(_renaming(linked, name) for name, linked in exported.items())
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
        self._external = {symbol: symbol.partition(":")[0] for symbol in BUILTINS.values()}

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
        """The linked module, and the name under which each symbol is defined in it."""
        definitions, names = self._select(roots)
        imported = defaultdict(list)
        for symbol in sorted(names.own.keys() & self._external):
            statement, _, name = self._external[symbol].rpartition(" ")
            if symbol != BUILTINS.get(names.used[symbol]):
                imported[statement].append(_renaming(name, names.used[symbol]))
        imports = (f"{statement} {','.join(members)}" for statement, members in imported.items())
        body = (self._text(definition, names) for _, definition in definitions)
        return "\n".join([*imports, *body, ""]), names.own

    def weigh(self, roots: Sequence[str]) -> Counter[str]:
        """The bytes that `link` would take from each module."""
        definitions, names = self._select(roots)
        sizes = Counter[str]()
        for module, definition in definitions:
            sizes[module] += len(self._text(definition, names).encode())
        return sizes

    def _select(self, roots: Sequence[str]) -> tuple[list[tuple[str, Definition]], Names]:
        """The definitions to ship, in order and each with its module, and the names of the symbols."""
        symbols, kept = self._reach(roots)
        ordered = [
            (module, definition)
            for module in self._import_order()
            for definition in self.module(module).definitions
            if definition in kept
        ]
        uses = {definition: [*map(self.resolve, definition.uses)] for _, definition in ordered}
        return ordered, choose_names(symbols, uses, roots, self._external)

    def _text(self, definition: Definition, names: Names) -> str:
        text, alias = definition.text, ""
        if (symbol := definition.defines) and names.own[symbol] != names.used[symbol]:
            text = text.replace(f"⟦{symbol}⟧", names.own[symbol], 1)
            alias = f"\n{names.used[symbol]}={names.own[symbol]}"
        return MARK.sub(lambda mark: names.used[self.resolve(mark[1])], text) + alias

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
                    found = [
                        used for used in dict.fromkeys(map(self.resolve, definition.uses)) if used not in seen
                    ]
                    seen.update(found)
                    symbols += found
        return symbols, kept

    def _import_order(self) -> Iterable[str]:
        """Each module after those that it imports, which is the order in which Python would run them."""
        imports = {
            name: sorted(
                {symbol.partition(":")[0] for symbol in module.symbols.values()}
                & self._modules.keys() - {name}
            )
            for name, module in sorted(self._modules.items())
        }
        return TopologicalSorter(imports).static_order()


def _renaming(imported: str, name: str) -> str:
    return imported if imported.rpartition(" ")[2] == name else f"{imported} as {name}"
