"""The part of onnxruntime's public API that slimrt lacks. docs/api.md lists it, and a test holds it true."""

from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/api.md"
_START, _END = "<!-- generated: exceptions -->\n", "<!-- end -->"

# By what they are for. A class that is named raises when it is made, and its members are absent.
EXCEPTIONS = {
    "LoRA adapters": ["AdapterFormat", "LoraAdapter", "RunOptions.add_active_adapter"],
    "sparse feeds": ["SparseTensor", "OrtValue.as_sparse_tensor", "OrtValue.ort_value_from_sparse_tensor"],
    "compiled contexts": [
        "ModelCompiler",
        "OrtEpContextData",
        "OrtEpContextDataBuffer",
        "OrtExternalInitializerInfo",
        "SessionOptions.clear_ep_context_data_read_func",
        "SessionOptions.set_ep_context_data_read_func",
    ],
    "model packages": [
        "ModelPackage",
        "ModelPackageComponentContext",
        "ModelPackageContext",
        "ModelPackageOptions",
    ],
    "plug-ins": [
        "register_execution_provider_library",
        "unregister_execution_provider_library",
        "SessionOptions.register_custom_ops_library",
        "SessionOptions.set_provider_selection_policy_delegate",
    ],
    "GPUs": [
        "OrtSyncStream",
        "OrtEpDevice.create_sync_stream",
        "InferenceSession.release_captured_graph",
        "InferenceSession.set_tuning_results",
    ],
}


def api_page() -> str:
    """Return the page with today's table between its markers."""
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(_START)
    rows = [f"| {use} | `{'`, `'.join(names)}` |\n" for use, names in EXCEPTIONS.items()]
    return "".join([before, _START, "| for | names |\n|---|---|\n", *rows, rest[rest.index(_END) :]])
