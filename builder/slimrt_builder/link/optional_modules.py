"""The modules that a wheel has only for a program that imports them, such as `onnxruntime.backend`."""

from collections.abc import Iterable

from .linker import LINKED_MODULE


def optional_modules(components: Iterable[str]) -> dict[str, bytes]:
    """Their source by path. The component "module/NAME" is the `__getattr__` of the module NAME."""
    return {
        f"{name}.py": f"from .{LINKED_MODULE} import load\n__getattr__ = load('module/{name}')\n".encode()
        for kind, _, name in (component.partition("/") for component in sorted(components))
        if kind == "module"
    }
