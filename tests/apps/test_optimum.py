"""optimum, unmodified. It needs torch, so SLIMRT_OPTIMUM_PYTHON must name a Python that has optimum."""

import json
import os
import subprocess
import zipfile

import numpy as np
import pytest

from scripts.zoo import zoo
from tests.support.wheels import slimrt

PYTHON = os.environ.get("SLIMRT_OPTIMUM_PYTHON")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not PYTHON, reason="SLIMRT_OPTIMUM_PYTHON is not set")]
PROGRAM = """
import json, sys
import onnxruntime
from optimum.onnxruntime import ORTModelForFeatureExtraction
from transformers import AutoTokenizer

name, revision, *sentences = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
model = ORTModelForFeatureExtraction.from_pretrained(
    name, revision=revision, subfolder="onnx", file_name="model.onnx"
)
states = []
for model.use_io_binding in (False, True):
    states.append(model(**tokenizer(sentences, padding=True, return_tensors="pt")).last_hidden_state.tolist())
print(json.dumps([onnxruntime.__file__, states]))
"""


def test_feature_extraction_is_traced_built_and_run(tmp_path):
    source = zoo.info("minilm")["source"]
    command = [PYTHON, "-c", PROGRAM, source["hf"], source["revision"]]
    result = slimrt("build", "-o", tmp_path / "out", "--", *command, "A sentence to trace.")
    assert result.status == 0, result.err
    (wheel,) = (tmp_path / "out").glob("*.whl")
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")

    def run(**environment):
        sentences = ["Sentences that the build never saw.", "Two of them."]
        output = subprocess.check_output([*command, *sentences], env=os.environ | environment)
        return json.loads(output.splitlines()[-1])

    (ours, actual), (theirs, expected) = run(PYTHONPATH=str(site)), run()
    assert ours.startswith(str(site)) and theirs != ours
    np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-4)
