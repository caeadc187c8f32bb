"""What the chat features need from a platform, and what a platform needs from them."""

import asyncio
from dataclasses import dataclass
from typing import Protocol

from bot.events import Attachment, Event, MessageRef, Request
from inference.orders import Rendered, Target


@dataclass(frozen=True)
class Button:
    label: str
    action: str  # a key of `bot.features.BUTTONS`
    argument: str = ""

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
class Limits:
    target: Target
    download_bytes: int
    text_chars: int
    alt_text: bool  # whether a picture can carry a description


class Inbox(Protocol):
    def submit(self, event: Event) -> asyncio.Task[None]:
        """Start handling an event. The task reports its own errors and never fails."""

    async def drain(self) -> None:
        """Finish the work in hand, and turn new pictures away meanwhile."""


class Adapter(Protocol):
    name: str
    how_to: str  # how a member hands over a picture here

    async def serve(self, inbox: Inbox, stop: asyncio.Event) -> None:
        """Submit events until `stop`, drain the inbox, then disconnect.

        Raises `MemebotError` for a fault that only the operator can mend.
        """

    def limits(self, request: Request) -> Limits: ...

    async def acknowledge(self, request: Request, slow: bool) -> None:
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

    async def delete(self, request: Request, message: MessageRef) -> bool:
        """Delete one of the bot's messages. False if the platform does not let it."""

    async def is_admin(self, request: Request) -> bool: ...

    async def photo_obstacle(self, request: Request) -> str | None:
        """What hides this chat's unaddressed photos from the bot, and how to mend it."""
