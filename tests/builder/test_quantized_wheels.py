"""The zoo's quantised models, through wheels with no numpy."""

import re
import zipfile

import numpy as np
import pytest

from slimrt_builder.link.machine_code import libraries
from slimrt_builder.targets import PLATFORMS, platform_of
from tests.support.native import needs_native
from tests.support.quantized import (
    EIGHT_BITS,
    FOUR_BITS,
    assert_as_close_as_optimised_onnxruntime,
    model_and_feeds,
)
from tests.support.wheels import build, metadata, run_beside

pytestmark = [pytest.mark.slow, needs_native]

RUN = """
    import slimrt
    session = slimrt.InferenceSession(given[0])
    result = [session.run(None, feed)[0].tolist() for feed in given[1]]
"""


@pytest.mark.parametrize("name", [*EIGHT_BITS, *FOUR_BITS])
def test_a_model_runs_without_numpy(name, tmp_path, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "native")
    model, feeds = model_and_feeds(name, "other")
    np.savez(tmp_path / "feed.npz", **model_and_feeds(name, "trace")[1][0])
    wheel = build(tmp_path / "out", model, "--inputs", tmp_path / "feed.npz", "--no-numpy")
    assert not metadata(wheel).get_all("Requires-Dist")
    with zipfile.ZipFile(wheel) as archive:
        assert re.search(
            rb"slimrt_(byte|block|block_byte)_gemm", b"".join(map(archive.read, archive.namelist()))
        )
    (converted,) = wheel.parent.glob("*.slim")
    assert converted.stat().st_size < 1.1 * sum(
        file.stat().st_size for file in model.parent.glob(f"{model.name}*")
    )
    lists = [{key: array.tolist() for key, array in feed.items()} for feed in feeds]
    outputs = [*map(np.float32, run_beside(wheel, RUN, (str(converted), lists)))]
    assert_as_close_as_optimised_onnxruntime(outputs, model, feeds)


@pytest.mark.skipif(platform_of("host") != PLATFORMS["linux-x86_64"], reason="it names x86's instructions")
def test_only_the_product_is_compiled_for_dot_products():
    def variants(*kernels):
        (library,) = libraries({"provider/native", "c/copy", *kernels}, "host").values()
        return set(re.findall(rb"slimrt_(\w+(?:vnni|amx))\0", library))

    assert variants("c/byte_pool") == set()
    assert variants("c/byte_pool", "c/byte_gemm") == {
        b"byte_gemm_avxvnni",
        b"byte_gemm_avx512vnni",
        b"byte_gemm_amx",
    }
