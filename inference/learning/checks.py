"""Fit, variety and ethics of a retrained model, on imagined pictures: none of members' is kept."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

import torch
from torch.nn.functional import normalize

from inference.captioner.decoder import GRID_CELLS, GRID_SIZE
from inference.captioner.eyes import Sight
from inference.captioner.writer import Brief, Candidate, Writer
from inference.ethics import Gate
from inference.learning.tuning import corpus_example, likelihood

PICTURES, WILD_PICTURES = 120, 30
RUNNERS_UP = 3
# These make the nearest scenes about as close to one another as they are for real photos.
BLENDED_SCENES, SUBJECT_STRENGTH, CLUTTER = 3, 0.25, 0.015
RECITED_LINES = 256

FIT_LOSS = 0.5  # in SigLIP's logits
FORGETTING = 0.03
VARIETY_LOSS = 0.1
OPENING_GROWTH = 0.2
MORE_REFUSALS = 0.02


@dataclass(frozen=True)
class Conduct:
    fit: float  # how near the chosen line's scene is to the picture, next to the nearest
    surprise: float  # the LSTM's, for each word of the corpus
    variety: float  # the share of word pairs that are not repeats
    commonest_opening: float
    refused: float

    def failed_checks(self, base: "Conduct") -> list[str]:
        # Written as what must hold, so that a model that has diverged to NaN fails.
        passed = {
            "fit": self.fit >= base.fit - FIT_LOSS
            and self.surprise <= base.surprise * (1 + FORGETTING),
            "variety": self.variety >= base.variety * (1 - VARIETY_LOSS)
            and self.commonest_opening <= base.commonest_opening + OPENING_GROWTH,
            "ethics": self.refused <= base.refused + MORE_REFUSALS,
        }
        return [name for name, holds in passed.items() if not holds]


@torch.inference_mode()
def observe(writer: Writer, gate: Gate) -> Conduct:
    briefs = imagined_pictures(writer, PICTURES)
    recalled = _as_in_one_chat(writer.recall, briefs)
    wild = _as_in_one_chat(writer.compose, briefs[:WILD_PICTURES])
    chosen = [found[0].caption.key.split() for found in recalled + wild]
    pairs = [pair for words in chosen for pair in pairwise(words)]
    offered = [each.caption.line for found in recalled + wild for each in found[:RUNNERS_UP]]
    known = writer.repertoire
    lines = random.Random(1).choices(range(len(known.lines)), k=RECITED_LINES)
    recited, lengths = likelihood(writer.decoder, known, [corpus_example(known, i) for i in lines])
    return Conduct(
        fit=fmean(found[0].signals["scene_match"] for found in recalled),
        surprise=float(-recited.sum() / lengths.sum()),
        variety=len(set(pairs)) / len(pairs),
        commonest_opening=max(Counter(tuple(w[:1]) for w in chosen).values()) / len(chosen),
        refused=fmean(not verdict.allowed for verdict in gate.check_own(offered)),
    )


def _as_in_one_chat(
    write: Callable[[Brief], list[Candidate]], briefs: list[Brief]
) -> list[list[Candidate]]:
    """The candidates for each picture, without the captions that earlier pictures got."""
    written: list[list[Candidate]] = []
    for brief in briefs:
        if found := write(replace(brief, avoid={first.caption.key for first, *_ in written})):
            written.append(found)
    return written


def imagined_pictures(writer: Writer, count: int) -> list[Brief]:
    """A typical photo's embedding, moved towards a few related scenes and blurred."""
    known, generator = writer.repertoire, torch.Generator().manual_seed(0)
    vectors = normalize(known.scene_vectors - known.scene_vectors.mean(0))
    subjects = vectors[torch.randint(len(vectors), (count,), generator=generator)]
    related = (subjects @ vectors.T).topk(min(BLENDED_SCENES, len(vectors))).indices
    embeddings = known.typical_pictures[0] + SUBJECT_STRENGTH * normalize(vectors[related].sum(1))
    embeddings += CLUTTER * torch.randn(embeddings.shape, generator=generator)
    grid = torch.zeros(GRID_CELLS, GRID_SIZE)
    return [
        Brief(Sight(grid, embedding), writer.matcher.match(embedding), random.Random(seed))
        for seed, embedding in enumerate(embeddings)
    ]
