import logging
from contextlib import asynccontextmanager, closing

import discord
import pytest
import yarl

from bot.storage import Store
from tests.chat.chats import DiscordChat, TelegramChat, WebChat
from tests.chat.fakes.discord import FakeDiscord
from tests.chat.fakes.maker import ScriptedMaker
from tests.chat.fakes.telegram import FakeTelegram


@pytest.fixture
def bot_maker():
    return ScriptedMaker()


@pytest.fixture
def store(home):
    with closing(Store(home)) as store:
        yield store


@pytest.fixture(autouse=True)
def no_unexpected_errors(request, caplog):
    """The error boundary hides a crash from the member, so look for it in the log."""
    yield
    if "expects_errors" not in request.fixturenames:
        errors = [
            record for record in caplog.get_records("call") if record.levelno >= logging.ERROR
        ]
        assert not errors, [caplog.handler.format(record) for record in errors]


@pytest.fixture
def expects_errors(caplog):
    return caplog


@pytest.fixture
async def fake_telegram():
    async with FakeTelegram() as fake:
        yield fake


@pytest.fixture
async def fake_discord(monkeypatch):
    async with FakeDiscord() as fake:
        gateway = yarl.URL(f"{fake.url}/gateway/").with_scheme("ws")
        monkeypatch.setattr(discord.http.Route, "BASE", f"{fake.url}/api/v10")
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
        monkeypatch.setattr(discord.Asset, "BASE", fake.url)
        yield fake


@asynccontextmanager
async def running(chat):
    await chat.start()
    yield chat
    if isinstance(chat.maker, ScriptedMaker):
        chat.maker.go.set()
    await chat.stop()


@pytest.fixture
async def telegram_chat(bot_maker, fake_telegram):
    async with running(TelegramChat(bot_maker, fake_telegram)) as chat:
        yield chat


@pytest.fixture
async def discord_chat(bot_maker, fake_discord):
    async with running(DiscordChat(bot_maker, fake_discord)) as chat:
        yield chat


@pytest.fixture
async def web_chat(bot_maker):
    async with running(WebChat(bot_maker)) as chat:
        yield chat


@pytest.fixture(params=["telegram", "discord", "web"])
def chat(request):
    return request.getfixturevalue(f"{request.param}_chat")


@pytest.fixture(params=["telegram", "discord"])
def group(request):
    """A chat with several members, on a platform that holds the pictures."""
    return request.getfixturevalue(f"{request.param}_chat")
