"""Beam search over the decoder, free or held to the words that a guide allows."""

import heapq
from collections.abc import Callable, Mapping
from typing import NamedTuple

import torch

from inference.captioner.decoder import Decoder, Memory
from inference.captioner.vocabulary import END, END_WORD, START, UNKNOWN

MAX_WORDS = 64
Words = tuple[str, ...]
# The words that may follow a prefix, each with a bonus that counts for this step alone.
Guide = Callable[[Words], Mapping[str, float]]


class Sentence(NamedTuple):
    words: Words
    log_probability: float


# oneDNN repacks an LSTM's weights at every call, which costs more than one word does.
@torch.backends.mkldnn.flags(enabled=False, allow_tf32=None)
@torch.inference_mode()
def search(
    decoder: Decoder, memory: Memory, width: int, guide: Guide | None = None
) -> list[Sentence]:
    """Up to `width` different sentences about one picture."""
    vocabulary = decoder.vocabulary
    beams = [Sentence((), 0.0)]
    finished: list[Sentence] = []
    tokens, state = [START], None
    for _ in range(MAX_WORDS):
        features, _, state = decoder(torch.tensor(tokens)[:, None], memory, state)
        table = decoder.logits(features[:, 0]).float().log_softmax(-1).numpy()
        options = []
        for parent, (beam, row) in enumerate(zip(beams, table, strict=True)):
            if guide:
                allowed = guide(beam.words)
            else:
                likeliest = row.argsort()[-width - 1 :]
                allowed = {vocabulary.words[i]: 0.0 for i in likeliest if i > UNKNOWN or i == END}
            for word, bonus in allowed.items():
                total = beam.log_probability + float(row[vocabulary.id_of(word)])
                options.append((total + bonus, total, parent, word))
        parents, growing = [], []
        for _, total, parent, word in heapq.nlargest(width - len(finished), options):
            if word == END_WORD:
                finished.append(Sentence(beams[parent].words, total))
            else:
                growing.append(Sentence((*beams[parent].words, word), total))
                parents.append(parent)
        if not growing:
            break
        beams, tokens = growing, [vocabulary.id_of(beam.words[-1]) for beam in growing]
        state = tuple(part[:, parents] for part in state)
    return finished
