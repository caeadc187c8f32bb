"""How funny a caption reads on its own, learnt from the votes in New Yorker caption contests."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from inference.errors import Unavailable
from inference.hub import shipped_weights
from inference.text_encoder import TextEncoder

FILE = "humour.safetensors"
BUCKETS = 2**20
KINDS = 4  # a bucket's number modulo this tells its kind of feature
READ_CHARS = 1000  # contest entries stop at 250
_TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s]")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


def plain(text: str) -> str:
    """The same for every keyboard's way of typing a caption."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_QUOTES).split())


def phrase_buckets(text: str) -> np.ndarray:
    """Hashes of the runs of up to three words, the patterns of capitals and marks, and the size."""
    tokens = _TOKEN.findall(text)
    words, shapes = ["^", *map(str.lower, tokens), "$"], ["^", *map(_shape, tokens), "$"]
    sizes = [f"tokens {min(len(tokens), 40)}", f"letters {min(len(text) // 8, 30)}"]
    kinds = [_runs(shapes, 3) + sizes, _runs(words, 1), _runs(words, 2), _runs(words, 3)]
    buckets = {
        (zlib.crc32(feature.encode()) * KINDS + kind) % BUCKETS
        for kind, features in enumerate(kinds)
        for feature in features
    }
    return np.fromiter(buckets, np.int32)


def _runs(items: list[str], length: int) -> list[str]:
    return [" ".join(items[start : start + length]) for start in range(len(items) - length + 1)]


def _shape(token: str) -> str:
    if not token[0].isalnum():
        return token
    return "A" if token.isupper() and len(token) > 1 else "Aa" if token[0].isupper() else "a"


class Humour:
    """The sum of two linear models: one reads the wording, the other the meaning."""

    def __init__(self, weights: Path | None = None) -> None:
        try:
            tensors = load_file((weights or shipped_weights()) / FILE)
        except (OSError, SafetensorError) as error:
            raise Unavailable(f"{FILE} is missing or damaged. Reinstall memebot.") from error
        self._phrases = tensors["phrases"].astype(np.float32)
        self._meaning, self._offset = tensors["meaning"], tensors["offset"]
        self._encoder = TextEncoder()

    def rate(self, texts: Sequence[str]) -> list[float]:
        """From 0 to 1: roughly the share of contest entries that each text would beat."""
        texts = [plain(text)[:READ_CHARS] for text in texts]
        buckets = map(phrase_buckets, texts)
        wording = np.array([self._phrases[found].sum() / len(found) ** 0.5 for found in buckets])
        logits = wording + self._encoder.embed(texts) @ self._meaning + self._offset
        return [
            float(s) if t else 0.0 for t, s in zip(texts, 1 / (1 + np.exp(-logits)), strict=True)
        ]
