"""Options for a session and for one run, as onnxruntime has them. docs/api.md says which have an effect."""

from __future__ import annotations

from enum import Enum, IntEnum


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


class Options:
    """What both kinds of options have. The class attributes are the defaults."""

    log_severity_level = -1
    log_verbosity_level = 0
    logid = ""

    def __init__(self) -> None:
        self._entries: dict[str, str] = {}

    def _set_entry(self, key: str, value: str) -> None:
        self._entries[key] = value

    def _entry(self, key: str) -> str:
        if key not in self._entries:
            raise RuntimeError(f"{type(self).__name__} has no config entry {key!r}")
        return self._entries[key]


class SessionOptions(Options):
    graph_optimization_level = GraphOptimizationLevel.ORT_ENABLE_ALL
    execution_mode = ExecutionMode.ORT_SEQUENTIAL
    execution_order = ExecutionOrder.DEFAULT
    enable_cpu_mem_arena = enable_mem_pattern = enable_mem_reuse = use_per_session_threads = True
    enable_profiling = use_deterministic_compute = False
    inter_op_num_threads = intra_op_num_threads = 0
    optimized_model_filepath = ""
    profile_file_prefix = "onnxruntime_profile_"

    add_session_config_entry = Options._set_entry
    get_session_config_entry = Options._entry


class RunOptions(Options):
    terminate = only_execute_path_to_fetches = False

    add_run_config_entry = Options._set_entry
    get_run_config_entry = Options._entry
