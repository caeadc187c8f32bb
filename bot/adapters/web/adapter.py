"""The local web chat: one private conversation with whoever runs the bot."""

import asyncio
import base64
import uuid
from dataclasses import asdict
from typing import Any

from aiohttp import web

from bot.adapter import Inbox, Limits, NativePoll, PollResult, Question, Reply
from bot.adapters.web.routes import application
from bot.downloads import Gone, Interrupted, read_capped
from bot.events import Attachment, Chat, MessageRef, ReactionToggled, Request
from bot.features import BUTTONS
from bot.settings import Settings
from inference.errors import Unavailable
from inference.limits import MAX_BYTES
from inference.orders import Target

LIMITS = Limits(
    Target(still_format="jpg", animation_format="gif", max_bytes=25 * 2**20),
    download_bytes=MAX_BYTES,
    text_chars=20_000,
    alt_text=True,
    players=True,
)


class WebAdapter:
    name, platform = "The web chat", "web"
    sends_unasked = False  # the page holds the pictures, so it keeps the time of its games too
    how_to = "Drop one on this page, paste it, or pick a file."

    def __init__(self, settings: Settings) -> None:
        self._port, self._home = settings.web_port, settings.home
        self.address: str | None = None

    async def serve(self, inbox: Inbox, stop: asyncio.Event) -> None:
        runner = web.AppRunner(application(inbox, self._home), access_log=None, shutdown_timeout=5)
        await runner.setup()
        try:
            await self._listen(runner)
            await stop.wait()
            await inbox.drain()
        finally:
            await runner.cleanup()

    async def _listen(self, runner: web.AppRunner) -> None:
        try:
            await web.TCPSite(runner, "127.0.0.1", self._port).start()
        except OSError as error:
            raise Unavailable(
                f"MEMEBOT_WEB_PORT: the web chat cannot use port {self._port} ({error.strerror}). "
                "Choose another."
            ) from None
        self.address = f"http://127.0.0.1:{runner.addresses[0][1]}"
        print(f"The web chat is at {self.address}", flush=True)

    def limits(self, request: Request) -> Limits:
        return LIMITS

    async def acknowledge(self, request: Request, slow: bool, public: bool) -> None:
        """The page shows for itself that it is waiting."""

    async def download(self, request: Request, attachment: Attachment, max_bytes: int) -> bytes:
        try:
            data = await read_capped(request.context.http.content, max_bytes)
        except ConnectionError:
            raise Interrupted from None
        if not data:
            raise Gone
        return data

    async def post(self, request: Request, reply: Reply) -> str:
        message = uuid.uuid4().hex
        _change(request, "add", message, reply)
        return message

    async def say(self, request: Request, reply: Reply) -> None:
        if request.pressed and not (reply.buttons or reply.about):
            _change(request, "notice", request.subject, reply)
        else:
            await self.post(request, reply)

    async def whisper(self, request: Request, text: str) -> bool:
        await self.say(request, Reply(text))
        return True

    async def redraw(self, request: Request, reply: Reply) -> None:
        _change(request, "redraw", request.subject, reply)

    async def remove_buttons(self, request: Request, message: MessageRef) -> None:
        _change(request, "redraw", message.id, Reply())

    async def ask(self, request: Request, question: Question) -> None:
        _change(request, "ask", request.subject, Reply(question.title))
        request.context.changes[-1]["question"] = asdict(question)

    async def open_poll(
        self, request: Request, question: str, answers: list[str], seconds: int
    ) -> NativePoll | None:
        return None

    async def close_poll(self, request: Request, message: MessageRef) -> dict[str, PollResult]:
        return {}

    async def read_reactions(self, chat: Chat, message: MessageRef) -> list[ReactionToggled] | None:
        return None

    async def delete(self, request: Request, message: MessageRef) -> bool:
        _change(request, "delete", message.id, Reply())
        return True

    async def is_admin(self, request: Request) -> bool:
        return True

    async def photo_obstacle(self, request: Request) -> str | None:
        return None


def _change(request: Request, kind: str, message: str | None, reply: Reply) -> None:
    change: dict[str, Any] = {"kind": kind, "id": message, "text": reply.text}
    change["about"] = reply.about.id if reply.about else None
    change["buttons"] = [
        [
            {"label": b.label, "data": b.data, "slow": BUTTONS[b.action].slow, "dueIn": b.due_in}
            for b in row
        ]
        for row in reply.buttons
    ]
    if file := reply.file:
        change["file"] = {
            "base64": base64.b64encode(file.data).decode(),
            "type": file.mime_type,
            "name": f"meme.{file.extension}",
            "width": file.width,
            "height": file.height,
            "alt": reply.alt_text,
        }
    request.context.changes.append(change)
