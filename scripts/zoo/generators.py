"""Export the zoo's text and speech generators, which are too large to keep and are published in no such form.

Usage: python generators.py DIR [NAME...]

Run it in an environment of its own, made with `pip install -r generators.txt`. Each model goes to DIR/NAME.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

# They need a later transformers than optimum takes, so they are installed apart.
GENAI = "onnx-ir==1.2.0", "onnxruntime==1.32.0", "onnxruntime-genai==0.18.0", "transformers==5.27.1"


def export(repository: str, task: str, folder: Path) -> None:
    """optimum picks torch's tracing exporter, `dynamo=False`."""
    from optimum.exporters.onnx import main_export  # type: ignore[import-not-found, unused-ignore]

    main_export(repository, folder, task=f"{task}-with-past", do_validation=False)


def quantize(source: str, folder: Path) -> None:
    from onnxruntime.quantization import QuantType, quantize_dynamic

    quantize_dynamic(
        make(source, folder.parent) / "model.onnx", folder / "model.onnx", weight_type=QuantType.QInt8
    )


def build_int4(repository: str, folder: Path) -> None:
    """With onnxruntime-genai's builder, which writes GroupQueryAttention and MatMulNBits."""
    with tempfile.TemporaryDirectory() as packages, tempfile.TemporaryDirectory() as cache:
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--target", packages, *GENAI], check=True
        )
        builder = [sys.executable, "-m", "onnxruntime_genai.models.builder"]
        builder += ["-m", repository, "-o", str(folder), "-p", "int4", "-e", "cpu", "-c", cache]
        builder += ["--extra_options", "hf_token=false"]
        subprocess.run(builder, env=os.environ | {"PYTHONPATH": packages}, check=True)


RECIPES: dict[str, Callable[[Path], None]] = {
    "smollm2": partial(export, "HuggingFaceTB/SmolLM2-135M-Instruct", "text-generation"),
    "smollm2-int8": partial(quantize, "smollm2"),
    "smollm2-int4": partial(build_int4, "HuggingFaceTB/SmolLM2-135M-Instruct"),
    "whisper-tiny": partial(export, "openai/whisper-tiny", "automatic-speech-recognition"),
    "t5-small": partial(export, "google-t5/t5-small", "text2text-generation"),
}


def make(name: str, root: Path) -> Path:
    """The model's folder, which appears only once it is whole."""
    folder = root / name
    if not folder.exists():
        scratch = Path(tempfile.mkdtemp(dir=root))
        try:
            RECIPES[name](scratch)
            scratch.rename(folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description="Export text and speech generators to ONNX.")
    parser.add_argument("root", metavar="DIR", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(RECIPES)}; all by default")
    args = parser.parse_args()
    if unknown := set(args.names) - set(RECIPES):
        parser.error(f"unknown model {min(unknown)!r}")
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    args.root.mkdir(parents=True, exist_ok=True)
    for name in args.names or RECIPES:
        print(make(name, args.root), flush=True)


if __name__ == "__main__":
    main()
