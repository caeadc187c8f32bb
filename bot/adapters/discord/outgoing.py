"""Turns neutral replies into discord.py's arguments."""

from io import BytesIO
from typing import Any

import discord

from bot.adapter import Reply
from bot.events import MessageRef, Request

ALT_TEXT_CHARS = 1024


def arguments(request: Request, reply: Reply) -> dict[str, Any]:
    """Only the parts that the reply has, so that an edit leaves the others as they are."""
    parts: dict[str, Any] = {}
    if reply.text:
        parts["content"] = discord.utils.escape_markdown(reply.text)
    if reply.about:
        guild = request.chat.id.partition("/")[0]
        link = f"https://discord.com/channels/{guild}/{channel_id(request, reply.about)}"
        parts["content"] += f" {link}/{reply.about.id}"
    if reply.file:
        name, alt_text = f"meme.{reply.file.extension}", reply.alt_text[:ALT_TEXT_CHARS]
        parts["file"] = discord.File(BytesIO(reply.file.data), name, description=alt_text)
    if reply.buttons:
        parts["view"] = _view(reply)
    return parts


def channel_id(request: Request, message: MessageRef) -> int:
    return int(message.thread or request.chat.id.partition("/")[2])


def _view(reply: Reply) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for row, buttons in enumerate(reply.buttons):
        for button in buttons:
            view.add_item(discord.ui.Button(label=button.label, custom_id=button.data, row=row))
    view.stop()  # discord.py need not remember it: `on_interaction` reads every press
    return view
