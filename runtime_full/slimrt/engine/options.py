"""Options for a session and for one run, as onnxruntime has them. docs/api.md says which have an effect."""

from __future__ import annotations

import os
from enum import Enum, IntEnum
from operator import index

from ..build_info import DEFAULT_TABLE
from ..components import Extra
from ..errors import refusing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


class Choice(IntEnum):
    """Equal to its number but printed by name, as onnxruntime's enums are."""

    __str__ = Enum.__str__


class GraphOptimizationLevel(Choice):
    ORT_DISABLE_ALL = 0
    ORT_ENABLE_BASIC = 1
    ORT_ENABLE_EXTENDED = 2
    ORT_ENABLE_LAYOUT = 3
    ORT_ENABLE_ALL = 99


class ExecutionMode(Choice):
    ORT_SEQUENTIAL = 0
    ORT_PARALLEL = 1


class ExecutionOrder(Choice):
    DEFAULT = 0
    PRIORITY_BASED = 1
    MEMORY_EFFICIENT = 2


class OrtAllocatorType(Choice):
    INVALID = -1
    ORT_DEVICE_ALLOCATOR = 0
    ORT_ARENA_ALLOCATOR = 1


class OrtMemType(Choice):
    CPU_INPUT = -2
    CPU_OUTPUT = CPU = -1
    DEFAULT = 0


class Options:
    """What both kinds of options have. The class attributes are the defaults, and fix the types."""

    _entries: dict[str, str]

    log_severity_level = -1
    log_verbosity_level = 0
    logid = ""

    def __init__(self) -> None:
        vars(self).update(_entries={})

    def __setattr__(self, name: str, value: Any) -> None:
        """A misspelt option raises AttributeError, and a value of the wrong type TypeError."""
        kind = type(getattr(self, name))
        vars(self)[name] = (
            os.fsdecode(value) if kind is str else kind(value if kind in (bool, float) else index(value))
        )

    def _set_entry(self, key: str, value: str) -> None:
        self._entries[key] = os.fsdecode(value)

    def _entry(self, key: str) -> str:
        if key not in self._entries:
            raise RuntimeError(f"{type(self).__name__} does not have configuration with key: {key}")
        return self._entries[key]


class SessionOptions(Options):
    _sizes: dict[tuple[str, object], int]  # by a dimension's name or denotation
    _initializers: dict[str, Any]  # OrtValues
    _external: list[str]  # those of the initializers that the model must have
    _extras: dict[str, Any]  # what the `Extra` methods were given, for session/config.py

    graph_optimization_level = GraphOptimizationLevel.ORT_ENABLE_ALL
    execution_mode = ExecutionMode.ORT_SEQUENTIAL
    execution_order = ExecutionOrder.DEFAULT
    enable_cpu_mem_arena = enable_mem_pattern = enable_mem_reuse = use_per_session_threads = True
    enable_profiling = use_deterministic_compute = False
    inter_op_num_threads = intra_op_num_threads = 0
    optimized_model_filepath = ""
    profile_file_prefix = "onnxruntime_profile_"
    # These are slimrt's own; see docs/tuning.md.
    enable_op_tuning = False
    warmup_iter = 1
    tuning_seconds = 10.0
    dispatch_table_file_root = DEFAULT_TABLE

    def __init__(self) -> None:
        vars(self).update(_entries={}, _sizes={}, _initializers={}, _external=[], _extras={})

    def __copy__(self) -> SessionOptions:
        copy = SessionOptions()
        for name, value in vars(self).items():
            vars(copy)[name] = value.copy() if isinstance(value, dict | list) else value
        return copy

    def add_free_dimension_override_by_name(self, name: str, size: int, /) -> None:
        self._sizes["name", name] = index(size)

    def add_free_dimension_override_by_denotation(self, denotation: str, size: int, /) -> None:
        self._sizes["denotation", denotation.lower()] = index(size)

    def add_initializer(self, name: str, value: Any, /) -> None:
        """Use `value`, without a copy, in place of the model's initializer of this name, if it has one."""
        if name in self._initializers:
            raise RuntimeError(f"the initializer {name!r} is already added")
        self._initializers[name] = value

    def add_external_initializers(self, names: Sequence[str], values: Sequence[Any], /) -> None:
        if len(names) != len(values):
            raise RuntimeError("each name must have one value")
        self._initializers.update(zip(names, values))
        self._external.extend(names)

    add_session_config_entry = Options._set_entry
    get_session_config_entry = Options._entry
    add_external_initializers_from_files_in_memory = Extra()
    add_provider = Extra()
    add_provider_for_devices = Extra()
    has_providers = Extra()
    set_provider_selection_policy = Extra()
    set_load_cancellation_flag = Extra()
    register_custom_ops_library = refusing("custom op libraries")


class RunOptions(Options):
    terminate = only_execute_path_to_fetches = False

    add_run_config_entry = Options._set_entry
    get_run_config_entry = Options._entry
    add_active_adapter = refusing("LoRA adapters")
