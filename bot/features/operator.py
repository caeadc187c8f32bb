"""Commands for whoever runs the bot: retraining, the list of models, and rolling back."""

import asyncio
import logging

from bot.learning.overview import in_words, overview
from bot.learning.versions import Versions
from bot.turn import Turn

log = logging.getLogger(__name__)


async def retrain(turn: Turn) -> None:
    async def show(stage: str) -> None:
        try:
            await turn.say(f"Retraining. {stage}")
        except Exception:  # a lost message is no reason to lose the training
            log.warning("Could not report the retraining's progress", exc_info=True)

    outcome = await turn.services.learning.retrain(show)
    await turn.say(outcome.message)


async def models(turn: Turn) -> None:
    await turn.say(await asyncio.to_thread(overview, turn.services.settings.home))


async def rollback(turn: Turn) -> None:
    versions = Versions(turn.services.settings.home)
    version = await asyncio.to_thread(versions.roll_back, turn.request.text or None)
    await turn.services.learning.follow()
    await turn.say(f"Now live: {in_words(version)}")
