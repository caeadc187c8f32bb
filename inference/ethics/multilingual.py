"""Runs paraphrase-multilingual-MiniLM-L12-v2 in numpy: torch takes seconds just to import."""

from collections.abc import Mapping, Sequence

import numpy as np
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from inference.hub import pretrained_file

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS = 12
HEADS = 12
START, END, UNKNOWN = 0, 2, 3
WORD_TABLE = "embeddings.word_embeddings.weight"


class MultilingualEncoder:
    """`tuned` holds low-rank changes to weight matrices, as NAME.up and NAME.down."""

    def __init__(self, tuned: Mapping[str, np.ndarray]) -> None:
        model = pretrained_file(REPOSITORY, "sentencepiece.bpe.model")
        self._pieces = SentencePieceProcessor(str(model))
        file = safe_open(pretrained_file(REPOSITORY, "model.safetensors"), "numpy")
        self._words = file.get_slice(WORD_TABLE)  # 384 MB, so it stays on disk
        self._tensors = {n: file.get_tensor(n) for n in file.keys() if n != WORD_TABLE}  # noqa: SIM118
        for name in {name.rpartition(".")[0] for name in tuned}:
            self._tensors[name] = self._tensors[name] + tuned[f"{name}.up"] @ tuned[f"{name}.down"]

    def tokens(self, text: str) -> list[int]:
        # The model's ids are SentencePiece's shifted by one, apart from the unknown piece.
        return [START, *(i + 1 if i else UNKNOWN for i in self._pieces.encode(text)), END]

    def pool(self, token_ids: Sequence[Sequence[int]]) -> np.ndarray:
        return np.stack([self._last_layer(tokens).mean(0) for tokens in token_ids])

    def _last_layer(self, tokens: Sequence[int]) -> np.ndarray:
        x = np.concatenate([self._words[token : token + 1] for token in tokens])
        x = x + self._tensors["embeddings.position_embeddings.weight"][: len(x)]
        x = self._norm(
            x + self._tensors["embeddings.token_type_embeddings.weight"][0], "embeddings"
        )
        for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
            attended = self._linear(self._attend(x, layer), f"{layer}.attention.output.dense")
            x = self._norm(x + attended, f"{layer}.attention.output")
            wide = self._linear(x, f"{layer}.intermediate.dense")
            wide = wide * (1 + np.tanh(0.79788456 * (wide + 0.044715 * wide * wide * wide))) / 2
            x = self._norm(x + self._linear(wide, f"{layer}.output.dense"), f"{layer}.output")
        return x

    def _attend(self, x: np.ndarray, layer: str) -> np.ndarray:
        query, key, value = (
            self._linear(x, f"{layer}.attention.self.{part}")
            .reshape(len(x), HEADS, -1)
            .swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        weights = softmax(query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5)
        return (weights @ value).swapaxes(0, 1).reshape(x.shape)

    def _linear(self, x: np.ndarray, name: str) -> np.ndarray:
        return x @ self._tensors[f"{name}.weight"].T + self._tensors[f"{name}.bias"]

    def _norm(self, x: np.ndarray, name: str) -> np.ndarray:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
        return (
            x * self._tensors[f"{name}.LayerNorm.weight"] + self._tensors[f"{name}.LayerNorm.bias"]
        )


def softmax(scores: np.ndarray) -> np.ndarray:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)
