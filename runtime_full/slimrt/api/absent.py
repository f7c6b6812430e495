"""Stand-ins for what onnxruntime has and slimrt does not. Only what cannot change a result is ignored."""

from __future__ import annotations

from ..errors import NotImplemented

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn


def no_effect(*args: object, **kwargs: object) -> None:
    """For settings of telemetry, the log, allocators, shared thread pools and the libraries of GPUs."""


def refusing(what: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise NotImplemented(f"slimrt does not support {what}")  # noqa: F901

    return refuse


class LoraAdapter:
    __init__ = refusing("LoRA adapters")


class ModelCompiler:
    __init__ = refusing("compiled contexts; use `slimrt convert`")


class SparseTensor:
    __init__ = sparse_coo_from_numpy = sparse_csr_from_numpy = refusing("sparse feeds")


class OrtMemoryInfo:
    """Describes an allocator. There is only numpy's."""

    __init__ = no_effect


OrtArenaCfg = OrtMemoryInfo
