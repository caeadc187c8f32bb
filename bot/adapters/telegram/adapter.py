"""Answers on Telegram. No message sets a parse mode, so text stays text."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import Any

import aiohttp
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, Message, ReplyParameters
from telegram.constants import ChatAction, ChatMemberStatus
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Forbidden,
    InvalidToken,
    NetworkError,
    TelegramError,
)

from bot.adapter import Inbox, Limits, NativePoll, PollResult, Question, Reply
from bot.adapters.telegram.connection import build_application, poll
from bot.downloads import Gone, Interrupted, TooBig, fetch
from bot.events import Attachment, Chat, ChatMoved, MessageRef, ReactionToggled, Request
from bot.settings import Settings
from inference.errors import BadInput, Unavailable
from inference.orders import Target

LIMITS = Limits(
    Target(still_format="jpg", animation_format="mp4", max_bytes=10**7, max_aspect_ratio=20),
    download_bytes=20 * 2**20,
    text_chars=4096,
    alt_text=False,
    asks_in_private=True,
)
POPUP_CHARS, TOAST_CHARS, CAPTION_CHARS, ANSWER_CHARS = 200, 60, 1024, 100


class TelegramAdapter:
    name, platform, sends_unasked = "Telegram", "telegram", True
    how_to = "Send me one in private. In a group, put /meme in its caption or reply with /meme."

    _bot: Bot
    _inbox: Inbox
    _session: aiohttp.ClientSession

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    async def serve(self, inbox: Inbox, stop: asyncio.Event) -> None:
        revoked = asyncio.Event()
        application = build_application(self._settings, revoked)
        self._bot, self._inbox = application.bot, inbox
        try:
            async with application, aiohttp.ClientSession(trust_env=True) as self._session:
                await poll(application, inbox, stop, revoked)
        except InvalidToken:
            raise Unavailable(
                "MEMEBOT_TELEGRAM_TOKEN: Telegram rejected it. Get the current one from @BotFather."
            ) from None

    def limits(self, request: Request) -> Limits:
        return LIMITS

    async def acknowledge(self, request: Request, slow: bool, public: bool) -> None:
        if request.pressed and public:  # the answer is the redrawn message
            await self._answer_press(request, "")
        if slow:
            with suppress(TelegramError):  # a courtesy, not worth losing the meme for
                await self._answer_press(request, "On it…")
                await self._bot.send_chat_action(
                    request.chat.id, ChatAction.UPLOAD_PHOTO, _number(request.thread)
                )

    async def download(self, request: Request, attachment: Attachment, max_bytes: int) -> bytes:
        try:
            file = await self._bot.get_file(attachment.ref)
        except BadRequest as error:
            raise (TooBig(max_bytes) if "too big" in error.message else Gone()) from None
        except NetworkError:
            raise Interrupted from None
        if not file.file_path:
            raise Gone
        return await fetch(self._session, file.file_path, max_bytes)

    async def post(self, request: Request, reply: Reply) -> str:
        try:
            sent = await self._send(reply, **_where(request, reply.about))
        except ChatMigrated as moved:
            new = replace(request.chat, id=str(moved.new_chat_id))
            await self._inbox.submit(ChatMoved(request.chat, new))
            sent = await self._send(reply, chat_id=new.id)
        except BadRequest as error:
            if reply.file and "rights" in error.message:
                raise BadInput("An admin must let me send photos and GIFs here first.") from None
            raise
        return str(sent.message_id)

    async def say(self, request: Request, reply: Reply) -> None:
        needs_message = bool(reply.buttons or reply.about)
        shown = await self._answer_press(request, "" if needs_message else reply.text)
        if needs_message or not shown:
            await self.post(request, reply)

    async def whisper(self, request: Request, text: str) -> bool:
        if await self._answer_press(request, text):
            return True
        if request.chat.private:
            return bool(await self.post(request, Reply(text)))
        if request.member.startswith("-"):  # sent in the name of a group or channel
            return False
        try:
            return bool(await self._bot.send_message(request.member, text))
        except (Forbidden, BadRequest):  # bots cannot start a conversation
            return False

    async def redraw(self, request: Request, reply: Reply) -> None:
        where = (request.chat.id, request.context.message_id)
        try:
            if reply.text:
                await self._bot.edit_message_text(reply.text, *where, reply_markup=_keyboard(reply))
            else:
                await self._bot.edit_message_reply_markup(*where, reply_markup=_keyboard(reply))
        except BadRequest as error:
            if "not modified" not in error.message and "not found" not in error.message:
                raise

    async def remove_buttons(self, request: Request, message: MessageRef) -> None:
        with suppress(TelegramError):
            await self._bot.edit_message_reply_markup(request.chat.id, int(message.id))

    async def ask(self, request: Request, question: Question) -> None:
        """Takes the member to their private chat with the bot, where Start sends the action."""
        with suppress(BadRequest):  # too late
            await request.context.query.answer(url=f"{self._bot.link}?start={question.action}")

    async def open_poll(
        self, request: Request, question: str, answers: list[str], seconds: int
    ) -> NativePoll | None:
        """With no timer, since a timed close sends no update. Channels allow only secret polls."""
        options = [a if len(a) <= ANSWER_CHARS else f"{a[: ANSWER_CHARS - 1]}…" for a in answers]
        secret = bool(request.context and request.context.in_channel)
        try:
            sent = await self._bot.send_poll(
                question=question, options=options, is_anonymous=secret, **_where(request)
            )
        except BadRequest:  # sending polls is a right of its own
            return None
        assert sent.poll
        return NativePoll(sent.poll.id, str(sent.message_id), tuple(map(str, range(len(answers)))))

    async def close_poll(self, request: Request, message: MessageRef) -> dict[str, PollResult]:
        try:
            closed = await self._bot.stop_poll(request.chat.id, int(message.id))
        except BadRequest:  # closed already, or deleted
            return {}
        return {str(at): PollResult(option.voter_count) for at, option in enumerate(closed.options)}

    async def read_reactions(self, chat: Chat, message: MessageRef) -> list[ReactionToggled] | None:
        return None

    async def delete(self, request: Request, message: MessageRef) -> bool:
        try:
            return await self._bot.delete_message(request.chat.id, int(message.id))
        except BadRequest as error:  # after 48 hours a bot cannot delete even its own
            return "not found" in error.message

    async def is_admin(self, request: Request) -> bool:
        # Only admins can write in the group's own name, and a private chat's id is its member's.
        if request.member == request.chat.id:
            return True
        admins = await self._bot.get_chat_administrators(request.chat.id)
        return any(str(admin.user.id) == request.member for admin in admins)

    async def photo_obstacle(self, request: Request) -> str | None:
        me = await self._bot.get_chat_member(request.chat.id, self._bot.id)
        if me.status == ChatMemberStatus.ADMINISTRATOR or self._bot.can_read_all_group_messages:
            return None
        return "Telegram hides this group's photos from me. Make me an admin, with any rights."

    async def _answer_press(self, request: Request, text: str) -> bool:
        """Show a pop-up that only the presser sees. A press allows one, and not for long."""
        if not (request.context and request.context.query):
            return False
        query, request.context.query = request.context.query, None
        fits = len(text) <= POPUP_CHARS
        with suppress(BadRequest):  # too late, and an answer in the chat would only puzzle
            await query.answer(text if fits else None, show_alert=fits and len(text) > TOAST_CHARS)
        return fits

    async def _send(self, reply: Reply, **where: Any) -> Message:
        options: dict[str, Any] = {**where, "reply_markup": _keyboard(reply)}
        if not (file := reply.file):
            return await self._bot.send_message(text=reply.text, **options)
        options |= {"filename": f"meme.{file.extension}", "caption": reply.text[:CAPTION_CHARS]}
        if file.animated:
            options |= {"width": file.width, "height": file.height}
            return await self._bot.send_animation(animation=file.data, **options)
        return await self._bot.send_photo(photo=file.data, **options)


def _where(request: Request, about: MessageRef | None = None) -> dict[str, Any]:
    asked = request.context.message_id if request.context else request.subject
    message, thread = (about.id, about.thread) if about else (asked, request.thread)
    reply = ReplyParameters(int(message), allow_sending_without_reply=True) if message else None
    return {
        "chat_id": request.chat.id,
        "message_thread_id": _number(thread),
        "reply_parameters": reply,
    }


def _keyboard(reply: Reply) -> InlineKeyboardMarkup | None:
    rows = [
        [InlineKeyboardButton(button.label, callback_data=button.data) for button in row]
        for row in reply.buttons
    ]
    return InlineKeyboardMarkup(rows) if rows else None


def _number(thread: str | None) -> int | None:
    return int(thread) if thread else None
