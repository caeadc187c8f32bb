"""Train the captioner's LSTM on the corpus, and index the corpus for it."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from inference.captioner.corpus import Line, Scene
from inference.captioner.decoder import Decoder, Shape
from inference.captioner.repertoire import Repertoire
from inference.captioner.vocabulary import Vocabulary, words_of
from inference.captioner.writer import blind_memory
from inference.training.linear import principal_axes, ridge
from inference.training.loop import Schedule, fit
from inference.training.pairing import HINTS, Pairing

SCHEDULE = Schedule(passes=10)
MIN_WORD_COUNT = 4
LINE_VECTOR_SIZE = 128
RIDGE = 1.0
# Each line with the position of its scene.
Lines = Sequence[tuple[int, Line]]


class Maps(NamedTuple):
    """The parts of a repertoire that stay as they are when lines are added."""

    text_axes: Tensor
    text_to_siglip: Tensor
    typical_pictures: Tensor


def lines_of(scenes: Sequence[Scene]) -> list[tuple[int, Line]]:
    return [(position, line) for position, scene in enumerate(scenes) for line in scene.lines]


def new_captioner(lines: Lines, scene_vectors: Tensor) -> Decoder:
    vocabulary = Vocabulary.count((words_of(line.caption) for _, line in lines), MIN_WORD_COUNT)
    torch.manual_seed(0)
    decoder = Decoder(vocabulary, Shape(hints=HINTS))
    decoder.fit_hint_scale(scene_vectors)
    return decoder


def teach(
    decoder: Decoder, lines: Lines, pairing: Pairing, schedule: Schedule, progress_file: Path
) -> None:
    def pictures(batch: list[int], chance: random.Random) -> tuple[Tensor, Tensor]:
        grids, hints = zip(*(pairing.draw(lines[i][0], chance) for i in batch), strict=True)
        return torch.stack(grids), torch.stack(hints)

    fit(decoder, _encode(decoder, lines), pictures, schedule, progress_file)


@torch.inference_mode()
def baselines(decoder: Decoder, lines: Lines) -> Tensor:
    sentences, memory = _encode(decoder, lines), blind_memory(decoder)
    batches = (sentences[start : start + 64] for start in range(0, len(sentences), 64))
    return -torch.cat([decoder.surprise(batch, memory) for batch in batches])


def text_maps(
    line_texts: Tensor, scene_texts: Tensor, scene_vectors: Tensor
) -> tuple[Tensor, Tensor]:
    """Axes that narrow the text encoder's output, and a map from them into SigLIP's space."""
    axes, _ = principal_axes(line_texts, LINE_VECTOR_SIZE)
    return axes, ridge(scene_texts @ axes, scene_vectors, RIDGE)[0]


def build_repertoire(
    scenes: Sequence[Scene],
    scene_vectors: Tensor,
    line_vectors: Tensor,
    line_baselines: Tensor,
    maps: Maps,
) -> Repertoire:
    lines = lines_of(scenes)
    return Repertoire(
        scenes=[scene.description for scene in scenes],
        subjects=[scene.subject for scene in scenes],
        lines=[line.caption.line for _, line in lines],
        scene_vectors=scene_vectors,
        line_scenes=torch.tensor([scene for scene, _ in lines], dtype=torch.int32),
        line_scores=torch.tensor([line.score for _, line in lines]),
        line_vectors=line_vectors,
        line_baselines=line_baselines,
        **maps._asdict(),
    )


def _encode(decoder: Decoder, lines: Lines) -> list[list[int]]:
    return [decoder.vocabulary.encode(words_of(line.caption)) for _, line in lines]
