"""Retrains beside the running bot, on schedule or on request, and swaps in the live model."""

import asyncio
import json
import logging
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.base import BaseScheduler

from bot.learning.retraining import Job
from bot.learning.runs import Outcome, Runs
from bot.settings import Settings
from bot.worker import Worker
from inference.errors import MemebotError
from inference.hub import current_weights

log = logging.getLogger(__name__)

FOLLOW_SECONDS = 3.0  # a command in a shell can change the live model
DUE_CHECK_SECONDS = 60.0
STOPPING = "I'm shutting down, so the retraining has stopped. The bot keeps a working model."


class Learning:
    def __init__(self, settings: Settings, worker: Worker) -> None:
        self._settings, self._worker = settings, worker
        self._loaded = current_weights(settings.home)
        self._swapping = asyncio.Lock()
        self._processes: set[asyncio.subprocess.Process] = set()
        self._background: set[asyncio.Task[None]] = set()
        self._attempted = datetime.min.replace(tzinfo=UTC)
        self._closed = False

    def schedule(self, scheduler: BaseScheduler) -> None:
        scheduler.add_job(self._tick, "interval", [self.follow], seconds=FOLLOW_SECONDS)
        if hours := self._settings.retrain_every_hours:
            seconds = min(DUE_CHECK_SECONDS, hours * 3600)
            scheduler.add_job(self._tick, "interval", [self.retrain_if_due], seconds=seconds)

    async def close(self) -> None:
        self._closed = True
        for process in list(self._processes):
            await _end(process)
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)

    async def close_when(self, stop: asyncio.Event) -> None:
        await stop.wait()
        await self.close()

    async def follow(self) -> None:
        """Load the live model if it has changed. The worker does it between two memes."""
        async with self._swapping:
            weights = current_weights(self._settings.home)
            if weights != self._loaded:
                self._loaded = weights  # first, so that a damaged one is reported only once
                await self._worker.run(lambda maker: maker.use(weights))
                log.info("Now using the model in %s", weights)

    async def retrain_if_due(self) -> None:
        """Counted from the last run on record, so a bot that was down catches up."""
        runs, now = Runs(self._settings.home), datetime.now(UTC)
        last = runs.last()
        since = max(
            self._attempted, datetime.fromisoformat(last.finished) if last else self._attempted
        )
        if (
            now - since >= timedelta(hours=self._settings.retrain_every_hours)
            and not runs.progress()
        ):
            self._attempted = now  # so that a run that crashes is not repeated every minute
            await self.retrain(scheduled=True)

    async def retrain(
        self, on_stage: Callable[[str], Awaitable[None]] | None = None, scheduled: bool = False
    ) -> Outcome:
        job = json.dumps(asdict(Job.of(self._settings, scheduled)))
        process = await asyncio.create_subprocess_exec(
            *[sys.executable, "-P", "-m", "bot.learning.process", job],
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the bot, which then ends this itself
        )
        self._processes.add(process)
        try:
            outcome = await self._listen(process, on_stage)
        finally:
            await _end(process)
            self._processes.discard(process)
        log.info("Retraining: %s", outcome.message)
        await self.follow()
        return outcome

    async def _listen(
        self, process: asyncio.subprocess.Process, on_stage: Callable[[str], Awaitable[None]] | None
    ) -> Outcome:
        while not self._closed and process.stdout and (line := await process.stdout.readline()):
            match json.loads(line):
                case {"outcome": outcome}:
                    await process.wait()
                    return Outcome(**outcome)
                case {"error": message}:
                    raise MemebotError(message)
                case {"stage": stage} if on_stage:
                    await on_stage(stage)
        if self._closed:
            raise MemebotError(STOPPING)
        log.error("The retraining process ended with status %s", await process.wait())
        raise MemebotError("The retraining crashed. The bot keeps a working model; see its log.")

    async def _tick(self, work: Callable[[], Awaitable[None]]) -> None:
        """Returns at once: the scheduler would warn of every run that a long one overlaps."""

        async def logged() -> None:
            try:
                await work()
            except MemebotError as error:
                log.error("%s", error)
            except Exception:
                log.exception("Could not retrain or change the model")

        if not self._closed:
            task = asyncio.create_task(logged())
            self._background.add(task)
            task.add_done_callback(self._background.discard)


async def _end(process: asyncio.subprocess.Process) -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError):
            process.kill()
    await process.wait()
