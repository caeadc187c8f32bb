"""How often captions fit and get a laugh on held-out pictures, and what each part adds.

    python -m benchmarks.captions sheets --data DIR --out DIR [--anchor DIR]
    python -m benchmarks.captions tally --out DIR

In between, a judge who sees only `judge/` scores each caption in `judge/scores.txt`.
"""

import math
import random
from dataclasses import replace
from pathlib import Path

import click
import torch

from benchmarks.judging import read_scores, write_sheets
from bot.settings import load_settings
from inference.captioner.corpus import read_scenes
from inference.captioner.models import Viewing
from inference.maker import MemeMaker
from inference.orders import Order
from inference.pictures import open_picture
from inference.training.features import Features
from inference.training.photos import HELD_OUT_ONE_IN, is_held_out, pictures_in
from inference.training.ranker import FITS, LAUGHS


def without_each_part(maker: MemeMaker, viewing: Viewing) -> dict[str, str]:
    writer = maker.models.writer
    brief, known = viewing.brief(Order(b"", seed=0)), writer.repertoire
    blank = replace(brief.sight, grid=torch.zeros_like(brief.sight.grid))
    unsuited = brief.match.logits.isinf()[known.line_scenes]
    ranked = writer.ranker.weigh(writer.signals(brief)).masked_fill(unsuited, -torch.inf)
    of_nearest_scene = (known.line_scenes == brief.match.nearest(1)).nonzero()[:, 0].tolist()
    return {
        "no CNN grid": writer.recall(replace(brief, sight=blank))[0].caption.line,
        "no LSTM": known.lines[int(ranked.argmax())],
        "no ranker": known.lines[random.choice(of_nearest_scene)],
    }


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--data", type=Path, required=True)
@click.option("--out", type=Path, required=True)
@click.option("--anchor", type=Path, help="Another corpus, for a line of its nearest scene.")
def sheets(data: Path, out: Path, anchor: Path | None) -> None:
    random.seed(0)
    maker, light, entries = MemeMaker(), MemeMaker(light=True), {}
    if anchor:
        others = read_scenes(*sorted(anchor.glob("*.txt")))
        vectors = Features(load_settings().home / "cache").texts([s.description for s in others])
    for name in filter(is_held_out, pictures_in(data, *HELD_OUT_ONE_IN)):
        order = Order((data / name).read_bytes(), seed=0)
        viewing = Viewing(maker.models, open_picture(order.picture).views())
        if viewing.match.grim:
            print(f"passed on {name}")
            continue
        entries[name] = {
            "default": maker.captions(order, 1)[0].caption.line,
            "wild": maker.captions(replace(order, wild=True), 1)[0].caption.line,
            **without_each_part(maker, viewing),
        }
        lit = Viewing(light.models, open_picture(order.picture).views())
        entries[name]["light"] = light.models.writer.recall(lit.brief(order))[0].caption.line
        if anchor:
            nearest = others[int((vectors @ viewing.sight.embedding).argmax())]
            entries[name]["anchor"] = random.choice(nearest.lines).caption.line
    write_sheets(entries, data, out)


@main.command()
@click.option("--out", type=Path, required=True)
def tally(out: Path) -> None:
    for kind in ("photos/", "photos/coco", "photos/imagenet", "newyorker/"):
        for writer, rows in sorted(read_scores(out).items()):
            scores = [score for picture, _, score in rows if picture.startswith(kind)]
            pictures = len({picture for picture, _, _ in rows if picture.startswith(kind)})
            shares = [sum(s >= bar for s in scores) / len(scores) for bar in (FITS, LAUGHS)]
            fits, laughs = (
                f"{p:.0%} ± {1.96 * math.sqrt(p * (1 - p) / pictures):.0%}" for p in shares
            )
            print(f"{kind:16} {writer:12} {pictures:4} pictures  fits {fits:10} laughs {laughs}")


if __name__ == "__main__":
    main()
