"""The two ways in which the corpus holds the LSTM's search to sense."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

from inference.captioner.search import Guide, Words
from inference.captioner.vocabulary import BAR, END_WORD

CONTEXT = 2
MIN_WORDS, MAX_WORDS = 5, 18
MIN_HALF = 2


def whole_lines(promise: Mapping[Words, float]) -> Guide:
    """Only these lines. A word's bonus is the promise of the best line that it leads to."""
    following: dict[Words, dict[str, float]] = defaultdict(dict)
    for words, value in sorted(promise.items(), key=lambda item: item[1]):
        for position, word in enumerate((*words, END_WORD)):
            following[words[:position]][word] = value
    return following.__getitem__


def known_phrases(lines: Iterable[Words], chance: random.Random, noise: float) -> Guide:
    """Any sentence in which every three words in a row also stand in one of these lines."""
    following: dict[Words, dict[str, None]] = defaultdict(dict)
    for words in lines:
        for position, word in enumerate((*words, END_WORD)):
            following[words[:position][-CONTEXT:]][word] = None

    def guide(prefix: Words) -> dict[str, float]:
        words = following[prefix[-CONTEXT:]] if len(prefix) <= MAX_WORDS + 2 else {}
        return {word: chance.gauss(0, noise) for word in words}

    return guide


def is_garbled(words: Words, halves: int) -> bool:
    if words.count(BAR) != halves - 1:
        return True
    spoken = [word for word in words if word[0].isalnum()]
    pairs = list(pairwise(spoken))
    lopsided = BAR in words[:MIN_HALF] or BAR in words[-MIN_HALF:]
    return lopsided or not MIN_WORDS <= len(spoken) <= MAX_WORDS or len(set(pairs)) < len(pairs)
