"""Every chat feature, each written once for all platforms."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.features import about, chat_settings, insight, memes, moderation, votes
from bot.turn import Turn


@dataclass(frozen=True)
class Feature:
    run: Callable[[Turn], Awaitable[None]]
    summary: str = ""  # for the platforms' command menus; without one it is not listed
    slow: bool = False  # it needs a picture and the models, and so a place in the queue
    admin: bool = False
    operator: bool = False  # only for those named in `Settings.operators`


COMMANDS = {
    "meme": Feature(memes.meme, "Turn a picture into a meme", slow=True),
    "why": Feature(insight.why, "Show what I saw in a meme's picture", slow=True),
    "describe": Feature(insight.describe, "Describe a picture in plain words", slow=True),
    "help": Feature(about.explain_bot, "What I can do"),
    "start": Feature(about.explain_bot),
    "privacy": Feature(about.privacy, "What I keep, and what I don't"),
    "report": Feature(moderation.report),
    "remove": Feature(moderation.remove, admin=True),
    "reports": Feature(moderation.list_reports, "Admins: see reported memes", admin=True),
    "settings": Feature(chat_settings.settings, "Admins: this chat's settings", admin=True),
}

BUTTONS = {
    "funny": Feature(votes.vote),
    "unfunny": Feature(votes.vote),
    "another": Feature(memes.another, slow=True),
    "uphold": Feature(moderation.uphold, admin=True),
    "keep": Feature(moderation.keep, admin=True),
    **{name: COMMANDS[name] for name in ("why", "report", "remove", "settings")},
}
