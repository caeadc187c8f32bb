"""The figures of the operator's page, over all chats. They name no chat and no person."""

from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bot.storage import Store
from bot.storage.scores import Score, add_up

DAYS, CAPTIONS = 90, 8


def read_dashboard(home: Path) -> dict[str, Any]:
    """On a connection of its own, so that it can run in a thread while the bot answers."""
    with closing(Store(home)) as store:
        trend = store.scores.trend(None, DAYS, only_own=True)
        versions = store.scores.by_version(None)
        best, worst = (store.scores.captions(side, CAPTIONS) for side in (True, False))
    own = [score for score in versions if score.label]
    return {
        "total": _plain(add_up(own)),
        "members": _plain(add_up([score for score in versions if not score.label])),
        "days": [_plain(day) for day in trend.days],
        "weeks": [_plain(week) for week in trend.weeks],
        "versions": [_plain(score) for score in own],
        "best": [_plain(score) for score in best],
        "worst": [_plain(score) for score in worst],
    }


def _plain(score: Score) -> dict[str, Any]:
    return asdict(score) | {"votes": score.votes, "rate": score.laugh_rate}
