"""onnxruntime's config entries that can change an answer or a file."""

from __future__ import annotations

from ..errors import Fail, InvalidArgument, ModelLoadCanceled, refusing
from ..formats.data_writer import DataWriter
from ..formats.external_data import GivenData
from ..markers import component
from ..providers.group import GROUP
from ..providers.selection import CPU, DRIVER, choose_providers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Model, Node
    from ..providers.partition import Partition
    from .request import LoadRequest

DATA_FOLDER = "session.model_external_initializers_file_folder_path"
DATA_FILE = "session.optimized_model_external_initializers_file_name"
DATA_MIN_SIZE = "session.optimized_model_external_initializers_min_size_in_bytes"
DISABLED_PASSES = "optimization.disable_specified_optimizers"
NO_CPU = "session.disable_cpu_ep_fallback"
RECORD_ASSIGNMENT = "session.record_ep_graph_assignment_info"
# The passes that each turns off when it is "1".
SWITCHES = {
    "session.disable_double_qdq_remover": ("DoubleQDQPairsRemover",),
    "session.disable_qdq_constant_folding": ("fold_small_dequantization",),
    "session.disable_quant_qdq": ("QDQSelectorActionTransformer", "fuse_quantization_pair"),
}
# These ask for a file or a layout that slimrt does not make. Each has the value that asks for nothing.
REFUSED = {
    "ep.context_enable": "0",
    "session.collect_node_memory_stats_to_file": "",
    "session.compile_only": "0",
    "session.gqa_value_layout": "BNSH",
    "session.save_external_prepacked_constant_initializers": "0",
}
# These trade the model's own answer for speed. slimrt keeps the answer, and says so.
APPROXIMATIONS = (
    "optimization.enable_cast_chain_elimination",
    "optimization.enable_gelu_approximation",
    "session.enable_quant_qdq_cleanup",
    "session.qdq_matmulnbits_accuracy_level",
    "session.set_denormal_as_zero",
)


@component("api/config")
def apply_config(request: LoadRequest) -> None:
    """Change the request as its options ask. `options._extras` also takes what is learnt for the session."""
    entries, extras = request.options._entries, request.options._extras
    _check_support(entries)
    if extras.get("canceled"):
        raise ModelLoadCanceled("[ONNXRuntimeError] : 12 : MODEL_LOAD_CANCELED : the load was canceled")
    if extras.get("providers") and request.providers == {CPU: {}}:
        request.providers = choose_providers(extras["providers"], None, request.fallback)
    listed = entries.get(DISABLED_PASSES, "").replace(";", ",").split(",")
    switched = [name for key, names in SWITCHES.items() if entries.get(key) == "1" for name in names]
    request.disabled_passes = [*request.disabled_passes, *filter(None, map(str.strip, listed)), *switched]
    request.open_data = lambda model: GivenData(model, entries.get(DATA_FOLDER, ""), extras.get("files", {}))
    if (path := request.options.optimized_model_filepath) and entries.get(DATA_FILE):
        if not (min_size := entries.get(DATA_MIN_SIZE, "1024")).isdecimal():
            raise InvalidArgument(f"{DATA_MIN_SIZE} must be a number of bytes, not {min_size!r}")
        extras["data_writer"] = DataWriter(path, entries[DATA_FILE], int(min_size))
    providers = [*request.providers]

    def inspect(model: Model, partition: Partition | None) -> None:
        shares = _shares(model, partition, providers)
        # With a driver, the supervisor decides, since a device may come and go.
        if entries.get(NO_CPU) == "1" and DRIVER not in providers and any(name == CPU for name, _ in shares):
            raise Fail(f"{NO_CPU} is set, but nodes are left to the CPU")
        if entries.get(RECORD_ASSIGNMENT) == "1":
            extras["assignment"] = [
                (name, [(node.name, node.op) for node in nodes]) for name, nodes in shares
            ]

    request.on_partition = inspect


def _check_support(entries: dict[str, str]) -> None:
    for key, value in entries.items():
        if key in REFUSED and value not in ("", REFUSED[key]):
            refusing(f"the config entry {key}")()
        if key in APPROXIMATIONS and value not in ("", "0"):
            from warnings import warn

            warn(f"{key} has no effect: slimrt does not approximate the model", stacklevel=6)


def _shares(model: Model, partition: Partition | None, providers: list[str]) -> list[tuple[str, list[Node]]]:
    """The nodes of each group, then the rest. What the user did not name counts as the CPU."""
    shares = [
        (group.provider.name if group.provider.name in providers else CPU, [*group.graph.walk()])
        for group in (partition.groups if partition else ())
    ]
    rest = [node for node in model.graph.walk() if node.op != GROUP]
    return [*shares, (CPU, rest)] if rest else shares
