"""Runs the platforms side by side, so that one's failure leaves the others running."""

import asyncio
import logging
import signal
import time
from contextlib import closing, suppress
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.adapter import Adapter
from bot.dispatch import Dispatcher
from bot.events import Tick
from bot.settings import Settings
from bot.storage import Store
from bot.turn import Services
from bot.worker import Worker
from inference.errors import BadInput, MemebotError, Unavailable

log = logging.getLogger(__name__)

# Discord resets the token of a bot that logs in 1,000 times a day; 300 s allows 288.
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 2.0, 300.0
TICK_SECONDS, EXPIRY_SECONDS = 5.0, 3600.0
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

    async def expire() -> None:  # a coroutine, so that it runs in the database's thread
        services.store.eraser.expire()

    scheduler.add_job(expire, "interval", seconds=EXPIRY_SECONDS, next_run_time=datetime.now(UTC))
    services.learning.schedule(scheduler)
    scheduler.start()
    # Adapters finish the work in hand before they stop, and a /retrain would keep them waiting.
    closer = asyncio.create_task(services.learning.close_when(stop))
    try:
        await asyncio.gather(
            *(_supervise(adapter, services, scheduler, stop) for adapter in adapters)
        )
    finally:
        scheduler.shutdown(wait=False)
        closer.cancel()
        await services.learning.close()
    if not stop.is_set():
        raise Unavailable("Nothing is left running. The lines above say why.")


async def _serve(
    adapter: Adapter, services: Services, scheduler: AsyncIOScheduler, stop: asyncio.Event
) -> None:
    inbox = Dispatcher(adapter, services)

    async def tick() -> None:
        inbox.submit(Tick())

    clock = scheduler.add_job(tick, "interval", seconds=TICK_SECONDS)
    try:
        await adapter.serve(inbox, stop)
    finally:
        clock.remove()


async def _supervise(
    adapter: Adapter, services: Services, scheduler: AsyncIOScheduler, stop: asyncio.Event
) -> None:
    delay = FIRST_RETRY_SECONDS
    while not stop.is_set():
        started = time.monotonic()
        try:
            await _serve(adapter, services, scheduler, stop)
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
