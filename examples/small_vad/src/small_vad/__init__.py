"""Silero's voice activity detector, on a vendored slimrt."""

from array import array
from collections.abc import Iterable
from ctypes import c_float, c_int64

from ._runtime import InferenceSession, SessionOptions

__all__ = ["Detector"]

# By sample rate: the samples in a window, and how many of the last window the model sees again.
_SIZES = {8000: (256, 32), 16000: (512, 64)}


class Detector:
    """Follows one stream of audio, in windows of 32 ms."""

    def __init__(self, sample_rate: int = 16000) -> None:
        if sample_rate not in _SIZES:
            raise ValueError(f"the sample rate must be 8000 or 16000, not {sample_rate}")
        self.window, self._overlap = _SIZES[sample_rate]
        self._rate = c_int64(sample_rate)
        options = SessionOptions()
        options.intra_op_num_threads = 1  # a window is too little work to share
        self._session = InferenceSession("model", options)
        self.reset()

    def reset(self) -> None:
        """Start a new stream."""
        self._state = (c_float * 128 * 1 * 2)()
        self._context = array("f", [0] * self._overlap)

    def __call__(self, samples: Iterable[float]) -> float:
        """The probability that the next `window` samples, from -1 to 1, hold speech."""
        audio = array("f", samples)
        if len(audio) != self.window:
            raise ValueError(f"a window is {self.window} samples, not {len(audio)}")
        audio = self._context + audio
        row = memoryview(audio).cast("B").cast("f", (1, len(audio)))
        speech, self._state = self._session.run(None, {"input": row, "state": self._state, "sr": self._rate})
        self._context = audio[-self._overlap :]
        return float(speech[0, 0])
