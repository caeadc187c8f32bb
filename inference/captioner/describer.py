"""A plain description of a picture, for `/describe` and alt text."""

from pathlib import Path

from inference.captioner.decoder import Decoder
from inference.captioner.eyes import Sight
from inference.captioner.search import Words, search

FILE = "describer.safetensors"
BEAM = 5
LENGTH_EXPONENT = 0.7


def describe_in_words(decoder: Decoder, sight: Sight) -> Words:
    memory = decoder.look(sight.grid[None], sight.embedding[None, None])
    sentences = [sentence for sentence in search(decoder, memory, BEAM) if sentence.words]
    # Dividing by length keeps the shortest sentence from always winning.
    sentences.sort(key=lambda s: -s.log_probability / (len(s.words) + 1) ** LENGTH_EXPONENT)
    return sentences[0].words if sentences else ("a", "picture")


class Describer:
    def __init__(self, weights: Path) -> None:
        self.decoder = Decoder.load(weights / FILE).requires_grad_(False)

    def describe(self, sight: Sight) -> str:
        return " ".join(describe_in_words(self.decoder, sight)).capitalize() + "."
