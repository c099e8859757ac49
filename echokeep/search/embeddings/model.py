"""Text to unit vectors, by mean pooling of a sentence model's output."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from echokeep.search.embeddings.location import TOKENIZER, onnx_file

_MAX_TOKENS = 256


class Model:
    def __init__(self, folder: Path) -> None:
        weights = onnx_file(folder)
        if not weights:
            raise FileNotFoundError(f"{folder} does not hold {TOKENIZER} and an ONNX file")
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Both keep the buffers of the longest input for good.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]

    def embed(self, text: str) -> NDArray[np.float32]:
        # One text a call: an int8 model scales by the whole batch, so batching would change the vectors.
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        vector: NDArray[np.float32] = output.mean(axis=0) if output.ndim == 2 else output
        return (vector / np.linalg.norm(vector)).astype(np.float32)


def quantised(vector: NDArray[np.float32]) -> NDArray[np.int8]:
    """One byte a dimension. Only the direction matters, so the scale is not kept."""
    return np.asarray(np.round(vector * (127 / np.abs(vector).max())), np.int8)
