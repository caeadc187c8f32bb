"""One request, with everything that a feature needs to answer it."""

import asyncio
from dataclasses import dataclass, field
from functools import cached_property

from bot.adapter import Adapter, Limits, Reply
from bot.downloads import Gone, Interrupted, TooBig
from bot.events import Attachment, Request
from bot.learning.service import Learning
from bot.settings import Settings
from bot.storage import Store
from bot.storage.posts import Post
from bot.worker import Worker
from inference.errors import BadInput
from inference.limits import MAX_BYTES
from inference.orders import Reception, Rules


@dataclass(frozen=True)
class Services:
    """What all platforms share."""

    settings: Settings
    store: Store
    worker: Worker
    redrawing: set[int] = field(default_factory=set)  # posts whose vote counts are being sent
    # Posts whose reactions are being read back, and whether one has changed meanwhile.
    stirred: dict[int, bool] = field(default_factory=dict)

    @cached_property
    def learning(self) -> Learning:
        return Learning(self.settings, self.worker)


@dataclass(frozen=True)
class Turn:
    request: Request
    adapter: Adapter
    services: Services

    @property
    def store(self) -> Store:
        return self.services.store

    @property
    def limits(self) -> Limits:
        return self.adapter.limits(self.request)

    @property
    def rules(self) -> Rules:
        return self.store.chats.settings(self.request.chat).rules

    @property
    def is_operator(self) -> bool:
        """Whoever sits at the web chat runs the bot."""
        platform, operators = self.request.chat.platform, self.services.settings.operators
        return platform == "web" or f"{platform}:{self.request.member}" in operators

    @property
    def needs_consent(self) -> bool:
        here = self.store.chats.settings(self.request.chat)
        return self.services.settings.need_consent or here.need_consent

    def history(self) -> tuple[Reception, ...]:
        return self.store.receptions.history(self.request.chat, self.services.settings.need_consent)

    async def say(self, text: str) -> None:
        await self.adapter.say(self.request, Reply(text))

    async def say_privately(self, text: str) -> None:
        """Falls back on the chat, so the text must be fit for everyone."""
        if not await self.adapter.whisper(self.request, text):
            await self.say(text)

    async def download(self, attachment: Attachment) -> bytes:
        if not attachment.ref:  # it has been erased
            raise Gone
        max_bytes = min(self.limits.download_bytes, MAX_BYTES)
        if (attachment.size or 0) > max_bytes:
            raise TooBig(max_bytes)
        try:
            async with asyncio.timeout(self.services.settings.download_timeout):
                return await self.adapter.download(self.request, attachment, max_bytes)
        except TimeoutError:
            raise Interrupted from None

    def subject(self) -> Post | None:
        """The meme whose button was pressed, or that the request replies to."""
        request, posts = self.request, self.store.posts
        if request.pressed:
            return posts.by_id(request.chat, request.text)
        return posts.by_message(request.chat, request.subject) if request.subject else None

    def required_subject(self) -> Post:
        if post := self.subject():
            return post
        if self.request.pressed:
            raise BadInput("I don't have that meme any more.")
        raise BadInput("Send that as a reply to one of my memes, or use the meme's buttons.")

    def pressed_meme(self) -> Post:
        """For a meme's own buttons. A press names the message, which a timed-out send did not."""
        post = self.required_subject()
        if not post.message and self.request.subject:
            self.store.posts.confirm(post.id, self.request.subject)
            return self.required_subject()
        return post

    def latest(self) -> Post | None:
        return self.store.posts.latest(self.request.chat, self.request.thread)

    def pictures(self) -> tuple[Attachment, ...]:
        """A reply to a meme means its clean original. Alone with the bot, so does a command."""
        request = self.request
        if request.pictures:
            return request.pictures
        post = self.subject()
        if not post and request.chat.private and request.command and not request.subject:
            post = self.latest()
        if not post:
            raise BadInput(f"I need a picture, and I don't open links. {self.adapter.how_to}")
        return (post.picture,)
