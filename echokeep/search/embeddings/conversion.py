"""Turning a BERT cross-encoder's safetensors into an int8 ONNX graph, which needs no PyTorch to run."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from echokeep.search.embeddings.location import CONFIG, SAFETENSORS

# The fused operators of onnxruntime.
_FUSED = "com.microsoft"
# Seven bits: on a processor without VNNI, sums of eight-bit products overflow.
_LARGEST_WEIGHT = 63


def _quantised(matrix: NDArray[np.float32], largest: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and the scale of each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / largest
    return np.round(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)


class _Graph:
    """Each method adds nodes, and returns the name of their output. The graph reads one pair of texts, unpadded."""

    def __init__(self, config: dict[str, Any], weights: dict[str, NDArray[Any]]) -> None:
        self._config, self._weights = config, weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [output := f"n{len(self.nodes)}"], **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, name := f"c{len(self.constants)}"))
        return name

    def _parameters(self, name: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self._table(name), self._weights[f"{name}.bias"].astype(np.float32)

    def _table(self, name: str) -> NDArray[np.float32]:
        return self._weights[f"{name}.weight"].astype(np.float32)

    def _dense(self, values: str, name: str) -> str:
        weight, bias = self._parameters(name)
        whole, scales = _quantised(weight, _LARGEST_WEIGHT)
        return self._node("DynamicQuantizeMatMul", values, whole.T, scales, "", bias, domain=_FUSED)

    def _exact_dense(self, values: str, name: str) -> str:
        return self._node("Gemm", values, *self._parameters(name), transB=1)

    def _normalised_sum(self, one: str, other: str, name: str) -> str:
        parameters, epsilon = self._parameters(f"{name}.LayerNorm"), self._config["layer_norm_eps"]
        return self._node("SkipLayerNormalization", one, other, *parameters, epsilon=epsilon, domain=_FUSED)

    def _embeddings(self, name: str) -> str:
        whole, scales = _quantised(self._table(f"{name}.word_embeddings"), 127)
        words = self._node("Cast", self._node("Gather", whole, "input_ids"), to=TensorProto.FLOAT)
        words = self._node("Mul", words, self._node("Gather", scales[:, None], "input_ids"))
        length = self._node("Shape", "input_ids", start=1)
        positions = self._node("Slice", self._table(f"{name}.position_embeddings"), np.array([0]), length)
        sides = self._node("Gather", self._table(f"{name}.token_type_embeddings"), "token_type_ids")
        return self._normalised_sum(words, self._node("Add", sides, positions), name)

    def _layer(self, tokens: str, wanted: str, name: str) -> str:
        """The new values of the `wanted` tokens, which attend to all `tokens`."""
        attended = self._node(
            "MultiHeadAttention",
            self._dense(wanted, f"{name}.attention.self.query"),
            self._dense(tokens, f"{name}.attention.self.key"),
            self._dense(tokens, f"{name}.attention.self.value"),
            num_heads=self._config["num_attention_heads"],
            domain=_FUSED,
        )
        attended = self._dense(attended, f"{name}.attention.output.dense")
        attended = self._normalised_sum(attended, wanted, f"{name}.attention.output")
        inner = self._node("Gelu", self._dense(attended, f"{name}.intermediate.dense"), domain=_FUSED)
        return self._normalised_sum(self._dense(inner, f"{name}.output.dense"), attended, f"{name}.output")

    def logits(self) -> str:
        tokens = self._embeddings("bert.embeddings")
        *layers, last = (f"bert.encoder.layer.{number}" for number in range(self._config["num_hidden_layers"]))
        for layer in layers:
            tokens = self._layer(tokens, tokens, layer)
        # The classifier reads the first token alone, so the last layer works out no other.
        first = self._layer(tokens, self._node("Gather", tokens, np.array([0]), axis=1), last)
        pooled = self._node("Tanh", self._exact_dense(self._node("Flatten", first), "bert.pooler.dense"))
        return self._exact_dense(pooled, "classifier")


def converted(folder: Path) -> ModelProto:
    config = json.loads((folder / CONFIG).read_text())
    kind = (config.get("architectures"), config.get("hidden_act"), len(config.get("id2label", ())))
    if kind != (["BertForSequenceClassification"], "gelu", 1):
        raise ValueError(
            "it is not a BERT cross-encoder with one score; for another kind, name a folder with its ONNX file"
        )
    graph = _Graph(config, load_file(folder / SAFETENSORS))
    output = helper.make_tensor_value_info(graph.logits(), TensorProto.FLOAT, [1, 1])
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
        for name in ("input_ids", "token_type_ids")
    ]
    return helper.make_model(
        helper.make_graph(graph.nodes, "cross-encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
