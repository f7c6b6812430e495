"""Speak a sentence with Piper, noise off, and summarise the sound."""

import json

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
model, config = (
    hf_hub_download("rhasspy/piper-voices", file, revision=REVISION) for file in (VOICE, VOICE + ".json")
)

voice = PiperVoice.load(model, config)
no_noise = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)
chunks = voice.synthesize("Small wheels start fast.", no_noise)
audio = np.concatenate([chunk.audio_float_array for chunk in chunks])
loudness = [round(float(part.std()), 3) for part in np.array_split(audio, 8)]
print(json.dumps({"samples": len(audio), "loudness": loudness}))
