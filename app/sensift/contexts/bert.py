"""An ONNX graph for a model of the BERT family that is published as weights only."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

ONNXRUNTIME_DOMAIN = "com.microsoft"  # the domain of onnxruntime's own operators


class BertGraphBuilder:
    """Builds the graph after the embedding lookup, whose tables dominate a multilingual model's size."""

    def __init__(self, config: Mapping[str, Any], path: Path) -> None:
        """Memory-map the safetensors file at `path`."""
        self.config = config
        self._file: Any = safe_open(path, "numpy")
        names: list[str] = self._file.keys()  # type: ignore[no-untyped-call]
        self._stored_names = {
            name.removeprefix("bert.")
            .removeprefix("roberta.")
            .replace(".gamma", ".weight")
            .replace(".beta", ".bias"): name
            for name in names
        }

    def embed_tokens(self, ids: np.ndarray) -> np.ndarray:
        """Return the graph's input, of shape `(text_count, token_count, hidden_size)`."""
        words, positions, token_types = (
            self._file.get_slice(self._stored_names[f"embeddings.{table}_embeddings.weight"])
            for table in ("word", "position", "token_type")
        )
        first_position = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        word_vectors = np.concatenate([words[index : index + 1] for index in ids.ravel().tolist()])
        return np.asarray(
            word_vectors.reshape(*ids.shape, -1).astype(np.float32)
            + positions[first_position : first_position + ids.shape[1]]
            + token_types[0:1]
        )

    def _read_weight(self, name: str) -> np.ndarray:
        return np.asarray(self._file.get_tensor(self._stored_names[name]))

    def build_graph(self) -> bytes:
        """Return the serialised ONNX model."""
        nodes: list[Any] = []
        constants: list[Any] = []

        def add_node(operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
            names = []
            for value in inputs:
                if isinstance(value, np.ndarray):
                    constants.append(numpy_helper.from_array(value.astype(np.float32), f"c{len(constants)}"))
                names.append(value if isinstance(value, str) else constants[-1].name)
            nodes.append(helper.make_node(operator, names, [f"n{len(nodes)}"], **attributes))
            return str(nodes[-1].output[0])

        def add_linear(states: str, name: str) -> str:
            return add_node(
                "Add",
                add_node("MatMul", states, self._read_weight(f"{name}.weight").T),
                self._read_weight(f"{name}.bias"),
            )

        def add_layer_norm(states: str, name: str) -> str:
            scale, shift = (self._read_weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
            return add_node(
                "LayerNormalization", states, scale, shift, epsilon=self.config.get("layer_norm_eps", 1e-12)
            )

        def add_residual(states: str, update: str, name: str) -> str:
            return add_layer_norm(add_node("Add", states, add_linear(update, f"{name}.dense")), name)

        states = add_layer_norm("embeddings", "embeddings")
        for layer_index in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{layer_index}"
            heads = [
                add_linear(states, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")
            ]
            attended = add_node(
                "MultiHeadAttention",
                *heads,
                num_heads=self.config["num_attention_heads"],
                domain=ONNXRUNTIME_DOMAIN,
            )
            states = add_residual(states, attended, f"{layer}.attention.output")
            intermediate = add_node(
                "Gelu", add_linear(states, f"{layer}.intermediate.dense"), domain=ONNXRUNTIME_DOMAIN
            )
            states = add_residual(states, intermediate, f"{layer}.output")

        shape = ["texts", "tokens", self.config["hidden_size"]]
        graph_input, graph_output = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in ("embeddings", states)
        )
        graph = helper.make_graph(nodes, "bert", [graph_input], [graph_output], constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(ONNXRUNTIME_DOMAIN, 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString())
