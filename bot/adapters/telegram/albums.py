"""Telegram sends an album as separate messages with no end marker, so wait for a pause."""

import asyncio
from collections.abc import Callable

from telegram import Message

PAUSE_SECONDS = 1.0


class Albums:
    def __init__(self, deliver: Callable[[list[Message]], None]) -> None:
        self._deliver = deliver
        self._messages: dict[str, dict[int, Message]] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def add(self, message: Message) -> None:
        album = f"{message.chat_id}/{message.media_group_id}"
        self._messages.setdefault(album, {})[message.message_id] = message
        if album in self._timers:
            self._timers[album].cancel()
        loop = asyncio.get_running_loop()
        self._timers[album] = loop.call_later(PAUSE_SECONDS, self._finish, album)

    def flush(self) -> None:
        for album in list(self._messages):
            self._finish(album)

    def _finish(self, album: str) -> None:
        self._timers.pop(album).cancel()
        messages = self._messages.pop(album)
        self._deliver([messages[number] for number in sorted(messages)])
