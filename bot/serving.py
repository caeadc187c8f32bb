"""Runs the platforms side by side, so that one's failure leaves the others running."""

import asyncio
import logging
import signal
import time
from contextlib import closing, suppress
from datetime import UTC

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.adapter import Adapter
from bot.dispatch import Dispatcher
from bot.settings import Settings
from bot.storage import Store
from bot.turn import Services
from bot.worker import Worker
from inference.errors import BadInput, MemebotError, Unavailable

log = logging.getLogger(__name__)

# Discord resets the token of a bot that logs in 1,000 times a day; 300 s allows 288.
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 2.0, 300.0
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def configured_adapters(settings: Settings) -> list[Adapter]:
    adapters: list[Adapter] = []
    if settings.web:
        from bot.adapters.web.adapter import WebAdapter

        adapters.append(WebAdapter(settings))
    if settings.telegram_token:
        from bot.adapters.telegram.adapter import TelegramAdapter

        adapters.append(TelegramAdapter(settings))
    if settings.discord_token:
        from bot.adapters.discord.adapter import DiscordAdapter

        adapters.append(DiscordAdapter(settings))
    if not adapters:
        raise BadInput("Bad setting. MEMEBOT_WEB: with no token set, it is all there is to run")
    return adapters


async def serve_until_signalled(settings: Settings, worker: Worker) -> None:
    adapters = configured_adapters(settings)
    stop = _stop_on_signal()
    with closing(Store(settings.home)) as store, closing(worker):
        worker.start()
        await serve_all(adapters, Services(settings, store, worker), stop)


async def serve_all(adapters: list[Adapter], services: Services, stop: asyncio.Event) -> None:
    # By default a job that is a second late is skipped.
    scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    scheduler.start()
    try:
        await asyncio.gather(*(_supervise(adapter, services, stop) for adapter in adapters))
    finally:
        scheduler.shutdown(wait=False)
    if not stop.is_set():
        raise Unavailable("Nothing is left running. The lines above say why.")


async def _supervise(adapter: Adapter, services: Services, stop: asyncio.Event) -> None:
    delay = FIRST_RETRY_SECONDS
    while not stop.is_set():
        started = time.monotonic()
        try:
            await adapter.serve(Dispatcher(adapter, services), stop)
        except MemebotError as error:
            log.error("%s", error)
            return
        except Exception as error:
            if time.monotonic() - started > LONGEST_RETRY_SECONDS:
                delay = FIRST_RETRY_SECONDS
            log.error("%s failed with %r. Trying again in %.0f s.", adapter.name, error, delay)
            log.debug("Where it failed", exc_info=error)
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), delay)
        delay = min(2 * delay, LONGEST_RETRY_SECONDS)


def _stop_on_signal() -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def begin_stopping() -> None:
        log.info("Finishing the work in hand. A second signal stops at once.")
        stop.set()

    def on_signal(*_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        loop.call_soon_threadsafe(begin_stopping)

    for number in STOP_SIGNALS:
        signal.signal(number, on_signal)
    return stop
