"""Every chat feature, each written once for all platforms."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.features import (
    about,
    ballots,
    chat_settings,
    entries,
    games,
    insight,
    leaderboard,
    memes,
    moderation,
    operator,
    privacy,
    results,
    stats,
    votes,
)
from bot.turn import Turn


@dataclass(frozen=True)
class Feature:
    run: Callable[[Turn], Awaitable[None]]
    summary: str = ""  # for the platforms' command menus; without one it is not listed
    slow: bool = False  # it needs a picture and the models, and so a place in the queue
    public: bool = False  # quick, and yet for the whole chat to see
    asks: bool = False  # it opens a form, which must be the first answer to a press
    # Refuses before a slow press is acknowledged, while the answer can still be private.
    check: Callable[[Turn], Awaitable[object]] | None = None
    admin: bool = False
    operator: bool = False  # only for those named in `Settings.operators`


COMMANDS = {
    "meme": Feature(memes.meme, "Turn a picture into a meme", slow=True),
    "poll": Feature(games.poll, "Vote among my captions for a picture", slow=True),
    "battle": Feature(games.battle, "Caption a picture in secret, against me", slow=True),
    "top": Feature(leaderboard.top, "The best memes and the funniest people", public=True),
    "stats": Feature(stats.stats, "How the jokes are landing, with a chart", slow=True),
    "why": Feature(insight.why, "Show what I saw in a meme's picture", slow=True),
    "describe": Feature(insight.describe, "Describe a picture in plain words", slow=True),
    "help": Feature(about.explain_bot, "What I can do"),
    "start": Feature(about.start),
    "privacy": Feature(privacy.privacy, "What I keep, and what I don't"),
    "forgetme": Feature(privacy.ask_to_forget, "Delete what I have on you, and leave you out"),
    "countme": Feature(privacy.count_me, "Agree that I learn from your votes in this chat"),
    "report": Feature(moderation.report),
    "remove": Feature(moderation.remove, admin=True),
    "reports": Feature(moderation.list_reports, "Admins: see reported memes", admin=True),
    "settings": Feature(chat_settings.settings, "Admins: this chat's settings", admin=True),
    "retrain": Feature(operator.retrain, "Operators: retrain on the votes", operator=True),
    "models": Feature(operator.models, "Operators: list the models", operator=True),
    "rollback": Feature(operator.rollback, "Operators: go back to an earlier model", operator=True),
}

BUTTONS = {
    "funny": Feature(votes.vote),
    "unfunny": Feature(votes.vote),
    "another": Feature(memes.another, slow=True),
    "uphold": Feature(moderation.uphold, admin=True),
    "keep": Feature(moderation.keep, admin=True),
    "enter": Feature(entries.enter, asks=True),
    "entry": Feature(entries.take_entry),
    "pick": Feature(ballots.pick),
    "advance": Feature(results.advance, slow=True, check=results.game_to_advance),
    "show": Feature(leaderboard.show),
    "forgetme": Feature(privacy.forget),
    **{name: COMMANDS[name] for name in ("why", "report", "remove", "settings", "top", "countme")},
}

SCHEDULED = {
    "advance": BUTTONS["advance"],
    "weekly": Feature(leaderboard.meme_of_the_week),
    "joined": Feature(privacy.greet),
}
