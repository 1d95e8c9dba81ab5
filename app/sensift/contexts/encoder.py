"""Vectors from a transformer, run by onnxruntime. It needs the `encoder` extra."""

import json
import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sensift.config import get_thread_limit
from sensift.contexts.encoder_files import (
    SUPPORTED_MODEL_TYPES,
    find_encoder_files,
    get_encoder_cache_directory,
)
from sensift.contexts.passages import LexicalSampleUse
from sensift.core.atomic_files import write_atomically
from sensift.core.progress import ProgressCallback, ignore_progress
from sensift.core.sparse_vectors import normalize_rows
from sensift.errors import InputError

GRAPH_FORMAT_VERSION = 1  # increment when the quantised graph changes
WINDOW_WORDS = 16
WINDOW_CHARACTERS = 120  # on either side of the target
MAX_TOKENS = 320  # above what two windows of characters can give
TOKEN_BATCH_SIZE = 512
# Chosen on line, hard, serve and interest, and on every second word of Senseval-2.
FORM_MEAN_WEIGHT = 0.7
PASSAGE_WEIGHT = 0.3


class Encoder:
    def __init__(self, name: str, *, quantise: bool = False) -> None:
        """Load `name`: a directory, or a Hugging Face model, which is downloaded once.

        With `quantise`, the matrix products use 8-bit integers. The quantised graph is cached on disk.
        """
        self._files = find_encoder_files(name, allow_download=True)
        self._is_quantised = quantise
        try:
            self._load_model(self._files.directory, self._files.model)
            self._run_model(np.array([self._tokenizer.encode("a word").ids]))
        except Exception as error:  # tokenizers and onnxruntime have no narrower base class
            raise InputError(f"The encoder {name} cannot be used: {error}") from error

    def encode_targets(
        self, uses: Sequence[LexicalSampleUse], progress: ProgressCallback = ignore_progress
    ) -> np.ndarray:
        """Return centred unit vectors of the targets in context, of shape `(use_count, hidden_size)`.

        The mean vector of each target form is partly subtracted.
        """
        windows = [cut_window(use.left, use.target, use.right, WINDOW_WORDS) for use in uses]
        texts, spans = zip(*windows, strict=True)
        return combine_target_vectors(self.encode_spans(texts, spans, progress), [use.target for use in uses])

    def encode_passages(
        self, texts: Sequence[str], progress: ProgressCallback = ignore_progress
    ) -> np.ndarray:
        """Return centred unit vectors of shape `(text_count, hidden_size)`."""
        return normalize_rows(
            _normalize_and_centre(self.encode_spans(texts, [(0, 0)] * len(texts), progress)[1])
        )

    def encode_spans(
        self,
        texts: Sequence[str],
        spans: Sequence[tuple[int, int]],
        progress: ProgressCallback = ignore_progress,
    ) -> np.ndarray:
        """Return the last layer's mean over each span and each text, of shape `(2, text_count, hidden_size)`.

        `spans` are character offsets at word boundaries.
        """
        # Batch by length: without padding, no vector depends on the other texts in its batch.
        by_length = defaultdict(list)
        for text_index, (text, (start, end)) in enumerate(zip(texts, spans, strict=True)):
            tokens = self._tokenizer.encode(text).ids
            first = self._find_token_index(text[:start].rstrip())
            last = self._find_token_index(text[:end])
            span_mask = [first <= position < last for position in range(len(tokens))]
            by_length[len(tokens)].append((text_index, tokens, span_mask))
        vectors = np.zeros((2, len(texts), self._width), np.float32)
        done_count = 0
        for length, items in by_length.items():
            # Dynamic quantisation takes one scale from the whole batch.
            batch_size = 1 if self._is_quantised else max(1, TOKEN_BATCH_SIZE // max(length, 1))
            for first in range(0, len(items) if length else 0, batch_size):
                progress("Encoding", done_count / len(texts))
                text_indices, ids, mask = map(np.array, zip(*items[first : first + batch_size], strict=True))
                states = self._run_model(ids)
                sizes = mask.sum(axis=1, keepdims=True).clip(1)
                vectors[0, text_indices] = (states * mask[..., None]).sum(axis=1) / sizes
                vectors[1, text_indices] = states.mean(axis=1)
                done_count += len(text_indices)
        return vectors

    def _find_token_index(self, prefix: str) -> int:
        """Return the index of the token after `prefix`. The tokenizer does not provide offsets."""
        return self._prefix_token_count + len(self._tokenizer.encode(prefix, add_special_tokens=False))

    def _load_model(self, directory: Path, model: Path) -> None:
        # These imports need the `encoder` extra.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(directory / "tokenizer.json")
        tokenizer.padding = None
        tokenizer.truncation = Truncation(MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        plain_ids = self._tokenizer.encode("a", add_special_tokens=False).ids
        self._prefix_token_count = self._tokenizer.encode("a").ids.index(
            plain_ids[0]
        )  # special tokens, such as [CLS]
        self._bert = None
        if model.suffix == ".safetensors":
            from sensift.contexts.bert import BertGraphBuilder

            config = json.loads((directory / "config.json").read_bytes())
            if config.get("model_type") not in SUPPORTED_MODEL_TYPES:
                raise ValueError(
                    f"it has no ONNX file, and its type is not one of {', '.join(SUPPORTED_MODEL_TYPES)}."
                )
            self._bert = BertGraphBuilder(config, model)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = get_thread_limit() or 0
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        if not self._is_quantised:
            source = self._bert.build_graph() if self._bert else str(model)
            self._session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
            return
        path = get_encoder_cache_directory() / f"{self._files.fingerprint}-int8-v{GRAPH_FORMAT_VERSION}.onnx"
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception:  # the file is missing or corrupt; onnxruntime has no narrower base class
            self._write_quantised_graph(path)
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def _write_quantised_graph(self, path: Path) -> None:
        import onnx
        from onnxruntime.quantization import quantize_dynamic

        def reject_record(_: logging.LogRecord) -> bool:
            return False

        graph = (
            onnx.load_from_string(self._bert.build_graph()) if self._bert else onnx.load(self._files.model)
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        logging.root.addFilter(reject_record)  # the quantiser logs advice on the root logger
        try:
            with write_atomically(path) as temporary_path:
                quantize_dynamic(
                    graph,
                    temporary_path,
                    op_types_to_quantize=["MatMul"],
                    per_channel=True,
                    reduce_range=True,  # 8-bit weights saturate AVX2's 16-bit sums
                    extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
                )
        finally:
            logging.root.removeFilter(reject_record)

    def _run_model(self, ids: np.ndarray) -> np.ndarray:
        if self._bert:
            inputs = {"embeddings": self._bert.embed_tokens(ids)}
        else:
            ids = ids.astype(np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
        outputs = self._session.run(
            None, {model_input.name: inputs[model_input.name] for model_input in self._session.get_inputs()}
        )
        if not (states := [output for output in outputs if output.ndim == 3]):
            raise ValueError("it has no output with one vector per token.")
        self._width = states[0].shape[2]
        return np.asarray(states[0])


def cut_window(left: str, target: str, right: str, word_count: int) -> tuple[str, tuple[int, int]]:
    """Return `target` between at most `word_count` words on either side, and its character span."""
    left = " ".join(left[-WINDOW_CHARACTERS:].split()[-word_count:]) + " "
    right = " " + " ".join(right[:WINDOW_CHARACTERS].split()[:word_count])
    return left + target + right, (len(left), len(left) + len(target))


def combine_target_vectors(vectors: np.ndarray, targets: Sequence[str]) -> np.ndarray:
    """Turn the output of `Encoder.encode_spans` into centred unit vectors, one for each of `targets`."""
    words, passages = map(_normalize_and_centre, vectors)
    forms = np.unique([target.lower() for target in targets], return_inverse=True)[1]
    totals = np.zeros((forms.max() + 1, words.shape[1]), np.float32)
    np.add.at(totals, forms, words)
    words -= FORM_MEAN_WEIGHT * (totals / (np.bincount(forms)[:, None] + 2))[forms]
    combined: np.ndarray = normalize_rows(words) + PASSAGE_WEIGHT * normalize_rows(passages)
    return normalize_rows(combined)


def _normalize_and_centre(vectors: np.ndarray) -> np.ndarray:
    vectors = normalize_rows(vectors)
    return np.asarray(vectors - vectors.mean(axis=0))
