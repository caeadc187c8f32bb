"""Builds python-telegram-bot's application, and polls with it."""

import asyncio
import logging
from typing import Any

from telegram import BotCommand, LinkPreviewOptions, Message, Update
from telegram.error import Conflict, InvalidToken, TelegramError
from telegram.ext import AIORateLimiter, Application, Defaults, TypeHandler
from telegram.request import HTTPXRequest

from bot.adapter import Inbox
from bot.adapters.telegram.albums import Albums
from bot.adapters.telegram.incoming import UPDATE_TYPES, read_messages, read_update
from bot.events import Connected, Event
from bot.features import COMMANDS
from bot.settings import Settings

log = logging.getLogger(__name__)


class MessageLimiter(AIORateLimiter):
    """Spends a group's 20 messages a minute on messages alone, not on look-ups or "typing"."""

    async def process_request(  # type: ignore[override]
        self, *, endpoint: str, data: dict[str, Any], **call: Any
    ) -> Any:
        free = endpoint.startswith(("get", "delete", "sendChatAction"))
        return await super().process_request(endpoint=endpoint, data={} if free else data, **call)


class WatchfulRequest(HTTPXRequest):
    """The library stops polling for good when the token is revoked, and tells no callback."""

    def __init__(self, revoked: asyncio.Event) -> None:
        super().__init__(connection_pool_size=1)
        self._revoked = revoked

    async def do_request(self, *args: Any, **options: Any) -> tuple[int, bytes]:
        status, body = await super().do_request(*args, **options)
        if status in (401, 404):
            self._revoked.set()
        return status, body


def build_application(settings: Settings, revoked: asyncio.Event) -> Application:
    assert settings.telegram_token
    api = str(settings.telegram_api_url).rstrip("/")
    return (
        Application.builder()
        .token(settings.telegram_token.get_secret_value())
        .base_url(f"{api}/bot")
        .base_file_url(f"{api}/file/bot")
        .defaults(Defaults(link_preview_options=LinkPreviewOptions(is_disabled=True)))
        .rate_limiter(MessageLimiter(max_retries=3))
        .get_updates_request(WatchfulRequest(revoked))
        .read_timeout(30)
        .media_write_timeout(120)
        .job_queue(None)
        .build()
    )


async def poll(
    application: Application, inbox: Inbox, stop: asyncio.Event, revoked: asyncio.Event
) -> None:
    assert application.updater
    me = application.bot.bot

    def submit(event: Event | None) -> None:
        if event:
            inbox.submit(event)

    def submit_album(messages: list[Message]) -> None:
        submit(read_messages(messages, me))

    albums = Albums(submit_album)

    async def on_update(update: Update, _: object) -> None:
        message = update.message or update.channel_post
        if message and message.media_group_id:
            albums.add(message)
        else:
            submit(read_update(update, me))

    application.add_handler(TypeHandler(Update, on_update))
    menu = [BotCommand(name, item.summary) for name, item in COMMANDS.items() if item.summary]
    await application.bot.set_my_commands(menu)
    await application.updater.start_polling(
        allowed_updates=UPDATE_TYPES, error_callback=_log_polling_error
    )
    await application.start()
    log.info("Telegram: running as https://t.me/%s", me.username)
    inbox.submit(Connected())
    endings = [asyncio.create_task(event.wait()) for event in (stop, revoked)]
    try:
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        await application.updater.stop()
        if revoked.is_set():
            raise InvalidToken
    finally:
        for ending in endings:
            ending.cancel()
        await application.stop()  # this hands over the updates that were already fetched
        albums.flush()
        await inbox.drain()


def _log_polling_error(error: TelegramError) -> None:
    if isinstance(error, Conflict):
        log.error("Telegram: another program is using this bot's token. Stop one of the two.")
    else:
        log.warning("Telegram: %r. Trying again.", error)
