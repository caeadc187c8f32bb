"""`memebot serve` as a process, and the platforms side by side."""

import asyncio
import logging
import os
import signal
import sys
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest

from bot.logs import RedactingFormatter
from bot.serving import configured_adapters, serve_all
from bot.settings import Settings
from bot.storage import Store
from bot.turn import Services
from bot.worker import Worker
from inference.errors import Unavailable
from tests.chat.fakes import discord, telegram
from tests.chat.fakes.common import ALICE, until
from tests.chat.fakes.maker import PHOTO

ROOT = Path(__file__).parents[2]
SECRET = telegram.TOKEN.partition(":")[2]
# The real command, with models that load only once the test has made the file "go".
SERVE = """
import os, pathlib, time
import bot.cli, bot.cli._maker
from tests.chat.fakes.maker import ScriptedMaker

class SlowToStart(ScriptedMaker):
    def warm_up(self):
        while not pathlib.Path("go").exists():
            time.sleep(0.01)
        raise RuntimeError("a careless library quotes " + os.getenv("MEMEBOT_TELEGRAM_TOKEN", ""))

bot.cli._maker.configured_maker = lambda settings: SlowToStart()
bot.cli.main(["serve"])
"""


@pytest.fixture
async def serve():
    started = []

    async def start(**settings):
        variables = {f"MEMEBOT_{name.upper()}": value for name, value in settings.items()}
        environment = os.environ | {"PYTHONPATH": str(ROOT), "MEMEBOT_WEB_PORT": "0"} | variables
        pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
        started.append(
            await asyncio.create_subprocess_exec(
                sys.executable, "-c", SERVE, env=environment, **pipes
            )
        )
        return started[-1]

    yield start
    for process in started:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def read_until(process, words):
    async with asyncio.timeout(60):
        return (await process.stdout.readuntil(words.encode())).decode()


async def test_with_no_token_the_web_chat_answers_while_the_models_load(serve):
    process = await serve()
    await read_until(process, "The web chat is at ")
    address = (await read_until(process, "\n")).strip()
    async with (
        aiohttp.ClientSession(address, headers={"Origin": address}) as http,
        http.post("/api/messages?id=1&text=/help") as response,
    ):
        assert "I turn pictures into memes" in await response.text()
    process.send_signal(signal.SIGINT)
    assert await asyncio.wait_for(process.wait(), 60) == 0


async def test_sigterm_finishes_the_work_in_hand_and_no_token_is_logged(serve, fake_telegram):
    fake = fake_telegram
    process = await serve(
        telegram_token=telegram.TOKEN, telegram_api_url=fake.url, log_level="debug"
    )
    await until(lambda: fake.polling)
    fake.deliver(message=fake.message("my words", place=ALICE, photo=fake.photo(PHOTO)))
    await until(lambda: fake.downloads)
    process.terminate()
    log = await read_until(process, "Finishing the work in hand")
    await asyncio.to_thread(Path("go").touch)
    log += (await asyncio.wait_for(process.stdout.read(), 60)).decode()
    assert await process.wait() == 0 and fake.seen[0].file
    assert "Traceback" in log and "quotes 4242:[hidden]" in log
    assert SECRET not in log and "my words" not in log


async def test_a_bad_setting_stops_the_start_and_names_itself(serve):
    process = await serve(discord_token="my-client-secret")
    output = (await process.stdout.read()).decode()
    assert await process.wait() == 1
    assert "MEMEBOT_DISCORD_TOKEN" in output and "my-client-secret" not in output


def test_the_log_hides_every_spelling_of_every_secret():
    settings = Settings(
        telegram_token=telegram.TOKEN, discord_token=discord.TOKEN, writer_key="sk-key"
    )
    hidden = [
        f"/file/bot4242%3A{SECRET}/a.jpg",
        discord.TOKEN,
        "sk-key",
        f"/webhooks/1/{'aW5' * 60}",
    ]
    error = RuntimeError(*hidden)
    record = logging.makeLogRecord(
        {"msg": "%s", "args": (hidden,), "exc_info": (None, error, None)}
    )
    assert RedactingFormatter(settings).format(record).count("[hidden]") == 8


@pytest.fixture
def all_platforms(bot_maker, fake_telegram, fake_discord, monkeypatch):
    monkeypatch.setattr("bot.serving.FIRST_RETRY_SECONDS", 0.01)

    async def run(stop, **changes):
        tokens = {"telegram_token": telegram.TOKEN, "discord_token": discord.TOKEN}
        settings = Settings(
            **{"web_port": 0, "telegram_api_url": fake_telegram.url} | tokens | changes
        )
        with closing(Store(settings.home)) as store, closing(Worker(bot_maker, 4)) as worker:
            await serve_all(configured_adapters(settings), Services(settings, store, worker), stop)

    return run


async def test_one_platform_failing_leaves_the_others_running(
    all_platforms, fake_telegram, fake_discord, expects_errors
):
    fake_telegram.faults["getMe"] = [telegram.ApiError("Bad Gateway", 502)] * 2
    stop, taken_port = asyncio.Event(), fake_discord.url.rpartition(":")[2]
    serving = asyncio.create_task(all_platforms(stop, discord_token="a.b.c", web_port=taken_port))
    await until(lambda: fake_telegram.polling and "MEMEBOT_DISCORD_TOKEN" in expects_errors.text)
    assert "MEMEBOT_WEB_PORT" in expects_errors.text and "Trying again" in expects_errors.text
    photo = fake_telegram.photo(PHOTO)
    fake_telegram.deliver(message=fake_telegram.message(place=ALICE, photo=photo))
    await until(lambda: fake_telegram.seen)
    stop.set()
    await serving


async def test_the_bot_ends_when_no_platform_is_left(all_platforms, expects_errors):
    revoked = f"4242:{'r' * 35}"
    with pytest.raises(Unavailable, match="Nothing is left"):
        await all_platforms(asyncio.Event(), web=False, telegram_token=revoked, discord_token=None)
    assert "MEMEBOT_TELEGRAM_TOKEN" in expects_errors.text and "r" * 35 not in expects_errors.text


async def test_a_token_revoked_while_running_stops_only_its_platform(
    all_platforms, fake_telegram, fake_discord, expects_errors
):
    stop = asyncio.Event()
    serving = asyncio.create_task(all_platforms(stop))
    await until(lambda: fake_telegram.polling and fake_discord.intents)
    fake_telegram.revoke_token()
    await until(lambda: "MEMEBOT_TELEGRAM_TOKEN: Telegram rejected it" in expects_errors.text)
    await fake_discord.slash("meme", picture=fake_discord.attachment(PHOTO))
    await until(lambda: any(seen.file for seen in fake_discord.seen))
    stop.set()
    await serving


async def test_the_clock_closes_a_poll_that_fell_due_while_the_bot_was_down(
    all_platforms, telegram_chat, monkeypatch
):
    monkeypatch.setattr("bot.serving.TICK_SECONDS", 0.05)
    _, poll = await telegram_chat.open_poll()
    telegram_chat.store.db.execute("UPDATE games SET deadline = deadline - 3600")
    await telegram_chat.stop()
    telegram_chat.fake.vote(poll, 1, ALICE)
    stop = asyncio.Event()
    serving = asyncio.create_task(all_platforms(stop))
    await until(lambda: "1 of 1 vote" in telegram_chat.seen[-1].text)
    stop.set()
    await serving
    await telegram_chat.start()
    assert len(telegram_chat.rows("opinions")) == 1
