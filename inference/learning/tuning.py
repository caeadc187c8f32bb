"""Fine-tunes the LSTM towards the captions that were liked, and away from the others."""

import copy
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from inference.captioner.decoder import GRID_CELLS, GRID_SIZE, Decoder
from inference.captioner.repertoire import Repertoire
from inference.captioner.vocabulary import words_of
from inference.captioner.writer import Writer
from inference.learning.appeal import Tally
from inference.orders import Caption

NATS_PER_APPEAL = 0.2  # for each word
MAX_VOTED = 4000  # those with the most votes; the ranker's appeal has seen them all
REPLAYED = 0.5
MIN_LESSON = 1000
BATCH = 48
LEARNING_RATE = 4e-4
# What reads the picture stays as it is, since no picture is kept to learn from.
TUNED = ("follower.", "speaker.", "out.", "word_bias")


class Example(NamedTuple):
    caption: Caption
    scene: int
    appeal: float = 0.0


def corpus_example(repertoire: Repertoire, line: int, appeal: float = 0.0) -> Example:
    return Example(repertoire.caption(line), int(repertoire.line_scenes[line]), appeal)


def likelihood(
    decoder: Decoder, repertoire: Repertoire, examples: Sequence[Example]
) -> tuple[Tensor, Tensor]:
    """Each caption's log-probability and length. Its scene stands in for the picture."""
    vectors = repertoire.scene_vectors
    nearness = vectors[[example.scene for example in examples]] @ vectors.T
    hints = vectors[nearness.topk(min(decoder.shape.hints, len(vectors))).indices]
    memory = decoder.look(torch.zeros(1, GRID_CELLS, GRID_SIZE).expand(len(hints), -1, -1), hints)
    sentences = [decoder.vocabulary.encode(words_of(example.caption)) for example in examples]
    return -decoder.surprise(sentences, memory), torch.tensor([len(s) - 1 for s in sentences])


def tune(
    writer: Writer, tallies: dict[Caption, Tally], appeal: Tensor, progress: Callable[[float], None]
) -> Decoder:
    """Each caption's likelihood is pulled to what it was, moved by its appeal and no further."""
    decoder, batches = copy.deepcopy(writer.decoder), _batches(_lesson(writer, tallies, appeal))
    tuned = [p.requires_grad_() for n, p in decoder.named_parameters() if n.startswith(TUNED)]
    optimiser = torch.optim.Adam(tuned, LEARNING_RATE, fused=True)
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        progress(done)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(10 * done, 1 - done)
        anchor, lengths = likelihood(writer.decoder, writer.repertoire, batch)
        moved = (likelihood(decoder, writer.repertoire, batch)[0] - anchor) / lengths
        wanted = NATS_PER_APPEAL * torch.tensor([example.appeal for example in batch])
        optimiser.zero_grad()
        (moved - wanted).square().mean().backward()
        optimiser.step()
    return decoder


def _lesson(writer: Writer, tallies: dict[Caption, Tally], appeal: Tensor) -> list[Example]:
    known = writer.repertoire
    scenes = {scene: position for position, scene in enumerate(known.scenes)}
    lesson = []
    for caption, tally in sorted(tallies.items(), key=lambda item: -item[1].weight)[:MAX_VOTED]:
        if (line := writer.positions.get(caption.line)) is not None:
            lesson.append(corpus_example(known, line, float(appeal[line])))
        elif tally.scene in scenes:
            lesson.append(Example(caption, scenes[tally.scene], tally.own_appeal))
    count = max(int(REPLAYED * len(lesson)), MIN_LESSON - len(lesson))
    replayed = random.Random(0).sample(range(len(known.lines)), min(count, len(known.lines)))
    return lesson + [corpus_example(known, line, float(appeal[line])) for line in replayed]


def _batches(lesson: list[Example]) -> list[list[Example]]:
    random.Random(0).shuffle(lesson)
    return [lesson[start : start + BATCH] for start in range(0, len(lesson), BATCH)]
