"""What the chat features need from a platform, and what a platform needs from them."""

import asyncio
from dataclasses import dataclass
from typing import Protocol

from bot.events import Attachment, Chat, Event, MessageRef, ReactionToggled, Request
from inference.orders import Rendered, Target


@dataclass(frozen=True)
class Button:
    label: str
    action: str  # a key of `bot.features.BUTTONS`
    argument: str = ""
    due_in: int | None = None  # seconds until a page that cannot be sent to presses it itself

    @property
    def data(self) -> str:
        """What the platform hands back on a press. `split_command` reads it."""
        return f"/{self.action} {self.argument}"


@dataclass(frozen=True)
class Reply:
    """A message from the bot. Its text is always shown as it is, never as markup."""

    text: str = ""
    buttons: tuple[tuple[Button, ...], ...] = ()
    file: Rendered | None = None
    alt_text: str = ""
    about: MessageRef | None = None  # an earlier message to point at


@dataclass(frozen=True)
class Question:
    """Asks one member for text that the chat must not see."""

    title: str
    hint: str
    action: str  # the key of `bot.features.BUTTONS` that gets the answer
    max_chars: int


@dataclass(frozen=True)
class NativePoll:
    id: str
    message: str
    answers: tuple[str, ...]  # their ids, in the order given


@dataclass(frozen=True)
class PollResult:
    votes: int
    voters: frozenset[str] | None = None  # None where the platform does not list them


@dataclass(frozen=True)
class Limits:
    target: Target
    download_bytes: int
    text_chars: int
    alt_text: bool  # whether a picture can carry a description
    asks_in_private: bool = False  # a `Question` is answered by a private message, not a form
    players: bool = False  # several people can share a private chat


class Inbox(Protocol):
    def submit(self, event: Event) -> asyncio.Task[None]:
        """Start handling an event. The task reports its own errors and never fails."""

    async def drain(self) -> None:
        """Finish the work in hand, and turn new pictures away meanwhile."""


class Adapter(Protocol):
    name: str
    platform: str
    sends_unasked: bool
    how_to: str  # how a member hands over a picture here

    async def serve(self, inbox: Inbox, stop: asyncio.Event) -> None:
        """Submit events until `stop`, drain the inbox, then disconnect.

        Raises `MemebotError` for a fault that only the operator can mend.
        """

    def limits(self, request: Request) -> Limits: ...

    async def acknowledge(self, request: Request, slow: bool, public: bool) -> None:
        """Tell the platform that an answer is coming."""

    async def download(self, request: Request, attachment: Attachment, max_bytes: int) -> bytes:
        """Raises `downloads.Gone` or `downloads.TooBig`. The caller limits the time."""

    async def post(self, request: Request, reply: Reply) -> str:
        """Answer for the whole chat to see, and return the new message's id."""

    async def say(self, request: Request, reply: Reply) -> None:
        """Answer in place, disturbing the others as little as the platform allows."""

    async def whisper(self, request: Request, text: str) -> bool:
        """Tell this member alone. False if the platform has no way to reach them."""

    async def redraw(self, request: Request, reply: Reply) -> None:
        """Replace the buttons of the pressed message, and its text if the reply has any."""

    async def remove_buttons(self, request: Request, message: MessageRef) -> None:
        """As far as the platform lets it."""

    async def ask(self, request: Request, question: Question) -> None:
        """The first and only answer to a press."""

    async def open_poll(
        self, request: Request, question: str, answers: list[str], seconds: int
    ) -> NativePoll | None:
        """One that stays open at least this long. None if the chat cannot have one."""

    async def close_poll(self, request: Request, message: MessageRef) -> dict[str, PollResult]:
        """By answer id. Empty if the platform no longer tells."""

    async def read_reactions(self, chat: Chat, message: MessageRef) -> list[ReactionToggled] | None:
        """People's reactions as they stand. None if they cannot be read."""

    async def delete(self, request: Request, message: MessageRef) -> bool:
        """Delete one of the bot's messages. False if the platform does not let it."""

    async def is_admin(self, request: Request) -> bool: ...

    async def photo_obstacle(self, request: Request) -> str | None:
        """What hides this chat's unaddressed photos from the bot, and how to mend it."""
