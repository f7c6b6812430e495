"""Stand-ins for what onnxruntime has and slimrt does not. Only what cannot change a result is ignored."""

from __future__ import annotations

from ..errors import refusing


def no_effect(*args: object, **kwargs: object) -> None:
    """For settings of telemetry, the log, allocators, shared thread pools and the libraries of GPUs."""


class LoraAdapter:
    __init__ = Load = refusing("LoRA adapters")


class ModelCompiler:
    __init__ = refusing("compiled contexts; use `slimrt convert`")


class SparseTensor:
    __init__ = sparse_coo_from_numpy = sparse_csr_from_numpy = refusing("sparse feeds")
