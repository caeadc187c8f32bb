"""What happens in a chat, in terms that every platform shares."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Chat:
    """A group, channel or private conversation. Topics and threads belong to their parent."""

    platform: str
    id: str
    private: bool = False


@dataclass(frozen=True)
class MessageRef:
    id: str
    thread: str | None = None


@dataclass(frozen=True)
class Attachment:
    """A file that the platform holds. The adapter can fetch it by `ref`, also after a restart."""

    ref: str
    size: int | None = None


@dataclass(frozen=True)
class Request:
    """A command, a picture or a press of a button."""

    id: str  # the same when the platform delivers it twice
    chat: Chat
    member: str
    command: str = ""  # empty for a plain message
    text: str = ""
    pictures: tuple[Attachment, ...] = ()
    subject: str | None = None  # the message that was replied to, or that holds the button
    thread: str | None = None
    pressed: bool = False
    addressed: bool = True  # false for a photo that was merely posted in a group
    context: Any = field(default=None, repr=False)  # the adapter's own; None if scheduled
    scheduled: bool = False  # made by the clock or the platform, and not by a member
    name: str = field(default="", repr=False)  # the member's, as the chat shows it
    anonymous: bool = False  # sent as a group or channel, so `member` is many people
    guest: bool = False  # a player at somebody else's web chat
    custom_emoji: tuple[tuple[str, str], ...] = ()  # each as `text` shows it, and as a reaction


@dataclass(frozen=True)
class Reaction:
    chat: Chat
    message: str


@dataclass(frozen=True)
class ReactionsSet(Reaction):
    """All of one member's reactions to a message. An empty set takes them back."""

    member: str
    emojis: frozenset[str]


@dataclass(frozen=True)
class ReactionToggled(Reaction):
    member: str
    emoji: str
    added: bool
    burst: bool = False  # Discord counts super reactions apart


@dataclass(frozen=True)
class ReactionsCleared(Reaction):
    emoji: str | None = None  # None clears every emoji


@dataclass(frozen=True)
class ReactionTotals(Reaction):
    """Absolute counts, from a chat whose reactions are anonymous."""

    counts: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class ChatMoved:
    chat: Chat
    to: Chat


@dataclass(frozen=True)
class PollVote:
    """An added answer replaces the member's last one. Adding None takes it back."""

    platform: str
    poll: str
    member: str
    answer: str | None
    added: bool = True


@dataclass(frozen=True)
class ChatGone:
    """The bot was removed or blocked, or the chat was deleted."""

    chat: Chat


@dataclass(frozen=True)
class Servers:
    """Every server that the bot is in now. Their chats have ids like `server/channel`."""

    platform: str
    account: str
    ids: frozenset[str]


@dataclass(frozen=True)
class Connected:
    """The adapter can send now."""

    missed_reactions: bool = False  # the platform replays none, but lets them be read


@dataclass(frozen=True)
class Tick:
    """Time to see whether anything is due."""


Event = Request | Reaction | PollVote | ChatMoved | ChatGone | Servers | Connected | Tick


def split_command(text: str) -> tuple[str, str]:
    """`/meme about cats` gives `meme` and `about cats`. Plain text has an empty command."""
    if not text.lstrip().startswith("/"):
        return "", text.strip()
    command, *rest = text.split(maxsplit=1)
    return command[1:].lower(), "".join(rest).strip()
