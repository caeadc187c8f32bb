"""What /retrain promotes, what that gains a new chat, and how long it takes.

python -m benchmarks.retraining --data DIR [--seeds 3] [--only shared|random|one-chat|time]
"""

import asyncio
import os
import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
import numpy as np

from benchmarks.crowds import (
    KEYWORDS,
    Gallery,
    GalleryMaker,
    Platform,
    likes_words,
    record_votes,
)
from benchmarks.intervals import mean_with_interval
from bot.events import Chat
from bot.learning.runs import Outcome, Runs
from bot.settings import Settings, load_settings
from inference.captioner.writer import Writer
from inference.hub import promote, shipped_weights
from inference.orders import Choice, Order, Origin

PICTURES, TEST_PICTURES = 300, 100
CHATS, VOTES_EACH = 5, 250
OPERATOR = Chat("web", "operator", private=True)
LIKES = likes_words(f"{KEYWORDS['office']} {KEYWORDS['money']}")


@contextmanager
def new_bot(maker: GalleryMaker) -> Iterator[Platform]:
    weights = maker.models.writer.weights
    with tempfile.TemporaryDirectory() as home:
        promote(shutil.copytree(weights, Path(home, "models", "20200101-000000")))
        with closing(Platform(Settings(home=home, _env_file=None), maker)) as platform:
            yield platform
        maker.use(weights)


async def retrain(platform: Platform) -> Outcome:
    _, reply = await platform.command(OPERATOR, "retrain")
    outcome = Runs(platform.services.settings.home).last()
    assert outcome, reply.text
    return outcome


def first_memes(maker: GalleryMaker) -> np.ndarray:
    """The laugh rate and the misfit in a chat with no history, on pictures never posted."""
    rows = []
    for picture in maker.usable[:TEST_PICTURES]:
        caption = maker.captions(Order(picture.encode(), seed=0), 1)[0].caption
        rows.append((maker.laugh_chance(picture, caption, LIKES), maker.misfit(picture, caption)))
    return np.mean(rows, axis=0)


async def shared_taste(maker: GalleryMaker, seeds: int) -> None:
    before, gains = first_memes(maker), []
    for seed in range(seeds):
        chance = random.Random(seed)
        with new_bot(maker) as platform:
            for chat in (Chat("simulation", str(number)) for number in range(CHATS)):
                votes = 0
                while votes < VOTES_EACH:
                    picture = chance.choice(maker.usable[TEST_PICTURES:])
                    message, caption = await platform.meme(chat, picture)
                    laugh_chance = maker.laugh_chance(picture, caption, LIKES)
                    votes += await platform.react(chat, message, laugh_chance, chance)
            print((await retrain(platform)).message, flush=True)
            gains.append(first_memes(maker) - before)
    laughs, misfits = np.transpose(gains)
    print(f"a new chat's laugh rate: {before[0]:.1%}, changed by {mean_with_interval(laughs)}")
    print(f"its misfit: {before[1]:.2f}, changed by {mean_with_interval(misfits, '.2f')}")


def every_line(writer: Writer) -> list[Choice]:
    known = writer.repertoire
    lines = range(len(known.lines))
    return [Choice(known.caption(line), Origin.RECALLED, known.scene_of(line)) for line in lines]


async def random_votes(maker: GalleryMaker, seeds: int, loud_votes: int = 0) -> None:
    """`loud_votes` come from one more chat, the only one with a taste."""
    choices, results = every_line(maker.models.writer), Counter()
    for seed in range(seeds):
        with new_bot(maker) as platform:
            store = platform.services.store
            for chat in (Chat("simulation", str(number)) for number in range(CHATS)):
                record_votes(store, chat, choices, lambda _: False, VOTES_EACH, seed)
            record_votes(store, Chat("simulation", "loud"), choices, LIKES, loud_votes, seed)
            results[(await retrain(platform)).result] += 1
    print(f"random votes, and {loud_votes:,} from one chat with a taste: {dict(results)}")


async def timing(maker: GalleryMaker) -> None:
    """Captions are drawn from the whole repertoire, so that few repeat: the costliest case."""
    choices = every_line(maker.models.writer)
    for votes in (10_000, 100_000):
        with new_bot(maker) as platform:
            for chat in (Chat("simulation", str(number)) for number in range(20)):
                record_votes(platform.services.store, chat, choices, LIKES, votes // 20)
            started, spent = time.monotonic(), sum(os.times()[2:4])
            outcome = await retrain(platform)
            seconds, cpu = time.monotonic() - started, sum(os.times()[2:4]) - spent
            print(f"{votes:,} votes: {seconds:.0f} s, {cpu:.0f} s of CPU. {outcome.message}")


@click.command()
@click.option("--data", type=Path, required=True)
@click.option("--weights", type=Path, default=shipped_weights)
@click.option("--seeds", type=click.IntRange(2), default=3)
@click.option("--only", type=click.Choice(["shared", "random", "one-chat", "time"]), multiple=True)
def main(data: Path, weights: Path, seeds: int, only: tuple[str, ...]) -> None:
    maker = GalleryMaker(weights, Gallery(data, weights, load_settings().home / "cache", PICTURES))
    parts = {
        "shared": lambda: shared_taste(maker, seeds),
        "random": lambda: random_votes(maker, 3 * seeds),
        "one-chat": lambda: random_votes(maker, seeds, loud_votes=10_000),
        "time": lambda: timing(maker),
    }
    for name in only or parts:
        asyncio.run(parts[name]())


if __name__ == "__main__":
    main()
