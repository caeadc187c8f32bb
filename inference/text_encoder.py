"""Sentence vectors from all-MiniLM-L6-v2, in 8-bit ONNX so that it starts without torch."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from inference.hub import pretrained_file

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
GRAPH = "onnx/model_quantized.onnx"
WIDTH = 384
MAX_TOKENS = 128
TEXTS_PER_TASK = 256


class TextEncoder:
    """Loads on first use. `tuned` replaces tensors of the pretrained graph, by name."""

    def __init__(self, tuned: Mapping[str, np.ndarray] | None = None) -> None:
        self._tuned = tuned or {}

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One row of unit length for each text."""
        vectors = self.pool([self.tokens(text)[:MAX_TOKENS] for text in texts])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(text).ids

    def pool(self, token_ids: Sequence[Sequence[int]]) -> np.ndarray:
        """The mean of the last layer over each text's tokens."""
        session = self._session
        vectors = np.empty((len(token_ids), WIDTH), np.float32)

        # The graph picks its 8-bit scales per batch, so in a batch a text's vector would depend
        # on its neighbours. Alone it does not, needs no padding, and is nearly as fast.
        def fill(start: int) -> None:
            for row, tokens in enumerate(token_ids[start : start + TEXTS_PER_TASK], start):
                ids = np.array([tokens], np.int64)
                inputs = {
                    "input_ids": ids,
                    "attention_mask": np.ones_like(ids),
                    "token_type_ids": np.zeros_like(ids),
                }
                vectors[row] = session.run(None, inputs)[0][0].mean(0)

        starts = range(0, len(token_ids), TEXTS_PER_TASK)
        if len(starts) <= 1:
            fill(0)
        else:
            with ThreadPoolExecutor(os.cpu_count()) as workers:
                list(workers.map(fill, starts))
        return vectors

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(pretrained_file(REPOSITORY, "tokenizer.json")))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def _session(self) -> "InferenceSession":
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The session borrows these values, so they have to live as long as it does.
        self._borrowed = [onnxruntime.OrtValue.ortvalue_from_numpy(t) for t in self._tuned.values()]
        for name, value in zip(self._tuned, self._borrowed, strict=True):
            options.add_initializer(name, value)
        graph = pretrained_file(REPOSITORY, GRAPH)
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
