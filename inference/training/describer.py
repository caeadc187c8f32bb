"""Train the describer on Flickr8k."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from inference.captioner.decoder import Decoder, Shape
from inference.captioner.vocabulary import Vocabulary
from inference.training.loop import Schedule, fit
from inference.training.photos import FlickrPhoto

SCHEDULE = Schedule(passes=5, learning_rate=2e-3, smoothing=0.1)
DROPOUT = 0.3
MIN_WORD_COUNT = 4


def plain_words(description: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", description.lower())


def train_describer(
    photos: Sequence[FlickrPhoto],
    grids: Tensor,
    embeddings: Tensor,
    progress_file: Path,
    schedule: Schedule = SCHEDULE,
) -> Decoder:
    pairs = [(i, plain_words(text)) for i, photo in enumerate(photos) for text in photo.captions]
    vocabulary = Vocabulary.count((words for _, words in pairs), MIN_WORD_COUNT)
    torch.manual_seed(0)
    decoder = Decoder(vocabulary, Shape(hints=1, hint_size=embeddings.shape[1], dropout=DROPOUT))
    decoder.fit_hint_scale(embeddings)

    def pictures(batch: list[int], _: random.Random) -> tuple[Tensor, Tensor]:
        rows = [pairs[index][0] for index in batch]
        return grids[rows], embeddings[rows, None]

    sentences = [vocabulary.encode(words) for _, words in pairs]
    fit(decoder, sentences, pictures, schedule, progress_file)
    return decoder
