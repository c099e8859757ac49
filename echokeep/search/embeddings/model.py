"""Text to unit vectors, by mean pooling of a sentence model's output."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer, Truncation

from echokeep.search.embeddings.location import TOKENIZER, onnx_file

_MAX_TOKENS = 256


class Network:
    """A folder's tokenizer and ONNX file, run on the calling thread alone."""

    def __init__(self, folder: Path, max_tokens: int) -> None:
        weights = onnx_file(folder)
        if not weights:
            raise FileNotFoundError(f"{folder} does not hold {TOKENIZER} and an ONNX file")
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=max_tokens)
        self.tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Both keep the buffers of the longest input for good.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]

    def run(self, text: Encoding) -> NDArray[np.float32]:
        # One text a call: an int8 model scales by the whole batch, so batching would change the output.
        ids, sides = np.array([[text.ids], [text.type_ids]], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": sides}
        output: NDArray[np.float32] = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return output


class Model:
    def __init__(self, folder: Path) -> None:
        self._network = Network(folder, _MAX_TOKENS)

    def embed(self, text: str) -> NDArray[np.float32]:
        output = self._network.run(self._network.tokenizer.encode(text))
        vector: NDArray[np.float32] = output.mean(axis=0) if output.ndim == 2 else output
        return (vector / np.linalg.norm(vector)).astype(np.float32)


def quantised(vector: NDArray[np.float32]) -> NDArray[np.int8]:
    """One byte a dimension. Only the direction matters, so the scale is not kept."""
    return np.asarray(np.round(vector * (127 / np.abs(vector).max())), np.int8)
