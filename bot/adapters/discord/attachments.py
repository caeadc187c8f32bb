"""Finds the pictures in Discord's messages, and fetches them again later."""

import json
from contextlib import suppress

import aiohttp
import discord

from bot.downloads import Gone, fetch
from bot.events import Attachment


def from_upload(upload: discord.Attachment, message: discord.Message | None = None) -> Attachment:
    """The link expires in about a day. A slash command's upload has no message to renew it."""
    source = [message.channel.id, message.id, upload.id] if message else None
    return Attachment(json.dumps({"url": upload.url, "source": source}), upload.size)


def pictures_in(message: discord.Message, only_photos: bool = False) -> tuple[Attachment, ...]:
    """Uploads and stickers, forwarded ones too. Embeds come from typed links, so never those."""
    uploads = [upload for upload in _uploads(message) if not only_photos or _is_photo(upload)]
    stickers = [
        Attachment(json.dumps({"url": sticker.url, "source": None}))
        for part in _parts(message)
        for sticker in part.stickers
        if not only_photos and sticker.format is not discord.StickerFormatType.lottie
    ]
    return (*(from_upload(upload, message) for upload in uploads), *stickers)


async def download(
    client: discord.Client, session: aiohttp.ClientSession, attachment: Attachment, max_bytes: int
) -> bytes:
    stored = json.loads(attachment.ref)
    with suppress(Gone):
        return await fetch(session, stored["url"], max_bytes)
    if stored["source"]:
        channel, message, upload_id = stored["source"]
        with suppress(discord.NotFound, discord.Forbidden):
            fresh = await client.get_partial_messageable(channel).fetch_message(message)
            for upload in _uploads(fresh):
                if upload.id == upload_id:
                    return await fetch(session, upload.url, max_bytes)
    raise Gone


def _parts(message: discord.Message) -> list[discord.Message | discord.MessageSnapshot]:
    return [message, *message.message_snapshots]


def _uploads(message: discord.Message) -> list[discord.Attachment]:
    return [upload for part in _parts(message) for upload in part.attachments]


def _is_photo(upload: discord.Attachment) -> bool:
    kind = upload.content_type or ""
    return kind.startswith("image/") and kind != "image/gif" and not upload.is_spoiler()
