"""Fit the ranker to model-labelled judgements of (picture, caption) pairs."""

import csv
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from tqdm import tqdm

from inference.captioner.eyes import Lens, Sight
from inference.captioner.ranker import Ranker
from inference.captioner.vocabulary import words_of
from inference.captioner.writer import Brief, Writer
from inference.training.features import Features
from inference.training.linear import ridge

JUDGEMENTS = "judgements.tsv"
FITS, LAUGHS = 3, 4
LOGITS_PER_CHANCE = 4.5  # the slope of the logit near the rates that captions get
# The larger its penalty, the less freely a group of weights follows the judgements.
PENALTIES = {"scene_trust": 8.0, "match_emphasis": 0.04, "wording": 30.0}
SIGNAL_PENALTY = 1.0
Judgement = tuple[str, str, int]  # picture, line, score from 1 to 5
# The inputs and the scores of the lines that were judged on one picture.
Contest = tuple[dict[str, Tensor], Tensor]


def shipped_judgements() -> list[Judgement]:
    with (files("memebot_corpus") / JUDGEMENTS).open(encoding="utf-8") as file:
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(picture, line, int(score)) for picture, line, score in rows]


@torch.no_grad()
def contests(
    judgements: Iterable[Judgement], data: Path, weights: Path, cache: Path
) -> Iterator[Contest]:
    """Lines that this model could not post on their picture are left out."""
    writer, lens, features = Writer(weights), Lens.load(weights), Features(cache)
    known, judged = writer.repertoire, defaultdict(list)
    for picture, text, score in judgements:
        if text in writer.positions:
            judged[picture].append((writer.positions[text], score))
    names = list(judged)
    seen = zip(names, features.grids(data, names), features.pictures(data, names), strict=True)
    for name, grid, embedding in tqdm(seen, total=len(names), desc="ranker"):
        sight, match = Sight(lens.narrow(grid), embedding), writer.matcher.match(embedding)
        suited = [row for row in judged[name] if match.logits[known.line_scenes[row[0]]].isfinite()]
        if len(suited) < 2:
            continue
        lines, scores = map(list, zip(*suited, strict=True))
        sentences = [writer.decoder.vocabulary.encode(words_of(known.caption(i))) for i in lines]
        surprises = writer.decoder.surprise(sentences, writer.memory(sight, match))
        gains = [writer.gain(i, -float(s)) for i, s in zip(lines, surprises, strict=True)]
        signals = writer.signals(Brief(sight, match, random.Random()))
        del signals["experience"]
        scenes = known.scene_vectors[known.line_scenes[lines]]
        inputs = {name: values[lines, None] for name, values in signals.items()} | {
            "lstm_gain": torch.tensor(gains)[:, None],
            "scene_trust": scenes,
            "match_emphasis": scenes * embedding,
            "wording": known.line_vectors[lines],
        }
        yield inputs, torch.tensor(scores)


def fit_ranker(judged: Iterable[Contest]) -> Ranker:
    """Only differences between lines on one picture count, since only those decide a ranking."""
    tables, targets = [], []
    for inputs, scores in judged:
        scales = {name: PENALTIES.get(name, SIGNAL_PENALTY) ** -0.5 for name in inputs}
        table = torch.cat([inputs[name] * scales[name] for name in inputs], dim=1)
        success = ((scores >= FITS).float() + (scores >= LAUGHS).float()) / 2 * LOGITS_PER_CHANCE
        tables.append(table - table.mean(0))
        targets.append(success - success.mean())
    slopes, _ = ridge(torch.cat(tables), torch.cat(targets), strength=1.0)
    parts = slopes.split([values.shape[1] for values in inputs.values()])
    fitted = {name: part * scales[name] for name, part in zip(inputs, parts, strict=True)}
    weights: dict[str, Any] = {
        name: slope if name in PENALTIES else round(float(slope), 4)
        for name, slope in fitted.items()
    }
    return Ranker(**weights)
