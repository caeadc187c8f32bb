"""The classifier: what a text means, whichever words it uses."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import regex
from safetensors.numpy import load_file

from inference.errors import Unavailable
from inference.ethics.multilingual import MultilingualEncoder, softmax
from inference.ethics.verdict import HARMS, OFF_LIMITS, Reason
from inference.text_encoder import TextEncoder

FILENAME = "filter.safetensors"
CLASSES = (*HARMS, *OFF_LIMITS, None)
# A long text is read in overlapping windows, so that padding cannot bury a hostile sentence.
WINDOW_TOKENS = 32
# Added to the score of each of CLASSES, to keep false alarms on the tuning data rare.
OFFSETS = {"english": (-0.5, -2, -2, -2, 0, 0, 0), "multilingual": (0, 0, 0, 0, 0, 0, 1)}
PROBE = "a sentence whose vector proves that the tuned weights fit the pretrained graph"

_RUSSIAN_WORD = regex.compile(r"[а-яё]{2}")
_NOT_ENGLISH = regex.compile(r"[^a-z0-9'\",.?* ]+|(?<=[,.?*'\"]{3})\W+")
_NOT_WORDS = regex.compile(r"[^\w'\",.? -]+")


def english_input(text: str) -> str:
    return " ".join(_NOT_ENGLISH.sub(" ", text).split()).strip(". ")


def multilingual_input(text: str) -> str:
    return " ".join(_NOT_WORDS.sub(" ", text).split()).strip(". ")


class Classifier:
    def __init__(self, weights: Path) -> None:
        self._tensors = {
            name: tensor.astype(np.float32) if tensor.dtype == np.float16 else tensor
            for name, tensor in load_file(weights / FILENAME).items()
        }
        self._english = TextEncoder(self._part("english."))
        # ONNX Runtime ignores replacements whose names it does not know.
        if self._english.embed([PROBE])[0] @ self._tensors["probe"] < 0.95:
            raise Unavailable("The ethics filter does not fit its text encoder. Update memebot.")

    def chances(self, texts: Sequence[str]) -> list[dict[Reason, float]]:
        """For each respelled text, the chance of each reason in its most harmful window."""
        english = {row: read for row, text in enumerate(texts) if (read := english_input(text))}
        russian = {r: multilingual_input(t) for r, t in enumerate(texts) if _RUSSIAN_WORD.search(t)}
        judged = self._judge("english", self._english, english)
        if russian:
            judged += self._judge("multilingual", self._multilingual, russian)
        worst = np.zeros((len(texts), len(CLASSES)), np.float32)
        for row, chances in judged:
            if chances[: len(HARMS)].sum() >= worst[row, : len(HARMS)].sum():
                worst[row] = chances
        return [dict(zip((*HARMS, *OFF_LIMITS), row[:-1], strict=True)) for row in worst.tolist()]

    def _judge(
        self, name: str, encoder: TextEncoder | MultilingualEncoder, texts: dict[int, str]
    ) -> list[tuple[int, np.ndarray]]:
        windows = [(r, ids) for r, text in texts.items() for ids in _windows(encoder.tokens(text))]
        vectors = encoder.pool([ids for _, ids in windows])
        logits = (
            vectors @ self._tensors[f"{name}_head.weight"].T + self._tensors[f"{name}_head.bias"]
        )
        logits += OFFSETS[name]
        return list(zip((row for row, _ in windows), softmax(logits), strict=True))

    @cached_property
    def _multilingual(self) -> MultilingualEncoder:
        return MultilingualEncoder(self._part("multilingual."))

    def _part(self, prefix: str) -> dict[str, np.ndarray]:
        return {n.removeprefix(prefix): t for n, t in self._tensors.items() if n.startswith(prefix)}


def _windows(tokens: list[int]) -> list[list[int]]:
    first, *body, last = tokens
    step = WINDOW_TOKENS // 2
    starts = range(0, max(len(body) - WINDOW_TOKENS + step, 1), step)
    return [[first, *body[start : start + WINDOW_TOKENS], last] for start in starts]
