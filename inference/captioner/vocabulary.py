"""Words to ids and back."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from inference.orders import Caption

PAD, START, END, UNKNOWN = range(4)
END_WORD = "<end>"
BAR = "|"
WORD = re.compile(r"\w+(?:['’]\w+|[:.,]\d+)*|[|,:?.]")


def words_of(caption: Caption) -> tuple[str, ...]:
    return tuple(WORD.findall(caption.line.lower()))


def caption_of(words: Sequence[str]) -> Caption:
    return Caption.parse(re.sub(r" ([,:?.])", r"\1", " ".join(words)))


def as_speech(caption: Caption) -> Caption:
    """The corpus is in lower case, but a line under a cartoon is printed as a sentence."""
    text = re.sub(r"(^|[.?!] )[a-z]|\bi\b", lambda match: match[0].upper(), caption.text)
    return Caption(f"“{text}.”" if text[-1].isalnum() else f"“{text}”")


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {word: index for index, word in enumerate(words)}

    @classmethod
    def count(cls, sentences: Iterable[Sequence[str]], at_least: int) -> "Vocabulary":
        counts = Counter(word for sentence in sentences for word in sentence)
        common = [word for word, count in counts.most_common() if count >= at_least]
        return cls(["<pad>", "<start>", END_WORD, "<unknown>", *common])

    def __len__(self) -> int:
        return len(self.words)

    def id_of(self, word: str) -> int:
        return self._ids.get(word, UNKNOWN)

    def encode(self, words: Sequence[str]) -> list[int]:
        return [START, *map(self.id_of, words), END]
