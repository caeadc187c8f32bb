"""How much of the gap to a bot that knows a chat's taste is closed after 200 votes.

python -m benchmarks.taste --data DIR [--seeds 3]
"""

import asyncio
import random
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import click
import numpy as np
from torch.nn.functional import normalize

from benchmarks.crowds import KEYWORDS, Gallery, GalleryMaker, Likes, Platform, likes_words
from benchmarks.intervals import mean_with_interval
from bot.events import Chat
from bot.settings import Settings, load_settings
from inference.captioner.repertoire import Repertoire
from inference.ethics.multilingual import MultilingualEncoder
from inference.hub import shipped_weights
from inference.orders import Caption, Order, Reception

VOTES, TEST_PICTURES, PICTURES = 200, 30, 200
MEANINGS = {
    "health": "doctors, illness and the body",
    "crime": "crime, police, courts and confessions",
    "awkward": "embarrassment and awkward moments with other people",
}
LIKED_SHARE = 0.08
BOTS = ("frozen", "learner", "knowing")
CHAT = Chat("simulation", "chat")


def likes_meanings(repertoire: Repertoire) -> dict[str, Likes]:
    """The lines nearest to a phrase, by a sentence encoder that the learner does not use."""
    encoder = MultilingualEncoder({})

    @cache
    def vector(text: str) -> np.ndarray:
        pooled = encoder.pool([encoder.tokens(text)])[0]
        return pooled / np.linalg.norm(pooled)

    def near(phrase: str) -> Likes:
        lines = random.Random(0).sample(range(len(repertoire.lines)), 500)
        sample = [vector(repertoire.caption(line).text) @ vector(phrase) for line in lines]
        bar = np.quantile(sample, 1 - LIKED_SHARE)
        return lambda caption: bool(vector(caption.text) @ vector(phrase) > bar)

    return {name: near(phrase) for name, phrase in MEANINGS.items()}


@cache
def frozen_captions(maker: GalleryMaker, picture: str) -> list[Caption]:
    return [choice.caption for choice in maker.captions(Order(picture.encode(), seed=0), 10)]


async def simulate(maker: GalleryMaker, likes: Likes, seed: str) -> dict[str, np.ndarray]:
    """Each bot's laugh rate, misfit and sameness on new pictures, on which nobody votes."""
    chance, votes, picks = random.Random(seed), 0, defaultdict(list)
    pictures = chance.sample(maker.usable, len(maker.usable))
    tests, others = pictures[:TEST_PICTURES], pictures[TEST_PICTURES:]
    with tempfile.TemporaryDirectory() as home:
        platform = Platform(Settings(home=home, _env_file=None), maker)
        for picture in others:
            message, caption = await platform.meme(CHAT, picture)
            laugh_chance = maker.laugh_chance(picture, caption, likes)
            votes += await platform.react(CHAT, message, laugh_chance, chance)
            if votes >= VOTES:
                break
        for picture in tests:
            avoid = platform.services.store.posts.keys_to_avoid(CHAT)
            order = Order(picture.encode(), avoid=avoid, seed=0)
            unused = [c for c in frozen_captions(maker, picture) if c.key not in avoid]
            frozen = unused[0] if unused else maker.captions(order, 1)[0].caption
            contenders = maker.models.taste.contenders(maker.viewing(picture).brief(order))
            liked = filter(likes, map(maker.models.writer.repertoire.caption, contenders.tolist()))
            picks["frozen"].append(frozen)
            picks["knowing"].append(next(liked, frozen))
            picks["learner"].append((await platform.meme(CHAT, picture))[1])
        platform.close()
    return {bot: measure(maker, tests, picks[bot], likes) for bot in BOTS}


def measure(
    maker: GalleryMaker, pictures: list[str], captions: list[Caption], likes: Likes
) -> np.ndarray:
    writer, pairs = maker.models.writer, list(zip(pictures, captions, strict=True))
    vectors = normalize(
        writer.repertoire.line_vectors[[writer.positions[c.line] for c in captions]]
    )
    return np.array(
        [
            np.mean([maker.laugh_chance(*pair, likes) for pair in pairs]),
            np.mean([maker.misfit(*pair) for pair in pairs]),
            float((vectors @ vectors.T).fill_diagonal_(0).amax(1).mean()),
        ]
    )


def report(name: str, runs: list[dict[str, np.ndarray]], has_taste: bool = True) -> None:
    frozen, learner, knowing = (np.array([run[bot][0] for run in runs]) for bot in BOTS)
    rates = f"{name}: frozen {frozen.mean():.1%}, learner {learner.mean():.1%}"
    if has_taste:
        shares = (learner - frozen) / (knowing - frozen).mean()
        closed = mean_with_interval(shares, ".0%") if len(runs) > 5 else f"{shares.mean():.0%}"
        rates += f", knowing {knowing.mean():.1%}, gap closed {closed}"
    print(rates, flush=True)


def report_speed(maker: GalleryMaker) -> None:
    known, chance = maker.models.writer.repertoire, random.Random(0)
    lines = chance.sample(range(len(known.lines)), 5000)
    history = tuple(Reception(known.caption(i), None, chance.randrange(3), 1) for i in lines)
    order = Order(maker.usable[0].encode())
    for posts in (500, 5000):
        started = time.thread_time()
        for _ in range(50):
            maker.viewing(maker.usable[0]).brief(replace(order, history=history[:posts]))
        print(f"taste with {posts} past posts: {(time.thread_time() - started) * 20:.1f} ms")


@click.command()
@click.option("--data", type=Path, required=True)
@click.option("--weights", type=Path, default=shipped_weights)
@click.option("--seeds", type=click.IntRange(2), default=3)
def main(data: Path, weights: Path, seeds: int) -> None:
    maker = GalleryMaker(weights, Gallery(data, weights, load_settings().home / "cache", PICTURES))

    def chats(name: str, likes: Likes) -> list[dict[str, np.ndarray]]:
        return [asyncio.run(simulate(maker, likes, f"{name} {seed}")) for seed in range(seeds)]

    families = {
        "keywords": {name: likes_words(words) for name, words in KEYWORDS.items()},
        "meanings": likes_meanings(maker.models.writer.repertoire),
    }
    everything = []
    for family, tastes in families.items():
        runs = []
        for name, likes in tastes.items():
            runs += chats(name, likes)
            report(name, runs[-seeds:])
        report(f"all {family}", runs)
        everything += runs
    report("all", everything)
    report("no taste", chats("none", lambda _: False), has_taste=False)
    for bot in BOTS:
        _, misfit, sameness = np.mean([run[bot] for run in everything], axis=0)
        print(f"{bot}: misfit {misfit:.2f}, likeness to its most similar caption {sameness:.2f}")
    report_speed(maker)


if __name__ == "__main__":
    main()
