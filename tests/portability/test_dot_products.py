"""The 8-bit kernels give the numpy kernels' very bits with the instructions of Arm and of WebAssembly."""

import pickle
import shutil
from dataclasses import replace
from functools import cache

import onnx
import pytest

from slimrt_builder.targets import PLATFORMS, platform_of
from tests.runtime.ops.test_quantized_lowerings import every_kernel, model_of
from tests.support.guests import guest
from tests.support.native import numpy_session
from tests.support.wheels import build

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform_of("host") != PLATFORMS["linux-x86_64"], reason="set up for x86-64 Debian"),
]

PROGRAM = """
import pickle, slimrt
with open("feed", "rb") as file:
    feed = {name: memoryview(data).cast(*layout) for name, (data, *layout) in pickle.load(file).items()}
with open("outputs", "wb") as file:
    pickle.dump([y.tobytes() for y in slimrt.InferenceSession("model.slim").run(None, feed)], file)
print(slimrt._runtime.load("provider/native")().library.instruction_set("byte_gemm"))
"""


def all_in_one():
    """A model with every case side by side, and its feed."""
    whole, feed = None, {}
    for index, (op, inputs, attributes) in enumerate(every_kernel()):
        model, own = model_of(op, inputs, constants=range(1, len(inputs)), **attributes)
        model = onnx.compose.add_prefix(model, f"case{index}_")
        feed |= {f"case{index}_{name}": array for name, array in own.items()}
        if whole:
            whole.graph.MergeFrom(model.graph)
        whole = whole or model
    whole.opset_import.extend(onnx.helper.make_opsetid(domain, 1) for domain in ("com.microsoft", "slimrt"))
    return whole, feed


@pytest.fixture(scope="module")
def prepare(tmp_path_factory):
    """For a target: a folder with its wheel unpacked beside the model and the feed; and the right outputs."""
    model, feed = all_in_one()
    expected = [y.tobytes() for y in numpy_session(model).run(None, feed)]

    @cache
    def for_target(target):
        folder = tmp_path_factory.mktemp(target)
        onnx.save(model, folder / "model.onnx")
        wheel = build(folder, folder / "model.onnx", "--no-numpy", "--target", target)
        shutil.unpack_archive(wheel, folder / "site", "zip")
        buffers = {name: (x.tobytes(), x.dtype.char, x.shape) for name, x in feed.items()}
        (folder / "feed").write_bytes(pickle.dumps(buffers))
        (folder / "program.py").write_text(PROGRAM)
        return folder, expected

    return for_target


@pytest.mark.parametrize(
    ("target", "cpu", "instruction_set"),
    [
        ("linux-arm64", "cortex-a72", "baseline"),
        ("linux-arm64", "neoverse-n1", "dotprod"),
        ("linux-arm64", "max,pauth=off", "i8mm"),
        ("pyodide", None, "baseline"),
    ],
)
def test_each_cpu_takes_its_best_instructions_and_is_exact(prepare, target, cpu, instruction_set):
    python, (folder, expected) = guest(target), prepare(target)
    if cpu:
        qemu, option, _, *rest = python.command
        python = replace(python, command=(qemu, option, cpu, *rest))
    assert python.run("program.py", cwd=folder, path=[folder / "site"]).stdout.split() == [instruction_set]
    assert pickle.loads((folder / "outputs").read_bytes()) == expected
