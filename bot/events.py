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
    context: Any = field(default=None, repr=False)  # the adapter's own, for answering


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


Event = Request | Reaction | ChatMoved


def split_command(text: str) -> tuple[str, str]:
    """`/meme about cats` gives `meme` and `about cats`. Plain text has an empty command."""
    if not text.lstrip().startswith("/"):
        return "", text.strip()
    command, *rest = text.split(maxsplit=1)
    return command[1:].lower(), "".join(rest).strip()
