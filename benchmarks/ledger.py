"""What `/top`, `/stats`, the dashboard and a vote cost as a chat's votes grow.

Each size is one chat of 200 members over a year, with 20 votes a meme. The figures are the median
CPU time of the database work, with the sizes taken in turn so that load hits them alike.
"""

import random
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

import click

from bot.adapters.web.dashboard import read_dashboard
from bot.days import DAY, last_days
from bot.events import Chat, Request
from bot.storage import Store
from inference.orders import Caption, Choice, Origin

CHAT = Chat("telegram", "-1")
MEMBERS, VOTES_A_MEME, CAPTIONS, REPEATS = 200, 20, 5000, 31


def fill(store: Store, votes: int) -> list[int]:
    chance, memes, posts = random.Random(0), votes // VOTES_A_MEME, []
    people = [store.members.person(Request("", CHAT, str(number))) for number in range(MEMBERS)]
    with store.db.atomic():
        for number in range(memes):
            line = Caption(f"caption {chance.randrange(CAPTIONS)}")
            choice = Choice(line, Origin.RECALLED, "a scene", f"v{12 * number // memes}")
            post = store.posts.add_entry(CHAT, None, choice, chance.choice(people))
            posted = int(time.time() - 365 * DAY * (1 - number / memes))
            store.db.table("posts").update(post, {"shown": True, "created_at": posted})
            cast = [
                (post, who, chance.random() < 0.6) for who in chance.sample(people, VOTES_A_MEME)
            ]
            store.db.conn.executemany("INSERT INTO votes VALUES (?, ?, ?)", cast)
            store.ledger.update(post)
            posts.append(post)
    return posts


def jobs(home: Path, store: Store, post: int) -> dict[str, Callable[[], object]]:
    scores = store.scores

    def top(days: range | None) -> object:
        return scores.best_memes(CHAT, days, 5), scores.best_people(CHAT, days, 5)

    return {
        "/top": lambda: top(last_days(7)),
        "/top all": lambda: top(None),
        "/stats": lambda: (scores.by_version(CHAT), scores.trend(CHAT, 30, False)),
        "The dashboard": lambda: read_dashboard(home),
        "One vote": lambda: store.feedback.toggle_vote(post, Request("", CHAT, "0"), True),
        "A chat's history": lambda: store.receptions.history(CHAT, need_consent=False),
    }


@click.command(help=__doc__)
@click.argument("sizes", type=click.IntRange(min=VOTES_A_MEME), nargs=-1)
def main(sizes: tuple[int, ...]) -> None:
    sizes = sizes or (10_000, 1_000_000)
    with ExitStack() as stack:
        all_jobs = []
        for size in sizes:
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            store = stack.enter_context(closing(Store(home)))
            all_jobs.append(jobs(home, store, fill(store, size)[-1]))
        print("| Votes |", *(f"{size:,} |" for size in sizes))
        for name in all_jobs[0]:
            rounds = [[milliseconds(each[name]) for each in all_jobs] for _ in range(REPEATS)]
            print(
                f"| {name} |",
                *(f"{statistics.median(ms):.2f} ms |" for ms in zip(*rounds, strict=True)),
            )


def milliseconds(job: Callable[[], object]) -> float:
    started = time.process_time()
    job()
    return 1000 * (time.process_time() - started)


if __name__ == "__main__":
    main()
