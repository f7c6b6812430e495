"""The real decoders that scripts/zoo/generators.py exports, driven as optimum drives them."""

import os
from pathlib import Path
from time import perf_counter

import numpy as np
import pytest

# Each model's file, and how many states its encoder would give.
DECODERS = {
    "smollm2": ("model.onnx", 0),
    "smollm2-int8": ("model.onnx", 0),
    "smollm2-int4": ("model.onnx", 0),
    "whisper-tiny": ("decoder_model_merged.onnx", 1500),
    "t5-small": ("decoder_model_merged.onnx", 64),
}


def decoder_path(name):
    path = Path(os.environ.get("SLIMRT_GENERATORS", ""), name, DECODERS[name][0])
    if not path.is_file():
        pytest.skip("set SLIMRT_GENERATORS to a folder that scripts/zoo/generators.py has filled")
    return path


def on_one_thread(runtime, path):
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return runtime.InferenceSession(str(path), options)


def _empty_past(batch, heads, tokens, depth):
    """onnxruntime-genai leaves SmolLM2's depth open."""
    return np.zeros((1, heads, 0, depth if isinstance(depth, int) else 64), np.float32)


class Generation:
    """One text. `tokens` are the best after each step, and `seconds` what its run took."""

    def __init__(self, session, states=0):
        self._session, self._seen, self.tokens, self.seconds = session, 0, [], []
        self._ports = {port.name: port.shape for port in session.get_inputs()}
        self._pasts = [
            port.name.replace("present.", "past_key_values.").replace("present_", "past_")
            for port in session.get_outputs()[1:]
        ]
        self._feed = {name: _empty_past(*self._ports[name]) for name in self._pasts}
        if states:
            shape = 1, states, self._ports["encoder_hidden_states"][2]
            self._feed["encoder_hidden_states"] = np.random.default_rng(0).standard_normal(shape, np.float32)
            self._feed["encoder_attention_mask"] = np.ones((1, states), np.int64)

    def feed(self, new):
        total = self._seen + len(new)
        offered = self._feed | {
            "input_ids": np.array([new], np.int64),
            "attention_mask": np.ones((1, total), np.int64),
            "position_ids": np.arange(self._seen, total, dtype=np.int64)[None],
            "use_cache_branch": np.array([self._seen > 0]),
        }
        return {name: offered[name] for name in self._ports}

    def step(self, new=None):
        """Run on a prompt, or else on the last token."""
        new = self.tokens[-1:] if new is None else new
        feed = self.feed(new)
        start = perf_counter()
        logits, *presents = self._session.run(None, feed)
        self.seconds.append(perf_counter() - start)
        for name, present in zip(self._pasts, presents, strict=True):
            if not (self._seen and ".encoder." in name):  # only the first step gives those
                self._feed[name] = present
        self._seen += len(new)
        self.tokens.append(int(logits[0, -1].argmax()))
