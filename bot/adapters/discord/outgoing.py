"""Turns neutral replies into discord.py's arguments."""

from io import BytesIO
from typing import Any

import discord

from bot.adapter import Question, Reply
from bot.events import Chat, Request

ALT_TEXT_CHARS, CONTENT_CHARS = 1024, 2000


def arguments(request: Request, reply: Reply) -> dict[str, Any]:
    """Only the parts that the reply has, so that an edit leaves the others as they are."""
    parts: dict[str, Any] = {}
    if reply.text:
        parts["content"] = discord.utils.escape_markdown(reply.text)
    if reply.about:
        guild = request.chat.id.partition("/")[0]
        link = (
            f"https://discord.com/channels/{guild}/{channel_id(request.chat, reply.about.thread)}"
        )
        parts["content"] += f" {link}/{reply.about.id}"
    if len(parts.get("content", "")) > CONTENT_CHARS:  # a full ballot; an embed holds 4,096
        parts["embed"] = discord.Embed(description=parts.pop("content"))
    if reply.file:
        name, alt_text = f"meme.{reply.file.extension}", reply.alt_text[:ALT_TEXT_CHARS]
        parts["file"] = discord.File(BytesIO(reply.file.data), name, description=alt_text)
    if reply.buttons:
        parts["view"] = _view(reply)
    return parts


def channel_id(chat: Chat, thread: str | None) -> int:
    return int(thread or chat.id.partition("/")[2])


def form(question: Question) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=question.title, custom_id=f"/{question.action}")
    box: discord.ui.TextInput = discord.ui.TextInput(
        custom_id="answer", placeholder=question.hint, max_length=question.max_chars
    )
    modal.add_item(discord.ui.Label(text=question.title, component=box))
    modal.stop()  # as with buttons, `on_interaction` reads the answer
    return modal


def _view(reply: Reply) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for row, buttons in enumerate(reply.buttons):
        for button in buttons:
            view.add_item(discord.ui.Button(label=button.label, custom_id=button.data, row=row))
    view.stop()  # discord.py need not remember it: `on_interaction` reads every press
    return view
