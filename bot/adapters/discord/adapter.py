"""Answers on Discord, through an interaction where there is one, else as a reply."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import aiohttp
import discord

from bot.adapter import Inbox, Limits, NativePoll, PollResult, Question, Reply
from bot.adapters.discord import attachments, polls
from bot.adapters.discord.client import Client
from bot.adapters.discord.outgoing import arguments, channel_id, form
from bot.events import Attachment, Chat, MessageRef, ReactionToggled, Request
from bot.settings import Settings
from inference.errors import BadInput, Unavailable
from inference.orders import Target

log = logging.getLogger(__name__)

DOWNLOAD_BYTES = 50 * 2**20  # every place in the queue may hold this much
UPLOAD_BYTES = 10 * 2**20
REQUEST_BYTES = 24 * 2**20  # a request holds 25 MiB however large a file the server allows
TEXT_CHARS = 1800  # of 2,000, leaving room to escape markup
ENABLE_INTENT = "turn on the Message Content Intent on the Bot page of Discord's Developer Portal"


class DiscordAdapter:
    name, platform, sends_unasked = "Discord", "discord", True
    how_to = (
        "Use /meme, mention me with a picture, send me one directly, "
        "or right-click any message and choose Apps → Make a meme."
    )

    client: Client
    session: aiohttp.ClientSession

    def __init__(self, settings: Settings) -> None:
        assert settings.discord_token
        self._token = settings.discord_token
        self._message_content = settings.discord_message_content

    async def serve(self, inbox: Inbox, stop: asyncio.Event) -> None:
        try:
            await self._connect(inbox, stop)
        except discord.PrivilegedIntentsRequired:
            log.error("MEMEBOT_DISCORD_MESSAGE_CONTENT: %s. Going on without it.", ENABLE_INTENT)
            self._message_content = False
            await self._connect(inbox, stop)
        except discord.LoginFailure:
            raise Unavailable(
                "MEMEBOT_DISCORD_TOKEN: Discord rejected it. Reset it in the Developer Portal."
            ) from None

    async def _connect(self, inbox: Inbox, stop: asyncio.Event) -> None:
        self.client = Client(inbox, self._message_content)
        async with self.client, aiohttp.ClientSession() as self.session:
            connection = asyncio.create_task(self.client.start(self._token.get_secret_value()))
            stopping = asyncio.create_task(stop.wait())
            await asyncio.wait([connection, stopping], return_when=asyncio.FIRST_COMPLETED)
            stopping.cancel()
            if stop.is_set():  # a connection that failed has nothing left to answer with
                await inbox.drain()
            connection.cancel()
            with suppress(asyncio.CancelledError):
                await connection

    def limits(self, request: Request) -> Limits:
        source = request.context and request.context.source
        holder = source.guild if isinstance(source, discord.Message) else source
        max_bytes = min(holder.filesize_limit, REQUEST_BYTES) if holder else UPLOAD_BYTES
        target = Target(still_format="jpg", animation_format="gif", max_bytes=max_bytes)
        return Limits(target, DOWNLOAD_BYTES, TEXT_CHARS, alt_text=True)

    async def acknowledge(self, request: Request, slow: bool, public: bool) -> None:
        source = request.context.source
        if isinstance(source, discord.Interaction):
            # Within 3 seconds, and it fixes who sees the answer. A quick press shows nothing.
            for_all = slow or (public and not request.pressed)
            await source.response.defer(ephemeral=not for_all, thinking=slow or not request.pressed)
            request.context.thinking = for_all
        elif slow:
            with suppress(discord.HTTPException):  # a courtesy, not worth losing the meme for
                await source.channel.typing()

    async def download(self, request: Request, attachment: Attachment, max_bytes: int) -> bytes:
        return await attachments.download(self.client, self.session, attachment, max_bytes)

    async def post(self, request: Request, reply: Reply) -> str:
        try:
            sent = await self._send(request, **arguments(request, reply))
        except discord.Forbidden:
            if reply.file:
                raise BadInput("An admin must give me Attach Files here first.") from None
            raise
        return str(sent.id)

    async def say(self, request: Request, reply: Reply) -> None:
        source = request.context and request.context.source
        if not isinstance(source, discord.Interaction):
            await self.post(request, reply)
        elif not source.response.is_done():
            await source.response.send_message(ephemeral=True, **arguments(request, reply))
        else:
            # The first follow-up would fill the public "is thinking…", so settle that first.
            # Then delete it, for it shows everyone what the member typed.
            thinking, request.context.thinking = request.context.thinking, False
            if thinking:
                await source.edit_original_response(content="…")
            await source.followup.send(ephemeral=True, **arguments(request, reply))
            if thinking:
                await source.delete_original_response()

    async def whisper(self, request: Request, text: str) -> bool:
        source = request.context.source
        if isinstance(source, discord.Interaction) or request.chat.private:
            await self.say(request, Reply(text))
            return True
        try:
            return bool(await source.author.send(**arguments(request, Reply(text))))
        except discord.Forbidden:  # the member has closed their direct messages
            return False

    async def redraw(self, request: Request, reply: Reply) -> None:
        with suppress(discord.NotFound):
            await request.context.source.edit_original_response(**arguments(request, reply))

    async def remove_buttons(self, request: Request, message: MessageRef) -> None:
        with suppress(discord.HTTPException):
            await self._message(request.chat, message).edit(view=None)

    async def ask(self, request: Request, question: Question) -> None:
        await request.context.source.response.send_modal(form(question))

    async def open_poll(
        self, request: Request, question: str, answers: list[str], seconds: int
    ) -> NativePoll | None:
        try:
            sent = await self._send(request, poll=polls.build_poll(question, answers, seconds))
        except discord.Forbidden:  # Send Polls is a permission of its own
            return None
        assert sent.poll
        return NativePoll(str(sent.id), str(sent.id), tuple(str(a.id) for a in sent.poll.answers))

    async def close_poll(self, request: Request, message: MessageRef) -> dict[str, PollResult]:
        return await polls.end_poll(self._message(request.chat, message))

    async def read_reactions(self, chat: Chat, message: MessageRef) -> list[ReactionToggled] | None:
        with suppress(discord.HTTPException):  # deleted, or no longer ours to read
            return await polls.read_reactions(chat, self._message(chat, message))
        return None

    async def delete(self, request: Request, message: MessageRef) -> bool:
        try:
            with suppress(discord.NotFound):
                await self._message(request.chat, message).delete()
        except discord.Forbidden:
            return False
        return True

    async def is_admin(self, request: Request) -> bool:
        source = request.context.source
        if request.chat.private:
            return True
        if isinstance(source, discord.Interaction):
            rights = source.permissions
        else:
            rights = source.channel.permissions_for(source.author)
        return rights.administrator or rights.manage_guild or rights.manage_messages

    async def photo_obstacle(self, request: Request) -> str | None:
        if self._message_content:
            return None
        return (
            "Discord hides this channel's photos from me, so no automatic memes will come yet. "
            f"Whoever runs me must {ENABLE_INTENT} and set MEMEBOT_DISCORD_MESSAGE_CONTENT=true."
        )

    async def _send(self, request: Request, **parts: Any) -> discord.Message:
        if not request.context:
            channel = self.client.get_partial_messageable(channel_id(request.chat, request.thread))
            return await channel.send(**parts)
        source = request.context.source
        if not isinstance(source, discord.Interaction):
            return await source.channel.send(reference=_reference_to(source), **parts)
        sent = await source.followup.send(wait=True, **parts)
        request.context.thinking = False
        return sent

    def _message(self, chat: Chat, message: MessageRef) -> discord.PartialMessage:
        channel = self.client.get_partial_messageable(channel_id(chat, message.thread))
        return channel.get_partial_message(int(message.id))


def _reference_to(message: discord.Message) -> discord.MessageReference | None:
    """A reply needs Read Message History. Without it, a plain message still gets through."""
    guild = message.guild
    if guild and not message.channel.permissions_for(guild.me).read_message_history:
        return None
    return message.to_reference(fail_if_not_exists=False)
