"""Fit the ranker to judgements of (picture, caption) pairs."""

import csv
import random
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from inference.captioner.eyes import Lens, Sight
from inference.captioner.ranker import Ranker
from inference.captioner.vocabulary import words_of
from inference.captioner.writer import Brief, Writer
from inference.training.features import Features

JUDGEMENTS = "judgements.tsv"
FITS, LAUGHS = 3, 4
PENALTY = 1e-3
Judgement = tuple[str, str, int]  # picture, line, score from 1 to 5


def shipped_judgements() -> list[Judgement]:
    with (files("memebot_corpus") / JUDGEMENTS).open(encoding="utf-8") as file:
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(picture, line, int(score)) for picture, line, score in rows]


@torch.no_grad()
def judged_signals(
    judgements: Iterable[Judgement], data: Path, weights: Path, cache: Path
) -> tuple[dict[str, Tensor], Tensor]:
    """The signals and the score of each judgement whose line this model could post there."""
    writer, lens, features = Writer(weights), Lens.load(weights), Features(cache)
    positions = {line: position for position, line in enumerate(writer.repertoire.lines)}
    by_picture: dict[str, list[tuple[int, int]]] = {}
    for picture, text, score in judgements:
        if text in positions:
            by_picture.setdefault(picture, []).append((positions[text], score))
    names, rows, scores = list(by_picture), [], []
    seen = zip(names, features.grids(data, names), features.pictures(data, names), strict=True)
    for name, grid, embedding in seen:
        sight, match = Sight(lens.narrow(grid), embedding), writer.matcher.match(embedding)
        signals, memory = (
            writer.signals(Brief(sight, match, random.Random())),
            writer.memory(sight, match),
        )
        for line, score in by_picture[name]:
            if match.logits[writer.repertoire.line_scenes[line]].isfinite():
                sentence = writer.decoder.vocabulary.encode(
                    words_of(writer.repertoire.caption(line))
                )
                gain = writer.gain(line, -float(writer.decoder.surprise([sentence], memory)))
                rows.append({n: float(v[line]) for n, v in signals.items()} | {"lstm_gain": gain})
                scores.append(score)
    return {name: torch.tensor([row[name] for row in rows]) for name in rows[0]}, torch.tensor(
        scores
    )


def fit_ranker(signals: dict[str, Tensor], scores: Tensor) -> Ranker:
    """One logistic model for two questions, does it fit and does it get a laugh."""
    table = torch.stack(list(signals.values()), dim=1)
    spread = table.std(0).clamp(min=1e-6)
    table = (table - table.mean(0)) / spread
    answers = torch.stack([scores >= FITS, scores >= LAUGHS], dim=1).float()
    slopes, offsets = (torch.zeros(n, requires_grad=True) for n in (len(signals), 2))
    optimiser = torch.optim.LBFGS([slopes, offsets], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        error = binary_cross_entropy_with_logits((table @ slopes)[:, None] + offsets, answers)
        total = error + PENALTY * slopes.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    weights = (slopes.detach() / spread).tolist()
    return Ranker(**{name: round(w, 4) for name, w in zip(signals, weights, strict=True)})
