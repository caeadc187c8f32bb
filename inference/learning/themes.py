"""The kinds of joke in a repertoire, found by clustering its lines. Nobody names or lists them."""

from collections import Counter
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from inference.captioner.repertoire import Repertoire
from inference.captioner.vocabulary import WORD

CLUSTERINGS = (32, 48, 64)  # they overlap, so one of them is likely to cut where a taste does
CLUSTERED_LINES = 12_000
ROUNDS = 10
NEAR, NEAR_SHARPNESS = 1.3, 2.5  # in standard deviations of closeness to a cluster's centre
TELLING, TELLING_SHARPNESS = 0.55, 10.0  # the share of a word's lines that lie in the theme
RARE_WORD_DOUBT = 3
WORD_SHARE = 0.75
FULL_MEMBERS = 0.02
OPENINGS = 10
LENGTH_TAIL = 0.15


def find_themes(repertoire: Repertoire) -> Tensor:
    """How far each line belongs to each theme, from 0 to 1: (lines, themes)."""
    vectors = normalize(repertoire.line_vectors - repertoire.line_vectors.mean(0))
    closeness = vectors @ torch.cat([_centres(vectors, count) for count in CLUSTERINGS]).T
    closeness /= closeness.std(0).clamp(min=1e-6)
    near = ((closeness - NEAR) * NEAR_SHARPNESS).sigmoid()
    words = [WORD.findall(line) or [""] for line in repertoire.lines]
    subjects = near.lerp(_by_most_telling_word(words, near), WORD_SHARE)
    # Otherwise a theme without telling words would be too faint for votes ever to rule it out.
    subjects = (subjects / subjects.quantile(1 - FULL_MEMBERS, dim=0)).clamp(max=1)
    return torch.cat([subjects, _forms(words)], dim=1).half()


def _centres(vectors: Tensor, count: int) -> Tensor:
    """Spherical k-means."""
    order = torch.randperm(len(vectors), generator=torch.Generator().manual_seed(count))
    sample = vectors[order[:CLUSTERED_LINES]]
    centres = sample[:count]
    for _ in range(ROUNDS):
        centres = normalize(centres.index_add(0, (sample @ centres.T).argmax(1), sample))
    return centres


def _by_most_telling_word(lines: list[list[str]], near: Tensor) -> Tensor:
    """A line's vector is mostly about its picture, yet one `boss` makes it an office joke."""
    ids: dict[str, int] = {}
    words = torch.tensor([ids.setdefault(word, len(ids)) for line in lines for word in line])
    lengths = [len(line) for line in lines]
    owners = torch.repeat_interleave(torch.tensor(lengths))
    counts = words.bincount()
    sums = embedding_bag(owners[words.argsort()], near, counts.cumsum(0) - counts, mode="sum")
    shares = sums / (counts[:, None] + RARE_WORD_DOUBT)
    starts = torch.tensor([0, *accumulate(lengths[:-1])])
    return (
        (embedding_bag(words, shares, starts, mode="max") - TELLING) * TELLING_SHARPNESS
    ).sigmoid()


def _forms(lines: list[list[str]]) -> Tensor:
    """Short lines, long lines, and each of the usual openings, such as `pov` or `when`."""
    lengths = torch.tensor([float(len(line)) for line in lines])
    forms = [lengths < lengths.quantile(LENGTH_TAIL), lengths > lengths.quantile(1 - LENGTH_TAIL)]
    for opening, _ in Counter(line[0] for line in lines).most_common(OPENINGS):
        forms.append(torch.tensor([line[0] == opening for line in lines]))
    return torch.stack(forms, dim=1).float()
